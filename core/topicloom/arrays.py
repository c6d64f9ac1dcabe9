"""Names for the kinds of array that the library passes around."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Sparse = Any  # A scipy.sparse CSR array. scipy ships no types.


def normalised(rows: Array) -> Floats:
    """Each row divided by its sum. A row of zeros stays zero."""
    result: Floats = rows / np.maximum(rows.sum(axis=-1, keepdims=True), np.float32(1e-30))
    return result


def largest(values: Array, count: int) -> Ints:
    """Positions of the largest values, best first."""
    candidates = np.arange(len(values))
    if len(values) > count:
        candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def positions(ordered: Ints, wanted: Ints) -> Ints:
    """Where each wanted value stands in an ascending array, or -1."""
    if not len(ordered):
        return np.full(np.shape(wanted), -1)
    found = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, -1)


def position(ordered: Ints, wanted: int) -> int | None:
    # In the array's own type, or numpy would convert all of it for each search.
    found = int(positions(ordered, np.array(wanted, ordered.dtype)))
    return found if found >= 0 else None


def numbered[Key](keys: Iterable[Key]) -> tuple[Ints, list[Key]]:
    """Each key's place among the distinct ones, and those in order of appearance."""
    places: dict[Key, int] = {}
    return np.array([places.setdefault(key, len(places)) for key in keys], np.int64), list(places)
