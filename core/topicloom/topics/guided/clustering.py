"""Spherical k-means, for neighbourhoods and for the cells of the neighbour search."""

import numpy as np
from numba import njit

from topicloom.algebra import Report, blocks, part_of, summing, unit
from topicloom.arrays import Floats, Ints


def spread_out(similarity: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Pick rows far from one another, given all their cosines: greedy k-means++."""
    chosen = np.empty(count, np.int64)
    _spread_out(similarity, rng.random((count, 3)), chosen)
    return chosen


@njit(nogil=True, cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def _spread_out(similarity: Floats, draws: Floats, chosen: Ints) -> None:
    rows = len(similarity)
    distances = np.zeros(rows, np.float32)
    for row in range(rows):
        distances[row] = 2
    total = np.float32(2 * rows)
    for pick in range(len(chosen)):
        least = np.float32(4 * rows)
        for draw in draws[pick]:
            tried, left = 0, draw * total - distances[0]
            while left > 0 and tried < rows - 1:
                tried += 1
                left -= distances[tried]
            outcome = np.float32(0)
            for row in range(rows):
                outcome += min(distances[row], np.float32(1.00001) - similarity[tried, row])
            if outcome < least:
                least, chosen[pick] = outcome, tried
        total, best = least, chosen[pick]
        for row in range(rows):
            distances[row] = min(distances[row], np.float32(1.00001) - similarity[best, row])


def nearest_centres(points: Floats, centres: Floats, report: Report) -> Ints:
    return np.concatenate(
        [(points[rows] @ centres.T).argmax(axis=1) for rows in blocks(len(points), report, 1024)]
    )


def refined(points: Floats, centres: Floats, rounds: int, report: Report) -> Floats:
    for done in range(rounds):
        step = part_of(report, done / rounds, (done + 1) / rounds)
        centres = unit(summing(nearest_centres(points, centres, step), len(centres)) @ points)
    return centres


def without_empty_groups(groups: Ints, count: int) -> Ints:
    """Give each empty group a member of the largest. There must be enough members."""
    sizes = np.bincount(groups, minlength=count)
    for empty in np.flatnonzero(sizes == 0):
        donor = sizes.argmax()
        groups[np.argmax(groups == donor)] = empty
        sizes[donor] -= 1
    return groups
