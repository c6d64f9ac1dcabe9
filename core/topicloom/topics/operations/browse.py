"""Finding texts, and counting topics by group and over time."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from topicloom.arrays import Ints
from topicloom.cells import as_text
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.dates import read_dates
from topicloom.jobs import Job
from topicloom.records import PERIODS
from topicloom.store import imports, texts
from topicloom.topics import trends
from topicloom.topics.operations.shelf import Shelf


def cells_of(shelf: Shelf, name: str, job: Job) -> list[str]:
    """A cell for each text, in import order."""
    store = shelf.store
    require_choice("column", name, imports.column_names(store))

    def read() -> list[str]:
        cells = []
        for _, cell in texts.column(store, name):
            job.check()
            cells.append(cell.strip())
        return cells

    return shelf.keep("column", (name, imports.visible(store)), read, job)


def values(shelf: Shelf, column: str, job: Job) -> list[tuple[str, int]]:
    return Counter(cells_of(shelf, column, job)).most_common()


def find(shelf: Shelf, search: str, topic: int | None, where: Mapping[str, str], job: Job) -> Ints:
    numbers = shelf.keep(
        "numbers", imports.visible(store := shelf.store), lambda: texts.numbers(store), job
    )
    kept = np.ones(len(numbers), bool)
    for name, wanted in where.items():
        cells, value = cells_of(shelf, name, job)[: len(numbers)], str(wanted).strip()
        kept[: len(cells)] &= np.array([cell == value for cell in cells], bool)
    if search.strip():
        kept &= np.isin(numbers, texts.search(shelf.store, search))
    if topic is not None:
        run = shelf.required().run
        kept &= np.isin(
            numbers, run.numbers[run.columns == (run.column_of(topic) if topic else -1)]
        )
    return numbers[kept]


def by_group(shelf: Shelf, column: str, job: Job) -> trends.Breakdown:
    run = shelf.required().named(shelf.store)
    cells = cells_of(shelf, column, job)[: len(run.numbers)]
    return trends.by_group(cells, run.columns, len(run.topics))


def over_time(
    shelf: Shelf, column: str | None, period: str | None, day_first: bool | None, job: Job
) -> trends.Breakdown:
    if period is not None:
        require_choice("period", period, PERIODS)
    store, run = shelf.store, shelf.required().named(shelf.store)

    def read() -> list[str]:
        if column:
            return cells_of(shelf, column, job)
        return [as_text(cell) for _, cell in texts.in_role(store, "date")]

    key = column, day_first, imports.visible(store)
    days = shelf.keep("days", key, lambda: read_dates(read(), day_first, job), job)
    days = days[: len(run.numbers)]
    if not any(days):
        cause = f"The column “{column}” holds no dates" if column else "These texts have no dates"
        raise TopicloomError(f"{cause}. Choose a column that does.")
    return trends.by_period(days, run.columns, len(run.topics), period)
