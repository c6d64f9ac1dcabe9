"""Every fit of topics that a project holds, each as its latest run."""

from topicloom.errors import TopicloomError
from topicloom.records import RunInfo
from topicloom.store import runs
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored
from topicloom.topics.run import Run


def find(shelf: Shelf, which: int | str | None) -> RunInfo:
    """By number. None is the current run."""
    current, every = shelf.required(), runs.listed(shelf.store)
    for each in every:
        if str(each.number) == str(which) or (which is None and each.run_id == current.id):
            return each
    known = ", ".join(str(each.number) for each in every)
    raise TopicloomError(f"There is no run “{which}”. Choose from: {known}.")


def titled(shelf: Shelf, which: int | str | None) -> tuple[str, Run]:
    found = find(shelf, which)
    return found.title, Stored(found.run_id, *runs.load(shelf.store, found.run_id)).run
