"""Sentence encoders: a vector for each text, close to those of texts that mean the same."""

from typing import TYPE_CHECKING, Any

from topicloom.text.encoders.catalogue import EncoderUnavailable

if TYPE_CHECKING:
    from topicloom.text.encoders.encoder import Encoder
    from topicloom.text.encoders.loading import load

__all__ = ["Encoder", "EncoderUnavailable", "load"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that reading the catalogue does not wait for numpy.
    if name in __all__:
        from topicloom.text.encoders import loading

        return getattr(loading, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
