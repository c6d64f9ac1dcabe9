"""Find out what a pile of text is about. Start from `Project`."""

from typing import TYPE_CHECKING, Any

from topicloom.errors import TopicloomError
from topicloom.jobs import Cancelled, Job
from topicloom.version import __version__

if TYPE_CHECKING:
    from topicloom.project import Project

__all__ = ["Cancelled", "Job", "Project", "TopicloomError", "__version__"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `topicloom --help` does not wait for numpy and SQLite.
    if name == "Project":
        from topicloom.project import Project

        return Project
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
