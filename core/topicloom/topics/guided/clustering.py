"""Spherical k-means, for neighbourhoods and for the cells of the neighbour search."""

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.topics.guided.algebra import Report, blocks, part_of, summing, unit


def spread_out(similarity: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Pick rows far from one another, given all their cosines: greedy k-means++."""
    chosen = [int(rng.integers(len(similarity)))]
    nearest = similarity[chosen[0]]
    for draws in rng.random((count - 1, 3)):
        running = np.maximum(1 - nearest, 1e-6).cumsum()
        tried = running.searchsorted(draws * running[-1]).clip(max=len(running) - 1)
        outcomes = np.maximum(nearest, similarity[tried])
        best = outcomes.sum(axis=1).argmax()
        chosen.append(tried[best])
        nearest = outcomes[best]
    return np.array(chosen)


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
