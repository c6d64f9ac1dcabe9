"""What every method takes and returns. Items, people and categories are numbered from 0."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topicloom.algebra import dots
from topicloom.arrays import Bools, Floats, Ints, Sparse


@dataclass(frozen=True, eq=False)
class Judgments:
    """A row per judgment, ordered by person. Nobody judges an item twice."""

    items: Ints
    people: Ints
    values: Ints | Floats  # A label each, or a row of shares each.
    known: Floats  # A row per item: its known answer, or zeros.
    person_count: int

    @classmethod
    def of(cls, items: Ints, people: Ints, values: Ints | Floats, known: Floats) -> Judgments:
        order = np.argsort(people, kind="stable")
        count = int(people.max(initial=-1)) + 1
        return cls(items[order], people[order], values[order], known.astype(np.float32), count)

    def only(self, kept: Bools) -> Judgments:
        """The judgments of these people. Every number keeps its meaning."""
        if kept.all():
            return self
        rows = kept[self.people]
        return replace(
            self, items=self.items[rows], people=self.people[rows], values=self.values[rows]
        )

    @property
    def are_labels(self) -> bool:
        return self.values.ndim == 1

    @property
    def item_count(self) -> int:
        return len(self.known)

    @property
    def width(self) -> int:
        return int(self.known.shape[1])

    @cached_property
    def is_known(self) -> Bools:
        return np.asarray(self.known.any(axis=1))

    @cached_property
    def workload(self) -> Ints:
        return np.bincount(self.people, minlength=self.person_count)

    @cached_property
    def coverage(self) -> Ints:
        return np.bincount(self.items, minlength=self.item_count)

    @cached_property
    def comparable(self) -> Bools:
        """The judgments that can be held against someone else's, or against a known answer."""
        return np.asarray(((self.coverage > 1) | self.is_known)[self.items])

    @cached_property
    def _by_person(self) -> Sparse:
        count = len(self.people)
        parts = np.ones(count, np.float32), np.arange(count), np.r_[0, self.workload.cumsum()]
        return sparse.csr_array(parts, (self.person_count, count))

    def per_person(self, rows: Floats | Bools) -> Floats:
        return np.asarray(self._by_person @ rows)

    def per_item(self, weights: Floats) -> Floats:
        return np.bincount(self.items, weights, self.item_count).astype(np.float32)

    def tally(self, weights: Floats | None = None) -> Floats:
        """Each item's sum of judgments, with a weight for each judgment."""
        count, shape = len(self.items), self.known.shape
        weights = np.ones(count, np.float32) if weights is None else weights
        if self.are_labels:
            cells = self.items * self.width + self.values.astype(np.intp)
            return np.bincount(cells, weights, self.known.size).reshape(shape).astype(np.float32)
        parts = weights.astype(np.float32), self.items, np.arange(count + 1)
        return np.asarray(sparse.csc_array(parts, (self.item_count, count)) @ self.values)

    def vectors(self, rows: Ints | Bools) -> Floats:
        """These judgments as shares. A label is all of its category."""
        if not self.are_labels:
            return np.asarray(self.values[rows], np.float32)
        return np.asarray(self.values[rows, None] == np.arange(self.width), np.float32)

    def overlap(self, shares: Floats) -> Floats:
        """Each judgment's dot product with its item's row of `shares`."""
        if self.are_labels:
            return np.asarray(shares[self.items, self.values.astype(np.intp)])
        return np.asarray(dots(self.values, shares.take(self.items, axis=0)))

    def distances(self, shares: Floats) -> Floats:
        """Each judgment's squared distance to its item's row of `shares`."""
        own = 1 if self.are_labels else dots(self.values, self.values)
        theirs = dots(shares, shares)[self.items]
        return np.asarray(own - 2 * self.overlap(shares) + theirs).clip(min=0)

    def anchored(self, shares: Floats) -> Floats:
        """The same rows, with the known answers in their places."""
        shares[self.is_known] = self.known[self.is_known]
        return shares


@dataclass(frozen=True)
class Screening:
    """How far each person can be trusted."""

    reliability: Floats  # From 0 to 1.
    weights: Floats  # The most trusted has 1.
    reasons: list[str]  # Why each was flagged, or "".


@dataclass(frozen=True)
class Estimate:
    shares: Floats  # A row per item.
    reliability: Floats | None = None  # Where the method has a measure of its own.
    weights: Floats | None = None  # Per judgment, where the result is a weighted mean.
    tempered: Floats | None = None  # The shares, where they are too sure to be a confidence.
    undecided: Bools = field(default_factory=lambda: np.zeros(0, bool))


CONSTANT = "gives the same answer whatever the item"
UNRELATED = "agrees with the others no more than by chance"
MISLED = "shares wrong answers with a group, as the known answers show"
