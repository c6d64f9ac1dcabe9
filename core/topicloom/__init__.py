"""Find out what a pile of text is about. Start from `Project`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topicloom.errors import TopicloomError
from topicloom.jobs import Cancelled, Job
from topicloom.version import __version__

if TYPE_CHECKING:
    from topicloom.crowd.operations.bare import aggregate
    from topicloom.project import Project

__all__ = ["Cancelled", "Job", "Project", "TopicloomError", "__version__", "aggregate"]
_HOMES = {"Project": "topicloom.project", "aggregate": "topicloom.crowd.operations.bare"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `topicloom --help` does not wait for numpy and SQLite.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
