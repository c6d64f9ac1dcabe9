"""Rounds and their items, as scripts, commands and the window see them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from topicloom.arrays import Bools, Floats, Ints
from topicloom.crowd.consensus import Consensus
from topicloom.records import Item, Round
from topicloom.wording import counted

_KNOWN_EVERY = 8


def mixed[Each](ordinary: list[Each], known: list[Each], rng: np.random.Generator) -> list[Each]:
    """A known item at a random place among every few, so that whoever stops early meets some."""
    step = max(1, min(_KNOWN_EVERY - 1, len(ordinary) // max(len(known), 1)))
    found: list[Each] = []
    for at, each in enumerate(known):
        block = ordinary[at * step : (at + 1) * step]
        block.insert(int(rng.integers(len(block) + 1)), each)
        found += block
    return found + ordinary[len(known) * step :]


class Standing(NamedTuple):
    """An item's codes, as exports and models take them."""

    codes: list[str]
    state: str  # "agreed", "majority", "tied" or "settled". Empty if it has no trusted coder.


@dataclass(frozen=True, eq=False)
class Review:
    """A round's consensus, beside what the model said when the round was made."""

    round: Round
    items: list[Item]
    consensus: Consensus
    model: Floats | None = field(repr=False)
    standing: list[Standing] = field(default_factory=list, repr=False)  # In a round of coding.

    @cached_property
    def judged(self) -> Bools:
        return np.asarray(self.consensus.shares.any(axis=1))

    @cached_property
    def distances(self) -> Floats:
        """Each item's Euclidean distance from model to consensus. NaN without either."""
        if self.model is None:
            return np.full(len(self.items), np.nan)
        return np.where(
            self.judged, np.linalg.norm(self.model - self.consensus.shares, axis=1), np.nan
        )

    @cached_property
    def overlaps(self) -> Floats:
        """How much of each pie the model and the consensus share."""
        if self.model is None:
            return self.distances
        return np.where(
            self.judged, np.minimum(self.model, self.consensus.shares).sum(axis=1), np.nan
        )

    @cached_property
    def order(self) -> list[int]:
        """Where the model is worst comes first. With no model, where people differ most."""
        badness = self.consensus.disagreement if self.model is None else 1 - self.overlaps
        return list(np.argsort(-np.where(self.judged, badness, -1), kind="stable").tolist())

    def columns(self, item: int) -> Ints:
        """The categories that the item at this place offers."""
        offered = self.consensus.sheet.offered
        return np.arange(len(self.consensus.categories)) if offered is None else offered[item]

    def worked_out(self) -> Self:
        """Every figure is made now, so that a window's thread need not."""
        consensus = self.consensus
        _ = self.order, consensus.annotators, consensus.margins, consensus.disputed, consensus.alpha
        return self

    @property
    def summary(self) -> str:
        judged = int(self.judged.sum())
        found = f"{judged:,} of {counted(len(self.items), 'item')} judged."
        if self.model is None or not judged:
            return found
        shares = self.consensus.shares
        leading = shares[np.arange(len(shares)), self.model.argmax(axis=1)]
        same = int((self.judged & (leading >= shares.max(axis=1) - 1e-6)).sum())
        return (
            f"{found} The model’s pies overlap the consensus by {np.nanmean(self.overlaps):.0%} "
            f"(mean distance {np.nanmean(self.distances):.2f}), and it has the main topic right "
            f"for {same:,} of them."
        )
