"""A first guess at the number of topics."""

import numpy as np

from topicloom.topics.guided.space import Neighbourhoods

_PRICE = 0.13
_MOST = 100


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
    return np.cumsum([0, *reversed(losses)]) / max(sum(losses), 1e-12)


def natural_count(hoods: Neighbourhoods) -> int:
    most = int(np.clip(2 * hoods.sizes.sum() ** 0.5, 2, _MOST))
    explained = explained_by_count(hoods)[:most]
    worth = explained - _PRICE * np.log(1 + np.arange(len(explained)))
    return min(max(2, int(worth.argmax()) + 1), len(hoods))
