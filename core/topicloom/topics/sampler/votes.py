"""The part of cLDA that LDA lacks (Yang et al. 2016, section 4).

A vote is a token in each of two texts, with no word. A "same" vote's two tokens have one topic and
a "different" vote's have two. Only these texts need their shares drawn; the rest stay collapsed.
"""

import numpy as np

from topicloom.algebra import draw
from topicloom.arrays import Floats, Ints, normalised
from topicloom.records import VOTES
from topicloom.topics.fitting import Evidence

_TINY = 1e-100


class Votes:
    def __init__(self, evidence: Evidence, topic_count: int) -> None:
        votes, anchors = evidence.votes, evidence.anchors.repeat(VOTES, axis=0)
        pairs = np.vstack([votes[:, :2].repeat(votes[:, side], axis=0) for side in (2, 3)])
        self._count, self._same, self._topic_count = len(pairs), votes[:, 2].sum(), topic_count
        # The tokens: every vote's first text, every vote's second text, then the anchors.
        self.holders = np.concatenate([pairs[:, 0], pairs[:, 1], anchors[:, 0]])
        self.topics = np.concatenate([np.zeros(2 * len(pairs), np.int64), anchors[:, 1]])
        self.texts, self._owners = np.unique(self.holders, return_inverse=True)

    def counts(self) -> Ints:
        """Tokens by topic, a row for each of `texts`."""
        shape = len(self.texts), self._topic_count
        cells = self._owners * self._topic_count + self.topics
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def redraw(self, concentrations: Floats, rng: np.random.Generator) -> None:
        """Draw the shares of `texts` from their Dirichlet posterior, then each vote's topics."""
        count, same = self._count, self._same
        shares = normalised(rng.standard_gamma(concentrations) + _TINY)
        a, b = shares[self._owners[:count]], shares[self._owners[count : 2 * count]]
        first = draw(a * np.vstack([b[:same], 1 - b[same:] + _TINY]), rng)
        b[np.arange(count), first] = 0
        self.topics[: 2 * count] = np.concatenate([first, first[:same], draw(b[same:], rng)])
