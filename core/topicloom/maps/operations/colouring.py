"""The map's layers, filled from a project's topics, columns and texts."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from topicloom.arrays import Floats, Ints, largest, positions
from topicloom.cells import as_text, natural_order
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.dates import read_dates
from topicloom.jobs import Job
from topicloom.maps import layers
from topicloom.maps.atlas import Placement, SentenceMap
from topicloom.maps.layers import Layer
from topicloom.store import imports, texts
from topicloom.topics.identity import crossings
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.trends import EMPTY

_MOST_GROUPS = 200
_FEW_NUMBERS = 10
_FAR = 0.9  # The share of the map's own sentences that lie nearer to their nodes.


@dataclass(frozen=True)
class Column:
    values: list[str]
    codes: Ints  # For each text, its value's place.
    texts: Ints

    def on(self, atlas: SentenceMap) -> Ints:
        """Each sentence's code, or -1 if its text has been deleted."""
        return np.append(self.codes, -1)[positions(self.texts, atlas.numbers)][atlas.owners]

    @cached_property
    def numbers(self) -> Floats | None:
        """Each value as a number, if they are measurements rather than a few codes."""
        keys = [natural_order(value) for value in self.values]
        if len(keys) <= _FEW_NUMBERS or sum(kind == 1 for kind, *_ in keys) > len(keys) / 10:
            return None
        return np.array([np.nan if kind else number for kind, number, _ in keys])


def columns(shelf: Shelf, job: Job) -> dict[str, Column]:
    """The user's columns besides the text and the id, all read in one pass."""
    store, sources = shelf.store, imports.visible(shelf.store)

    def read() -> dict[str, Column]:
        names = [
            name
            for name in imports.column_names(store)
            if any(name not in (each.roles.text, each.roles.id) for each in sources)
        ]
        seen: dict[str, dict[str, int]] = {name: {} for name in names}
        codes: dict[str, list[int]] = {name: [] for name in names}
        numbers = []
        for text in texts.everything(store) if names else ():
            job.check()
            numbers.append(text.number)
            for name, known in seen.items():
                value = as_text(text.cells.get(name)).strip()
                codes[name].append(known.setdefault(value, len(known)))
        owners = np.array(numbers)
        return {n: Column(list(seen[n]), np.array(codes[n], np.int32), owners) for n in names}

    return shelf.keep("map columns", sources, read, job)


def _column(shelf: Shelf, name: str | None, job: Job) -> Column:
    found = columns(shelf, job)
    if not found:
        raise TopicloomError("These texts have no other columns. Import a file that has some.")
    if name is None:
        raise TopicloomError(f"Name the column to show (--column): {', '.join(found)}.")
    require_choice("column", name, found)
    return found[name]


def by_counts(atlas: SentenceMap) -> Layer:
    sizes, distances = zip(*((node.size, node.distance) for node in atlas.nodes), strict=True)
    return layers.counts(np.array(sizes), np.array(distances))


def by_topic(shelf: Shelf, atlas: SentenceMap) -> Layer:
    run = shelf.required().named(shelf.store)
    rows = positions(run.numbers, atlas.numbers)
    topics = np.where(rows < 0, -1, run.columns[rows])[atlas.owners]
    table = crossings(atlas.winners, topics, (len(atlas.nodes), len(run.topics)))
    return layers.groups("Topic", table, [t.id for t in run.topics], [t.name for t in run.topics])


def by_column(
    shelf: Shelf, atlas: SentenceMap, name: str | None, day_first: bool | None, job: Job
) -> Layer:
    column, title = _column(shelf, name, job), str(name)
    codes, sources = column.on(atlas), imports.visible(shelf.store)
    if any(name == each.roles.date for each in sources):

        def ordinals() -> Floats:
            days = read_dates(column.values, day_first, job)
            return np.array([day.toordinal() if day else np.nan for day in days])

        days = shelf.keep("map days", (sources, name, day_first), ordinals, job)
        means = _means(atlas, np.append(days, np.nan)[codes])
        return layers.means(title, means, lambda day: str(date.fromordinal(round(day))), False)
    if column.numbers is not None:
        means = _means(atlas, np.append(column.numbers, np.nan)[codes])
        return layers.means(title, means, _number, True)
    sizes = np.bincount(column.codes)
    kept = sorted(largest(sizes, _MOST_GROUPS), key=lambda at: natural_order(column.values[at]))
    places = np.full(len(sizes), len(kept))
    places[kept] = np.arange(len(kept))
    table = crossings(
        atlas.winners, np.append(places, -1)[codes], (len(atlas.nodes), len(kept) + 1)
    )
    names = [column.values[at] or EMPTY for at in kept] + ["(rarer values)"]
    return layers.groups(title, table, [*range(1, len(kept) + 1), 0], names)


def _number(value: float) -> str:
    # Four digits may be a year, which takes no comma.
    digits = 4 if abs(value) >= 999.5 else 3
    return f"{value:,.0f}" if abs(value) >= 9999.5 else f"{value:.{digits}g}"


def _means(atlas: SentenceMap, values: Floats) -> Floats:
    known, nodes = ~np.isnan(values), len(atlas.nodes)
    counts = np.bincount(atlas.winners[known], minlength=nodes)
    sums = np.bincount(atlas.winners[known], values[known], nodes)
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)


def by_difference(
    shelf: Shelf,
    atlas: SentenceMap,
    name: str | None,
    value: str | None,
    other: str | None,
    job: Job,
) -> Layer:
    column = _column(shelf, name, job)
    codes = column.on(atlas)

    def sentences_with(wanted: str | None) -> Ints:
        cell = None if wanted is None else str(wanted).strip()
        if cell is None or cell not in column.values:
            some = ", ".join(f"“{each[:40]}”" for each in column.values[:8])
            raise TopicloomError(f"Name a value of the column “{name}” (--value), such as {some}.")
        chosen = atlas.winners[codes == column.values.index(cell)]
        return np.bincount(chosen, minlength=len(atlas.nodes))

    first = sentences_with(value)
    rest = np.bincount(atlas.winners[codes >= 0], minlength=len(first)) - first
    second = rest if other is None else sentences_with(other)
    if not first.any() or not second.any() or value == other:
        raise TopicloomError("Choose two different groups that both have sentences on the map.")
    names = str(value) or EMPTY, "the rest" if other is None else str(other) or EMPTY
    return layers.difference(first, second, names)


def by_sentence(atlas: SentenceMap, placed: Placement, text: str) -> Layer:
    layer = by_text(placed, 0, f"“{text.strip()[:200]}”")
    if (atlas.distances < placed.distances.min()).mean() > _FAR:
        return replace(layer, note=f"No node is close, so this is a weak match. {layer.note}")
    return layer


def by_text(atlas: Placement, place: int | None, title: str, around: int = 0) -> Layer:
    if place is None:
        raise TopicloomError("That text is newer than the map. Bring the map up to date first.")
    winners = atlas.winners[atlas.rows_at(place)]
    if not len(winners):
        raise TopicloomError("That text has no words, so it has no place on the map.")
    return layers.activation(title, atlas.shares(place, place + 1)[0], winners, around)
