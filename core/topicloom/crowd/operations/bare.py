"""Aggregating a file with no project, and writing a consensus."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.arrays import Floats
from topicloom.crowd.consensus import Consensus, Sheet
from topicloom.crowd.judgments import Judgments
from topicloom.crowd.settings import LABELS, Settings
from topicloom.errors import TopicloomError
from topicloom.formats import judgments, reading, writing
from topicloom.formats.judgments import Judged
from topicloom.formats.operations.export import beside
from topicloom.formats.reading import File, full_path
from topicloom.formats.table import How
from topicloom.jobs import Job

type Table = tuple[list[str], Iterator[list[Any]]]


def aggregate(
    source: Any,
    method: str | None = None,
    *,
    known: File | None = None,
    output: File | None = None,
    annotators: File | None = None,
    columns: Mapping[str, str | None] | None = None,
    categories: Sequence[str] = (),
    format: str | None = None,
    sheet: str | None = None,
    job: Job | None = None,
    **settings: Any,
) -> Consensus:
    """The consensus of a table of labels or proportions. See docs/judgments.md."""
    job, chosen = job or Job(), Settings.checked("aggregation", settings)
    _require_apart([source, known], [output, annotators])
    is_file = isinstance(source, str | PathLike)
    with nullcontext(full_path(source)) if is_file else reading.as_file(source) as path:
        table = reading.read(path, How(format, sheet), job)
    judged = judgments.read(table, None, columns or {}, None, job, categories)
    truth: Floats = np.zeros((len(judged.item_names), len(judged.categories)))
    if known is not None:
        truth = _known(full_path(known), judged, table.report.notes, job)
    used, people = np.unique(judged.people, return_inverse=True)
    names = [judged.person_names[at] for at in used]
    gathered = Judgments.of(judged.items, people, judged.values, truth)
    found = Consensus(
        Sheet(judged.item_names, names, judged.categories, gathered), method, chosen, job
    )
    found.notes = table.report.details() + cautions(found)
    for target, make in ((output, consensus_table), (annotators, annotator_table)):
        if target is not None:
            writing.write(full_path(target), *make(found))
    return found


def _require_apart(sources: list[Any], targets: list[File | None]) -> None:
    taken = [full_path(each).resolve() for each in sources if isinstance(each, str | PathLike)]
    for target in (full_path(each) for each in targets if each is not None):
        writing.require_known_kind(target)
        if any(
            target.resolve() == each
            or (target.exists() and each.exists() and target.samefile(each))
            for each in taken
        ):
            raise TopicloomError(
                f"{target.name} is already named in this command. Choose another name."
            )
        taken.append(target.resolve())


def _known(path: Path, judged: Judged, notes: list[str], job: Job) -> Floats:
    given = judgments.read(reading.read(path, How(), job), judged.kind, {"annotator": ""}, "", job)
    columns = judgments.places(given.categories, judged.categories, path, judged.kind == LABELS)
    places = {name: at for at, name in enumerate(judged.item_names)}
    rows = np.array([places.get(given.item_names[item], -1) for item in given.items])
    if (rows < 0).all():
        raise TopicloomError(
            f"No item of {path.name} was judged. Use the same names for the items."
        )
    if (rows < 0).any():
        notes.append(f"{(rows < 0).sum():,} of the items in {path.name} were not judged.")
    truth = np.zeros((len(places), len(judged.categories)))
    values = given.values[rows >= 0]
    if judged.kind == LABELS:
        truth[rows[rows >= 0], np.array(columns)[values.astype(np.intp)]] = 1
    else:
        truth[np.ix_(rows[rows >= 0], columns)] = values
    return truth


def cautions(found: Consensus) -> list[str]:
    notes = []
    if found.counts.max(initial=0) == 1:
        notes.append("No item has two judgments, so each stands as it was given.")
    if empty := found.labels.count(None):
        cause = "no judgment" if empty == (found.counts == 0).sum() else "no winner or no judgment"
        notes.append(f"Items left empty, with {cause}: {empty:,}.")
    return notes


def consensus_table(found: Consensus) -> Table:
    if found.kind == LABELS:
        sure = found.confidence.astype(float).round(4).tolist()
        rows = zip(found.items, found.labels, sure, strict=True)
        return ["item", "label", "confidence"], (
            [item, label, None if label is None else value] for item, label, value in rows
        )
    shares = found.shares.astype(float).round(6)
    # Rounding must not keep a row from summing to 1.
    spare = (1 - shares.sum(axis=1)) * shares.any(axis=1)
    shares[np.arange(len(shares)), shares.argmax(axis=1)] += spare
    blank = [None] * len(found.categories)
    return beside(["item"], found.categories), (
        [item, *(row if any(row) else blank)]
        for item, row in zip(found.items, shares.round(6).tolist(), strict=True)
    )


def annotator_table(found: Consensus) -> Table:
    columns = (
        "annotator judgments reliability flagged reason seconds known_right known_asked left_out"
    )
    return columns.split(), (
        [
            a.name, a.judgments, float(f"{a.reliability:.6g}"),
            a.flagged, a.reason, a.pace and round(a.pace, 1), a.known_right, a.known_asked,
            a.left_out,
        ]
        for a in found.annotators
    )  # fmt: skip
