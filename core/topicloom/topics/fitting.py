"""What every topic model takes and returns. Texts are rows, and topics are columns."""

from dataclasses import dataclass, field

import numpy as np

from topicloom.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True)
class Pies:
    """The consensus of one round of proportions, whose categories were once topics."""

    texts: Ints
    shares: Floats  # A row per text. What it lacks of 1 went to "other".
    offered: Bools
    examples: list[Ints]  # Each category's texts.


@dataclass(frozen=True)
class Coding:
    """A codebook, and the texts that people have coded with it."""

    columns: Ints  # Each code's topic.
    texts: Ints
    given: Floats  # A row per coded text, and a column per code. Zeros where none fits.
    described: Ints  # For each name, definition or example below, its code.
    embeddings: Array
    counts: Array  # Of the corpus's words.


@dataclass(frozen=True)
class Evidence:
    """What people have said."""

    # A row per answered pair, oldest first: text, text, votes for same, votes for different.
    votes: Ints = field(default_factory=lambda: np.zeros((0, 4), np.int64))
    # A row per steered text: text, topic, and 1 where a person moved this very text there.
    # The others stand for a merge or a split, and hold their surroundings in the topic.
    anchors: Ints = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    pies: tuple[Pies, ...] = ()
    coding: Coding | None = None

    @property
    def held(self) -> Ints:
        """The topics that must stay."""
        return np.union1d(self.anchors[:, 1], self.coding.columns if self.coding else []).astype(
            int
        )


@dataclass(frozen=True)
class Start:
    """The run that a fit goes on from."""

    proportions: Floats  # Zeros for a text that the run did not have.
    state: dict[str, Array]  # Empty once the texts or words have changed, or topics were steered.


@dataclass(frozen=True)
class Fitted:
    proportions: Floats
    state: dict[str, Array]
    doubts: Floats | None = None  # For each row of votes, the probability that it is wrong.
    unsettled: float | None = None  # The share of texts that more answers could still move.


def leaning(votes: Ints) -> Floats:
    """From 1 for a plain "same" to -1 for a plain "different"."""
    return np.asarray((votes[:, 2] - votes[:, 3]) / np.maximum(votes[:, 2] + votes[:, 3], 5))
