"""Dialogues with their labels and predictions, as callers see them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.dialogue.turns import Predictions, Turns
from topicloom.errors import TopicloomError
from topicloom.wording import counted


@dataclass(frozen=True)
class Prediction:
    classes: dict[str, float]  # Each class's chance, in the order of the project's list.
    articles: list[tuple[str, float]]  # The best five, with their chances.
    article_fits: bool

    @property
    def predicted_class(self) -> str | None:
        return max(self.classes, key=self.classes.__getitem__, default=None)

    @property
    def class_confidence(self) -> float | None:
        return max(self.classes.values(), default=None)

    @property
    def predicted_article(self) -> str | None:
        return self.articles[0][0] if self.articles else None

    @property
    def article_confidence(self) -> float | None:
        return self.articles[0][1] if self.articles else None


def prediction_at(
    predictions: Predictions, row: int, classes: Sequence[str], titles: Sequence[str]
) -> Prediction:
    chances = predictions.probabilities[row].tolist()
    found = zip(
        predictions.articles[row].tolist(), predictions.confidences[row].tolist(), strict=True
    )
    return Prediction(
        dict(zip(classes, chances, strict=True)) if any(chances) else {},
        [(titles[article], chance) for article, chance in found if article >= 0],
        bool(predictions.fits[row]),
    )


@dataclass(frozen=True)
class Turn:
    turn: str  # Its number, as in the file.
    speaker: str
    text: str
    time: str
    known_class: str | None
    known_article: str | None
    prediction: Prediction

    @property
    def best_class(self) -> str | None:
        return self.known_class or self.prediction.predicted_class

    @property
    def best_article(self) -> str | None:
        fitting = self.prediction.predicted_article if self.prediction.article_fits else None
        return self.known_article or fitting


@dataclass(frozen=True, eq=False)
class Transcript:
    """All turns as they were imported. Each list has an entry per row of `turns`."""

    turns: Turns
    numbers: Ints  # Our own keys.
    imports: list[int]
    names: list[str]
    times: list[str]
    classes: list[str]
    articles: list[str]
    cells: list[str]

    @cached_property
    def places(self) -> dict[str, int]:
        return {id: at for at, id in enumerate(self.turns.ids)}

    @cached_property
    def folded(self) -> list[str]:
        """Each dialogue's id and words, for searching."""
        turns = self.turns
        return [
            "\n".join([id, *turns.texts[start:end], *set(turns.speakers[start:end])]).casefold()
            for id, (start, end) in zip(turns.ids, pairwise(turns.starts.tolist()), strict=True)
        ]

    def rows_of(self, dialogue: str) -> range:
        if (at := self.places.get(dialogue)) is None:
            raise TopicloomError(
                f"There is no dialogue “{dialogue}”. “topicloom dialogues” lists their ids."
            )
        return range(*self.turns.starts[at : at + 2].tolist())

    def between(self, dialogue: str, first: str, last: str) -> range:
        """The positions from one turn to another, given their numbers in the file."""
        names = [self.names[row] for row in self.rows_of(dialogue)]
        for name in {first, last} - set(names):
            raise TopicloomError(
                f"“{dialogue}” has no turn {name}. Its turns run from {names[0]} to {names[-1]}."
            )
        found = [at for at, name in enumerate(names) if name in (first, last)]
        return range(found[0], found[-1] + 1)


