"""Ridge regression on each turn, and a forward filter over the dialogue. One label is enough."""

import numpy as np
import scipy

from topicloom.algebra import summing
from topicloom.arrays import Floats, Ints, normalised
from topicloom.dialogue.turns import steps

_RIDGE = 1.0
_FEW, _NAME_WEIGHT = 5, 0.5
_STAY, _STAY_WEIGHT = 0.8, 10


def regress(points: Floats, classes: Ints, weights: Floats, names: Floats) -> Floats:
    """A column per class. The name of a class with few examples stands in as one more."""
    count, rows = len(names), np.flatnonzero((classes >= 0) & (weights > 0))
    sizes = np.bincount(classes[rows], weights[rows], count)
    named = _NAME_WEIGHT * (sizes < _FEW)
    x, y = np.vstack([points[rows], names]), np.r_[classes[rows], np.arange(count)]
    sizes = sizes + named
    # Halfway to equal classes: the filter already favours the common ones.
    scale = np.r_[weights[rows], named] * np.sqrt(sizes.mean() / sizes[y])
    weighted = x * scale[:, None].astype(np.float32)
    scatter = x.T @ weighted + _RIDGE * np.eye(x.shape[1])
    return np.linalg.solve(scatter, (summing(y, count) @ weighted).T).astype(np.float32)


def transitions(classes: Ints, starts: Ints, count: int) -> Floats:
    """The chances of the next class, with a last row for the first turn."""
    before = np.roll(classes, 1)
    before[starts[:-1]] = count
    seen, counts = (before >= 0) & (classes >= 0), np.zeros((count + 1, count))
    np.add.at(counts, (before[seen], classes[seen]), 1)
    usual = normalised(_STAY * np.eye(count + 1, count) + (1 - _STAY) / count)
    return normalised(counts + _STAY_WEIGHT * usual).astype(np.float32)


def filtered(scores: Floats, starts: Ints, moves: Floats, carried: Floats | None = None) -> Floats:
    """Each turn's chances, given that turn and those before it."""
    evidence, result = scipy.special.softmax(scores, axis=1) + 1e-9, np.empty_like(scores)
    belief = None if carried is None else carried[None]
    for rows in steps(starts[:-1], np.diff(starts)):
        expected = moves[-1] if belief is None else belief[: len(rows)] @ moves[:-1]
        result[rows] = belief = normalised(expected * evidence[rows])
    return result
