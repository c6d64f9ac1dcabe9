"""A project's turns, articles and labels, read once and kept while they stay the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from topicloom.arrays import Ints
from topicloom.dialogue.tracking import Transcript
from topicloom.dialogue.turns import Known, Turns
from topicloom.jobs import Job
from topicloom.store import dialogues, imports, labels
from topicloom.store.database import Store
from topicloom.topics.operations.shelf import Shelf

# An example of a found class counts for little, and for nothing once it has this many labels.
_EXAMPLE_WEIGHT, _ENOUGH_LABELS = 0.2, 40


def title_key(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())


@dataclass(frozen=True, eq=False)
class Articles:
    imports: list[int]
    numbers: list[int]
    titles: list[str]
    digests: list[int]

    @cached_property
    def places(self) -> dict[str, int]:
        return {title_key(title): at for at, title in enumerate(self.titles)}

    def texts(self, store: Store, most: int, job: Job) -> Iterator[str]:
        for done, text in enumerate(dialogues.article_texts(store, self.imports)):
            job.progress("Reading articles", done / len(self.titles))
            yield text[:most]


def _columns(rows: Sequence[Sequence[Any]], count: int) -> list[list[Any]]:
    return [[row[at] for row in rows] for at in range(count)]


def _transcript(store: Store, ids: list[int]) -> Transcript:
    grouped: dict[str, list[list[Any]]] = {}
    for row in dialogues.turns(store, ids):
        grouped.setdefault(row[2], []).append(row)
    rows = list(chain.from_iterable(grouped.values()))
    numbers, sources, _, names, speakers, texts, *rest = _columns(rows, 10)
    turns = Turns(list(grouped), np.cumsum([0, *map(len, grouped.values())]), speakers, texts)
    return Transcript(turns, np.array(numbers, np.int64), sources, names, *rest)


@dataclass(frozen=True, eq=False)
class Contents:
    imports: list[int]  # Of dialogues.
    transcript: Transcript
    articles: Articles
    labels: labels.Labels

    @property
    def last_import(self) -> int:
        return max(self.imports + self.articles.imports, default=0)

    @property
    def names(self) -> list[str]:
        return list(self.labels.names.values())

    @property
    def has_own_classes(self) -> bool:
        return not self.labels.suggested.issuperset(self.labels.names)

    def _rows(self, numbers: Sequence[int]) -> Ints:
        """-1 for a turn that is not among these."""
        known = self.transcript.numbers
        rows = np.full(max([int(known.max(initial=0)), *numbers]) + 1, -1)
        rows[known] = np.arange(len(known))
        return rows[np.array(numbers, np.intp)]

    @cached_property
    def classes(self) -> Ints:
        places = {id: at for at, id in enumerate(self.labels.names)}
        meanings = {spelled: places[id] for spelled, id in self.labels.spellings.items()}
        spelled = zip(self.transcript.imports, self.transcript.classes, strict=True)
        found, given = (
            np.array([meanings.get(each, -1) for each in spelled], int),
            self.labels.classes,
        )
        rows = self._rows(list(given))
        chosen = np.array([places.get(id or 0, -1) for id in given.values()], int)
        found[rows[rows >= 0]] = chosen[rows >= 0]
        return found

    @cached_property
    def titles(self) -> list[str]:
        """Each turn's known article, spelled as the collection does if it is in there."""
        found, given, articles = list(self.transcript.articles), self.labels.articles, self.articles
        for row, title in zip(self._rows(list(given)).tolist(), given.values(), strict=True):
            if row >= 0:
                found[row] = title
        places = {title: articles.places.get(title_key(title)) for title in set(found) if title}
        spelled = {title: articles.titles[at] for title, at in places.items() if at is not None}
        return [spelled.get(title, title) for title in found]

    @cached_property
    def known(self) -> Known:
        classes, weights = self.classes.copy(), (self.classes >= 0).astype(np.float32)
        for at, numbers in enumerate(self.labels.examples.values()):
            left = 1 - np.count_nonzero(self.classes == at) / _ENOUGH_LABELS
            rows = self._rows(numbers if left > 0 else [])
            rows = rows[(rows >= 0) & (self.classes[rows] < 0)]
            classes[rows], weights[rows] = at, _EXAMPLE_WEIGHT * left
        places = {
            title: self.articles.places.get(title_key(title), -1) for title in set(self.titles)
        }
        articles = np.array([places[title] for title in self.titles], int)
        corrected = np.isin(self.transcript.numbers, list(self.labels.articles))
        return Known(self.names, classes, weights, articles, np.where(corrected, articles, -1))


def now(shelf: Shelf, job: Job, last_import: int | None = None) -> Contents:
    """With `last_import`, only the turns and articles that a run of that time had."""
    store = shelf.store
    with store.read():
        of_turns, of_articles = (
            [
                each.id
                for each in imports.visible(store, kind)
                if each.id <= (last_import or each.id)
            ]
            for kind in ("dialogues", "articles")
        )
        given = labels.load(store)

    def read_articles() -> Articles:
        return Articles(of_articles, *_columns(list(dialogues.titles(store, of_articles)), 3))

    transcript = shelf.keep("turns", of_turns, lambda: _transcript(store, of_turns), job)
    return Contents(
        of_turns, transcript, shelf.keep("articles", of_articles, read_articles, job), given
    )