@dataclass(frozen=True, eq=False)
class Tracking:
    transcript: Transcript
    classes: list[str]
    has_own_classes: bool  # Rather than only found ones that nobody has touched.
    titles: list[str]  # Of the articles.
    known_classes: Ints  # For each turn, its place in `classes`, or -1.
    known_articles: list[str]
    predictions: Predictions  # Zeros and -1 for turns that no tracker has seen.
    settings: dict[str, Any] | None  # With the seed. None until there is a tracker.

    @property
    def ids(self) -> list[str]:
        return self.transcript.turns.ids

    def __repr__(self) -> str:
        return f"<Tracking: {self.summary}>"

    @property
    def summary(self) -> str:
        sizes = len(self.ids), len(self.known_classes), len(self.titles)
        dialogues, turns, articles = map(
            counted, sizes, ("dialogue", "turn", "article"), strict=True
        )
        return f"{dialogues}, {turns}, {articles}."

    def dialogue(self, id: str) -> list[Turn]:
        return [self.turn(row) for row in self.transcript.rows_of(id)]

    def turn(self, row: int) -> Turn:
        transcript, known = self.transcript, self.known_classes[row]
        return Turn(
            transcript.names[row],
            transcript.turns.speakers[row],
            transcript.turns.texts[row],
            transcript.times[row],
            self.classes[known] if known >= 0 else None,
            self.known_articles[row] or None,
            prediction_at(self.predictions, row, self.classes, self.titles),
        )

    @cached_property
    def predicted_classes(self) -> Ints:
        padded = np.pad(self.predictions.probabilities, ((0, 0), (1, 0)))
        return np.asarray(padded.argmax(axis=1) - 1)

    @cached_property
    def best_classes(self) -> Ints:
        """A turn's label where it has one, and else its prediction."""
        return np.where(self.known_classes >= 0, self.known_classes, self.predicted_classes)

    def counts(self, classes: Ints) -> list[int]:
        return list(np.bincount(classes + 1, minlength=len(self.classes) + 1)[1:].tolist())

    def labelled_with(self, name: str) -> int:
        return self.counts(self.known_classes)[class_named(self.classes, name)]

    def course(self, id: str) -> list[str]:
        """The classes that a dialogue passes through."""
        own = self.best_classes[self.transcript.rows_of(id)].tolist()
        return [self.classes[at] for at, _ in groupby(own) if at >= 0]

    def transitions(self) -> Ints:
        """How often the class of each row gives way to that of each column."""
        after, counts = self.best_classes, np.zeros((len(self.classes),) * 2, int)
        before = np.roll(after, 1)
        shifts = (before != after) & (before >= 0) & (after >= 0) & ~self.transcript.turns.opens
        np.add.at(counts, (before[shifts], after[shifts]), 1)
        return counts

    def find(self, search: str = "", with_class: str | None = None) -> list[str]:
        """The dialogues that have all of these words, and a turn of this class."""
        found: Sequence[int] = range(len(self.ids))
        if with_class is not None:
            own = self.best_classes == class_named(self.classes, with_class)
            found = np.unique(self.transcript.turns.owners[own]).tolist()
        for word in search.casefold().split():
            found = [at for at in found if word in self.transcript.folded[at]]
        return [self.ids[at] for at in found]

    def least_certain(self, skip: Collection[tuple[str, int]] = ()) -> tuple[str, int] | None:
        """The dialogue and position of the unlabelled turn that the tracker is least sure of."""
        turns, predictions = self.transcript.turns, self.predictions
        chances: Floats = predictions.probabilities
        wanted = self.known_classes < 0
        if len(self.classes) < 2 and predictions.articles.size:
            chances, wanted = predictions.confidences, ~np.array(self.known_articles, bool)
        wanted = wanted & np.array([bool(text.strip()) for text in turns.texts], bool)
        for dialogue, position in skip:
            if dialogue in self.transcript.places:
                wanted[self.transcript.rows_of(dialogue)[position : position + 1]] = False
        if not wanted.any():
            return None
        row = int(np.where(wanted, chances.max(axis=1, initial=0), 2).argmin())
        return self.ids[turns.owners[row]], row - int(turns.starts[turns.owners[row]])


def class_named(classes: Sequence[str], name: str) -> int:
    folded = [each.casefold() for each in classes]
    if (wanted := " ".join(name.split()).casefold()) not in folded:
        others = f"Choose from: {', '.join(classes)}." if classes else "Add it first."
        raise TopicloomError(f"There is no class “{name}”. {others}")
    return folded.index(wanted)
