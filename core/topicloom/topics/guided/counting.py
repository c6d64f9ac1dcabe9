"""First guesses, from the texts alone, at how many topics there are and how uneven."""

import numpy as np

from topicloom.algebra import Report, part_of
from topicloom.arrays import Ints
from topicloom.topics.fitting import Evidence
from topicloom.topics.guided.chains import sample, shares_of
from topicloom.topics.guided.space import Neighbourhoods

_PRICE = 0.13
_MOST = 100
_SLIVER, _TRIALS = 0.2, 3
_LINKS_PER_NAT, _LEAN = 0.12, 150


def explained_by_count(hoods: Neighbourhoods) -> np.ndarray:
    """Merge neighbourhoods by Ward's rule. Entry k is the variance that k + 1 groups explain."""
    weights = hoods.sizes.astype(float) / hoods.sizes.sum()
    centres = hoods.centres.astype(float)
    squares = (centres**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * centres @ centres.T
    costs = distances * np.outer(weights, weights) / (weights[:, None] + weights)
    np.fill_diagonal(costs, np.inf)
    losses = []
    for _ in range(len(hoods) - 1):
        kept, gone = divmod(int(costs.argmin()), len(costs))
        loss = costs[kept, gone]
        merged = (
            (weights + weights[kept]) * costs[kept]
            + (weights + weights[gone]) * costs[gone]
            - weights * loss
        ) / (weights + weights[kept] + weights[gone])
        costs[kept] = costs[:, kept] = merged
        costs[gone] = costs[:, gone] = np.inf
        weights[kept] += weights[gone]
        losses.append(loss)
    return np.asarray(np.cumsum([0, *reversed(losses)]) / max(sum(losses), 1e-12))


def natural_count(hoods: Neighbourhoods) -> int:
    most = int(np.clip(2 * hoods.sizes.sum() ** 0.5, 2, _MOST))
    explained = explained_by_count(hoods)[:most]
    worth = explained - _PRICE * np.log(1 + np.arange(len(explained)))
    return min(max(2, int(worth.argmax()) + 1), len(hoods))


def natural_unevenness(
    hoods: Neighbourhoods, topics: int, rng: np.random.Generator, report: Report
) -> float:
    """Lean to uneven topics if they cut far fewer links than even ones, and else to even."""
    worth = []
    for trial, unevenness in enumerate((0.0, 2.0)):
        step = part_of(report, trial / 2, (trial + 1) / 2)
        chains = sample(hoods, topics, Evidence(), unevenness, None, rng, step)
        worth.append(np.mean([_worth(hoods, labels) for labels in chains]))
    return float(np.clip(_LEAN * (worth[1] - worth[0]), -1.5, 1.5))


def without_slivers(
    hoods: Neighbourhoods, topics: int, unevenness: float, rng: np.random.Generator, report: Report
) -> int:
    """The number of topics, less those that come out too small to be worth a name."""
    for trial in range(_TRIALS):
        step = part_of(report, trial / _TRIALS, (trial + 1) / _TRIALS)
        chains = sample(hoods, topics, Evidence(), unevenness, None, rng, step)
        sizes = np.bincount(shares_of(chains, topics).argmax(axis=1), hoods.sizes, topics)
        slivers = int((sizes < _SLIVER * sizes.mean()).sum())
        if not slivers:
            break
        topics -= slivers
    return topics


def _worth(hoods: Neighbourhoods, labels: Ints) -> float:
    """The share of links inside topics, less what lumping texts together gains by itself."""
    inside = hoods.links[labels[:, None] == labels].sum()
    sizes = np.bincount(labels, hoods.sizes) / hoods.sizes.sum()
    return float(inside - _LINKS_PER_NAT * sizes @ np.log(sizes + 1e-12))
