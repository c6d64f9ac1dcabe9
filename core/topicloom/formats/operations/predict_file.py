"""Scoring a file of new texts."""

from collections.abc import Callable
from pathlib import Path

from topicloom.cells import ABSENT, as_text
from topicloom.errors import TopicloomError
from topicloom.formats import reading, roles
from topicloom.formats.operations import export
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import Exported, Roles
from topicloom.store.database import Store


def predict_file(
    store: Store,
    predict: Callable[[list[str]], export.Scores],
    source: Path,
    target: Path,
    text: str | None,
    how: How,
    job: Job,
) -> Exported:
    table = reading.read(source, how, job)
    if target.exists() and target.samefile(source):
        raise TopicloomError(f"{target.name} holds the texts to score. Choose another name.")
    column = roles.resolve(table, Roles(text)).text or ""
    scored = predict([as_text(row.get(column)) for row in table.rows])
    rows = (
        [row.get(name, ABSENT) for name in table.columns] + cells
        for row, cells in zip(table.rows, scored.cells, strict=True)
    )
    export.write(store, target, export.beside(table.columns, scored.columns), rows)
    return Exported(len(table.rows), " ".join(table.report.details()))
