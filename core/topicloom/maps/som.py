"""The batch self-organising map (after Kohonen), and how well any map fits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from topicloom.algebra import Report, blocks, dots, leading_axes, summing
from topicloom.arrays import Floats, Ints, normalised
from topicloom.maps.grid import Grid

# Called with the share of the training that is done, the weights, and some points' winners.
type Watch = Callable[[float, Floats, Ints], None]

_ROUGH_EPOCHS, _FULL_EPOCHS = 17, 2
_SAMPLE, _SAMPLE_PER_NODE = 3000, 30
_LAST_SIGMA = 0.7
_CELLS_AT_ONCE = 200_000  # Stays in the processor's cache.
_ACTIVE = 8
_TEMPERATURE = 0.04


def _scores(points: Floats, weights: Floats) -> Floats:
    """Higher is nearer: half of a point's squared length, less half of the squared distance."""
    scores: Floats = points @ weights.T
    scores -= dots(weights, weights) / 2
    return scores


def _blocks(points: Floats, weights: Floats, report: Report) -> Iterator[slice]:
    return blocks(len(points), report, max(512, _CELLS_AT_ONCE // len(weights)))


def winners_of(points: Floats, weights: Floats, report: Report) -> Ints:
    parts = _blocks(points, weights, report)
    return np.concatenate([_scores(points[rows], weights).argmax(axis=1) for rows in parts])


def batch_step(points: Floats, winners: Ints, grid: Grid, sigma: float) -> Floats:
    """Each node becomes the mean of all points, weighted by how near on the grid they won."""
    # The floor keeps a node far from every winner defined, and the arithmetic quick.
    nearness = np.exp((grid.squared_distances * np.float32(-0.5 / sigma**2)).clip(min=-30))
    counts = np.bincount(winners, minlength=grid.nodes).astype(np.float32)
    sums = summing(winners, grid.nodes) @ points
    return np.asarray(nearness @ sums / (nearness @ counts)[:, None])


def _flat_start(points: Floats, grid: Grid) -> Floats:
    """The grid, laid on the plane in which the points vary most."""
    mean = points.mean(axis=0)
    centred = points - mean
    axes = leading_axes(centred.T @ centred, 2)
    places = grid.places / grid.places.max(axis=0) * 2 - 1
    spans = places[:, : axes.shape[1]] * (centred @ axes).std(axis=0)
    return np.asarray(mean + spans @ axes.T, np.float32)


def train_batch(
    points: Floats, grid: Grid, rng: np.random.Generator, watch: Watch, check: Report
) -> Floats:
    size = max(_SAMPLE, _SAMPLE_PER_NODE * grid.nodes)

    def sample() -> Floats:
        return points[rng.integers(len(points), size=size)] if size < len(points) else points

    weights = _flat_start(sample(), grid)
    last = min(_LAST_SIGMA, grid.width / 8)
    sigmas = [*np.geomspace(grid.width / 3, last, _ROUGH_EPOCHS), *[last] * _FULL_EPOCHS]
    for epoch, sigma in enumerate(sigmas):
        some = sample() if epoch < _ROUGH_EPOCHS else points
        winners = winners_of(some, weights, check)
        watch(epoch / len(sigmas), weights, winners)
        weights = batch_step(some, winners, grid, sigma)
    is_alive = np.bincount(winners_of(sample(), weights, check), minlength=grid.nodes).all()
    return weights if is_alive else _revived(points, weights, check)


def _revived(points: Floats, weights: Floats, check: Report) -> Floats:
    """Move each node that wins nothing just far enough to win the point nearest to it."""
    for _ in range(8):
        winners = winners_of(points, weights, check)
        counts = np.bincount(winners, minlength=len(weights))
        if counts.all():
            break
        squares, spare = dots(points, points), np.ones(len(points), bool)
        for node in np.flatnonzero(counts == 0):
            check(0)
            costs = squares - 2 * points @ weights[node]
            point = np.where(spare & (counts[winners] > 1), costs, np.inf).argmin()
            spare &= costs != costs[point]
            counts[winners[point]] -= 1
            own, rival = weights[[node, winners[point]]] - points[point]
            scale = 0.95 * np.linalg.norm(rival) / max(np.linalg.norm(own), 1e-9)
            weights[node] = points[point] + scale * own
    return weights


@dataclass(frozen=True)
class Placed:
    """Points on a map, a row each."""

    active: Ints  # The nearest nodes, the winner first.
    activations: Floats  # How much each of those counts. They sum to 1.
    distances: Floats  # To the winner.

    @property
    def quantisation_error(self) -> float:
        return float(self.distances.mean(dtype=np.float64))

    def topographic_error(self, grid: Grid) -> float:
        """The share of points whose two nearest nodes do not touch, even at a corner."""
        return float((grid.squared_distances[self.active[:, 0], self.active[:, 1]] > 2).mean())


def place(points: Floats, weights: Floats, softness: float, report: Report) -> Placed:
    shape = len(points), min(_ACTIVE, len(weights))
    active, best = np.empty(shape, np.int16), np.empty(shape, np.float32)
    for rows in _blocks(points, weights, report):
        scores = _scores(points[rows], weights)
        each = np.arange(len(scores))
        for rank in range(shape[1]):
            active[rows, rank] = nodes = scores.argmax(axis=1)
            best[rows, rank], scores[each, nodes] = scores[each, nodes], -np.inf
    if softness:
        activations = normalised(np.exp((best - best[:, :1]) / (_TEMPERATURE * softness)))
    else:
        activations = np.broadcast_to(np.arange(shape[1]) == 0, shape).astype(np.float32)
    return Placed(active, activations, np.sqrt((dots(points, points) - 2 * best[:, 0]).clip(min=0)))


def distance_map(weights: Floats, grid: Grid) -> Floats:
    """Each node's mean distance to the nodes beside it."""
    lengths = np.linalg.norm(weights[grid.edges[:, 0]] - weights[grid.edges[:, 1]], axis=1)
    ends = grid.edges.ravel()
    return np.asarray(np.bincount(ends, lengths.repeat(2)) / np.bincount(ends), np.float32)
