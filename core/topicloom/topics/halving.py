"""Dividing one topic's texts in two."""

import numpy as np

from topicloom.arrays import Floats, Sparse

_TRIES = 8
_ROUNDS = 15


def lean(vectors: Sparse | Floats, rng: np.random.Generator) -> Floats:
    """Each text's log-odds of being in the smaller half, by the best of several 2-means."""
    count = vectors.shape[0]
    best, result = -1.0, np.zeros(count)
    for attempt in range(_TRIES):
        scores = rng.standard_normal(count)
        # Power iteration leans the start towards the direction in which the texts differ most.
        for _ in range(2 + 2 * attempt):
            scores = vectors @ (vectors.T @ (scores - scores.mean()).astype(np.float32))
            scores /= np.abs(scores).max() + 1e-12
        scores -= np.median(scores) - 1e-9
        quality = -1.0
        for _ in range(_ROUNDS):
            side = scores > scores.min() if scores.min() > 0 else scores > 0
            if not side.any():
                break
            sides = np.column_stack([~side, side]).astype(np.float32)
            sums = vectors.T @ sides
            lengths = np.linalg.norm(sums, axis=0) + 1e-12
            quality = float(lengths.sum())
            scores = vectors @ (sums[:, 1] / lengths[1] - sums[:, 0] / lengths[0])
        if quality > best and scores.min() < 0 < scores.max():
            best, result = quality, scores
    side = result > 0
    if not side.any():
        return result
    low, high = result[~side], result[side]
    spread = (low.var() * len(low) + high.var() * len(high)) / count + 1e-9
    odds = np.asarray(result * (high.mean() - low.mean()) / spread)
    return odds if len(high) <= len(low) else -odds
