"""Every fit of topics that a project holds, each as its latest run."""

import numpy as np

from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import RunInfo
from topicloom.store import fits, runs
from topicloom.topics.operations import engines, fit
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored, packed
from topicloom.topics.run import Run
from topicloom.wording import checked_name

type Which = RunInfo | int | str | None


def find(shelf: Shelf, which: Which) -> RunInfo:
    """By number or name. None is the current run."""
    every, wanted = fits.listed(shelf.store), str(getattr(which, "number", which)).casefold()
    for each in every:
        if each.is_current if which is None else wanted in (str(each.number), each.name.casefold()):
            return each
    if which is None or not every:
        shelf.required()
    known = ", ".join(str(each.number) for each in every)
    raise TopicloomError(f"There is no run “{wanted}”. Choose from: {known}.")


def stored(shelf: Shelf, run_id: int) -> Stored:
    recent = shelf.recent
    return (
        recent
        if recent and recent.id == run_id
        else Stored(run_id, *runs.load(shelf.store, run_id))
    )


def run_of(shelf: Shelf, info: RunInfo) -> Run:
    names = None if info.is_current else fits.names(shelf.store, info.number)
    return stored(shelf, info.run_id).named(shelf.store, names)


def use(shelf: Shelf, which: Which) -> None:
    if (found := find(shelf, which)).part:
        raise TopicloomError("This run covers only some texts, so it cannot be the current one.")
    fits.choose(shelf.store, found.number)


def rename(shelf: Shelf, which: Which, name: str) -> None:
    found = find(shelf, which)
    others = [each.name for each in fits.listed(shelf.store) if each.name and each != found]
    if name.strip().isdecimal():
        raise TopicloomError("A number would be taken for another run. Put a word in the name.")
    fits.rename(shelf.store, found.number, checked_name(name, "run", others))
    runs.keep(shelf.store, found.run_id)


def repeat(shelf: Shelf, which: Which, job: Job) -> float:
    """Fit again from the same start, evidence and seed. Returns the largest change in any share."""
    old = stored(shelf, find(shelf, which).run_id)
    if "asked_topics" not in old.summary:
        raise TopicloomError(
            "This run was made by a merge, a split or a move, or by an earlier Topicloom, so there "
            "is no fit to repeat. Choose another run."
        )
    engine = engines.engine_of(shelf, old, job)
    if engine.material.digest != old.summary["words_digest"]:
        raise TopicloomError(
            "Texts have been corrected or deleted since this run. Fit again instead."
        )
    parent = old.record.parent_id
    start = fit.start_from(engine, stored(shelf, parent)) if parent else None
    rng = np.random.default_rng([old.record.seed, old.summary["generation"]])
    evidence = old.evidence
    shares = engine.fit(old.summary["asked_topics"], evidence, start, rng).proportions
    if shares.shape[1] != len(old.model_ids):
        return 1.0
    moved = evidence.anchors[evidence.anchors[:, 2] == 1]
    shares[moved[:, 0]] = np.eye(shares.shape[1])[moved[:, 1]]
    again = packed(shares.take(np.argsort(old.model_ids), axis=1)).astype(int)
    gaps = np.abs(again - old.arrays["shares"][engine.rows])
    gaps[evidence.coding.texts if evidence.coding else []] = 0  # Those are people's.
    return float(gaps.max() / packed(np.ones(1))[0])
