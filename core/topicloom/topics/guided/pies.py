"""Judged proportions as evidence. A category is known by its example texts, not by a number."""

from collections.abc import Sequence

import numpy as np

from topicloom.arrays import Floats, Ints, normalised
from topicloom.topics.fitting import Pies

_PULL = 9.0
_HELD = 0.9


def coupling(membership: Ints, count: int, rounds: Sequence[Pies]) -> Floats:
    """A judged text's neighbourhood is drawn to each category's, as far as its share goes."""
    found = np.zeros((count, count), np.float32)
    for pies in rounds:
        places = np.zeros((len(pies.examples), count), np.float32)
        for row, examples in zip(places, pies.examples, strict=True):
            row += normalised(np.bincount(membership[examples], minlength=count))
        other = 1 - pies.shares.sum(axis=1, keepdims=True)
        pulls = _PULL * (pies.shares - other) * pies.offered
        np.add.at(found, membership[pies.texts], pulls @ places)
    return found + found.T


def bind_judged_texts(shares: Floats, rounds: Sequence[Pies]) -> None:
    """A judged text takes its shares. What went to "other" goes to topics that were not offered."""
    for pies in rounds:
        meanings = np.zeros((len(pies.examples), shares.shape[1]), np.float32)
        for row, examples in zip(meanings, pies.examples, strict=True):
            row[shares[examples].sum(axis=0).argmax()] = len(examples) > 0
        own, other = shares[pies.texts], (1 - pies.shares.sum(axis=1, keepdims=True)).clip(min=0)
        elsewhere = normalised((own + 1e-9) * (pies.offered @ meanings == 0))
        judged = pies.shares @ meanings + other * elsewhere
        shares[pies.texts] = normalised(_HELD * judged + (1 - _HELD) * own)
