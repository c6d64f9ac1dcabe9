"""The online self-organising map, as in Augustin (2020), algorithm 8."""

import numpy as np
from numba import njit

from topicloom.algebra import Report, unit
from topicloom.arrays import Floats, Ints
from topicloom.maps.grid import Grid
from topicloom.maps.som import Watch

_RATE = 0.5
_EPOCHS = 4  # The rate and the spread fall by a factor of e in each.
_FEWEST_STEPS, _MOST_STEPS = 4000, 100_000
_FRAMES = 20
_WORK_PER_CALL = 50_000_000


@njit(nogil=True, cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def present(
    points: Floats, weights: Floats, squared_distances: Floats, rates: Floats, sigmas: Floats
) -> Ints:
    """Show the map each point in turn, changing `weights`. Gives the winners.

    Points and weights have unit length, so the nearest node is the one with the largest product.
    """
    nodes, width = weights.shape
    winners = np.zeros(len(points), np.int64)
    for step in range(len(points)):
        point, best = points[step], np.float32(-2)
        for node in range(nodes):
            product = np.float32(0)
            for at in range(width):
                product += weights[node, at] * point[at]
            if product > best:
                best, winners[step] = product, node
        spread = 2 * np.pi * sigmas[step] ** 2
        for node in range(nodes):
            exponent = squared_distances[winners[step], node] / spread
            if exponent < 15:
                pull, square = np.float32(rates[step] * np.exp(-exponent)), np.float32(1e-20)
                for at in range(width):
                    weights[node, at] += pull * (point[at] - weights[node, at])
                    square += weights[node, at] * weights[node, at]
                scale = np.float32(1) / np.sqrt(square)
                for at in range(width):
                    weights[node, at] *= scale
    return winners


def train_online(
    points: Floats, grid: Grid, rng: np.random.Generator, watch: Watch, check: Report
) -> Floats:
    weights = unit(rng.random((grid.nodes, points.shape[1])))
    steps = int(np.clip(_EPOCHS * len(points), _FEWEST_STEPS, _MOST_STEPS))
    order, decay = rng.integers(len(points), size=steps), np.exp(-np.linspace(0, _EPOCHS, steps))
    for frame, span in enumerate(np.array_split(np.arange(steps), _FRAMES)):
        winners = []
        for part in np.array_split(span, len(span) * weights.size // _WORK_PER_CALL + 1):
            check(0)
            schedule = _RATE * decay[part], grid.width / 3 * decay[part]
            winners.append(present(points[order[part]], weights, grid.squared_distances, *schedule))
        watch(frame / _FRAMES, weights, np.concatenate(winners))
    return weights
