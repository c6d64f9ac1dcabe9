"""Telling which of a new run's topics are the old ones, by the texts that they share."""

from collections.abc import Collection, Mapping
from itertools import count

import numpy as np

from topicloom.arrays import Floats, Ints

_LEAST_OVERLAP = 0.2


def crossings(before: Ints, after: Ints, shape: tuple[int, int]) -> Ints:
    """How many texts were in each old column and are in each new one. -1 is no column."""
    both = (before >= 0) & (after >= 0)
    cells = before[both].astype(np.int64) * shape[1] + after[both]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def overlaps(crossed: Ints) -> Floats:
    """The Jaccard index of each old topic and each new one."""
    either = crossed.sum(axis=1, keepdims=True) + crossed.sum(axis=0) - crossed
    return np.asarray(crossed / np.maximum(either, 1))


def free_id(used: Collection[int]) -> int:
    return next(id for id in count(1) if id not in used)


def assign_ids(
    overlap: Floats, old_ids: list[int], sizes: Ints, fixed: Mapping[int, int], reserved: set[int]
) -> list[int]:
    """An id for each new column: the fixed one, its best match's, or the lowest that is free."""
    ids = dict(fixed)
    old, new = np.nonzero(overlap >= _LEAST_OVERLAP)
    for at in np.argsort(-overlap[old, new], kind="stable"):
        if new[at] not in ids and old_ids[old[at]] not in ids.values():
            ids[int(new[at])] = old_ids[old[at]]
    for column in np.argsort(-sizes, kind="stable").tolist():
        if column not in ids:
            ids[column] = free_id(reserved | set(ids.values()))
    return [ids[column] for column in range(len(sizes))]
