"""Dialogues as the models take them, and the arrays that the models give back."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from topicloom.arrays import Bools, Floats, Ints
from topicloom.jobs import Job

TOP_ARTICLES = 5


@dataclass(frozen=True, eq=False)
class Turns:
    """One dialogue after another, each in the order spoken. A row is one turn."""

    ids: list[str]
    starts: Ints  # Dialogue i has the rows starts[i] : starts[i + 1].
    speakers: list[str]
    texts: list[str]
    # Who spoke first and last, if this is one dialogue that is already under way.
    spoken: tuple[str, str] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def owners(self) -> Ints:
        return np.arange(len(self.ids)).repeat(np.diff(self.starts))

    @cached_property
    def opens(self) -> Bools:
        return np.isin(np.arange(len(self)), self.starts)

    @cached_property
    def audible(self) -> Bools:
        """The turns that a model reads. An empty one keeps the prediction before it."""
        return np.logical_or([bool(text.strip()) for text in self.texts], self.opens)

    @cached_property
    def voices(self) -> Floats:
        """Names differ between dialogues, so: the opener? The same again? The first turn?"""
        spoken = [name.casefold() for name in [*(self.spoken or ("", "")), *self.speakers]]
        names, before = np.array(spoken[2:], object), np.array(spoken[1:-1], object)
        opener = spoken[0] if self.spoken else names[self.starts[self.owners]]
        first = self.opens & (self.spoken is None)
        again = (names == before) & ~first
        return np.stack([names == opener, again, first], axis=1).astype(np.float32)

    def only(self, kept: Bools) -> Turns:
        dialogues, lengths = np.unique(self.owners[kept], return_counts=True)
        rows = np.flatnonzero(kept).tolist()
        return Turns(
            [self.ids[each] for each in dialogues.tolist()],
            np.r_[0, np.cumsum(lengths)],
            [self.speakers[row] for row in rows],
            [self.texts[row] for row in rows],
            self.spoken,
        )


@dataclass(frozen=True, eq=False)
class Known:
    """What a tracker learns from. Each array has a row per turn, and -1 means not known."""

    names: list[str]  # Of the classes.
    classes: Ints
    weights: Floats  # 1 for a person's label, less for an example of a found class.
    articles: Ints
    corrected: Ints  # The articles that were set in the project rather than in a file.

    def only(self, kept: Bools) -> Known:
        arrays: list[Any] = [self.classes, self.weights, self.articles, self.corrected]
        return Known(self.names, *(array[kept] for array in arrays))


@dataclass(frozen=True, eq=False)
class Predictions:
    """A row per turn. Without classes, or without articles, those arrays have no columns."""

    probabilities: Floats
    articles: Ints  # The best few, best first.
    confidences: Floats
    fits: Bools

    def arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def take(self, rows: Ints) -> Predictions:
        return Predictions(*(array[rows] for array in self.arrays().values()))

    @staticmethod
    def of(probabilities: Floats, articles: tuple[Ints, Floats, Bools] | None) -> Predictions:
        none = np.zeros((len(probabilities), 0), np.int32)
        found = articles or (none, none.astype(np.float32), np.zeros(len(none), bool))
        return Predictions(probabilities, *found)


class Tracker(Protocol):
    def follow(self, turns: Turns, carried: Any, job: Job) -> tuple[Predictions, Any]:
        """What it returns second lets a later call go on with a single dialogue."""


def predict(tracker: Tracker, turns: Turns, job: Job) -> Predictions:
    return spread(tracker.follow(turns.only(turns.audible), None, job)[0], turns)


def spread(predictions: Predictions, turns: Turns) -> Predictions:
    """From the audible turns to all of them."""
    return predictions.take(np.cumsum(turns.audible) - 1)


def steps(firsts: Ints, lengths: Ints) -> Iterator[Ints]:
    """The rows of all first turns, then of all second turns, and so on. The longest runs lead."""
    order = np.argsort(-lengths, kind="stable")
    firsts, lengths = firsts[order], lengths[order]
    for step in range(lengths.max(initial=0)):
        yield firsts[: np.count_nonzero(lengths > step)] + step


def windows(starts: Ints, size: int) -> tuple[Ints, Ints]:
    """The first rows and lengths of pieces that never run from one dialogue into the next."""
    pieces = [
        (first, min(size, end - first))
        for start, end in pairwise(starts.tolist())
        for first in range(start, end, size)
    ]
    firsts, lengths = np.array(pieces, np.intp).reshape(-1, 2).T
    return firsts, lengths
