"""Pair precision and recall, estimated from a few pairs that were drawn with known chances.

Half the pairs are drawn evenly from those that share a topic. The rest come from those kept apart,
where few belong together, so the likelier ones are drawn more often and weigh less.
"""

from dataclasses import dataclass

import numpy as np

from topicloom.arrays import Bools, Floats, Ints
from topicloom.records import Interval

_DRAWS = 4000
_LEVEL = (0.025, 0.975)


@dataclass(frozen=True)
class Quality:
    together: int  # Answered pairs that share a topic.
    apart: int
    precision: Interval | None  # How often texts that share a topic belong together.
    recall: Interval | None  # How often texts that belong together share a topic.


def pairs_together(columns: Ints) -> float:
    sizes = np.bincount(columns).astype(float)
    return float((sizes * (sizes - 1)).sum() / 2)


def _affinities(proportions: Floats, columns: Ints, similarity: Floats) -> Floats:
    """How strongly to draw each text with a text of each other topic."""
    near = np.exp(4 * (similarity - 1))[columns]
    affinity: Floats = np.sqrt(proportions + 0.3 * near)
    affinity[np.arange(len(columns)), columns] = 0
    return affinity


def draw_pairs(
    proportions: Floats, columns: Ints, similarity: Floats, count: int, rng: np.random.Generator
) -> list[tuple[int, int, float]]:
    """Pairs of rows, each with its chance of coming up in one draw."""
    sizes = np.bincount(columns, minlength=proportions.shape[1])
    members = np.split(np.argsort(columns, kind="stable"), sizes.cumsum()[:-1])
    affinity, together = _affinities(proportions, columns, similarity), pairs_together(columns)
    reach = (affinity @ sizes).astype(float)
    kinds = [kind for kind, total in ((True, together), (False, reach.sum())) if total > 0]
    pairs = []
    # In random order, so that nobody can tell what the model thinks.
    for same_topic in rng.permuted(np.tile(kinds, (count, 1)), axis=1).ravel()[:count]:
        if same_topic:
            topic = rng.choice(len(sizes), p=sizes * (sizes - 1.0) / (2 * together))
            a, b = rng.choice(members[topic], 2, replace=False)
            chance = 1 / together
        else:
            a = rng.choice(len(columns), p=reach / reach.sum())
            weights = affinity[a].astype(float) * sizes
            b = rng.choice(members[rng.choice(len(sizes), p=weights / weights.sum())])
            chance = (affinity[a, columns[b]] + affinity[b, columns[a]]) / reach.sum()
        pairs.append((int(a), int(b), float(chance) / len(kinds)))
    return pairs


def estimate(shared: Bools, same: Bools, chances: Floats, together: float) -> Quality:
    """`shared` is whether each pair shares a topic now, and `together` how many pairs do."""
    counts = int(shared.sum()), int((~shared).sum())
    if not counts[0]:
        return Quality(*counts, None, None)
    rng, weights = np.random.default_rng(0), 1 / (len(chances) * chances)
    inside = weights[shared]
    precision = float(inside @ same[shared] / inside.sum())
    effective = inside.sum() ** 2 / (inside**2).sum()
    # Jeffreys' interval for the share, and a gamma interval for the weighted count of misses.
    precisions = rng.beta(effective * precision + 0.5, effective * (1 - precision) + 0.5, _DRAWS)
    if not counts[1] or not same.any():
        return Quality(*counts, _interval(precision, precisions), None)
    missed = weights[~shared & same]
    unseen = rng.standard_gamma(0.5, _DRAWS) * weights[~shared].mean()
    misses = rng.standard_gamma(1, (_DRAWS, len(missed))) @ missed + unseen
    recall = precision * together / (precision * together + missed.sum())
    recalls = precisions * together / (precisions * together + misses)
    return Quality(*counts, _interval(precision, precisions), _interval(recall, recalls))


def _interval(value: float, draws: Floats) -> Interval:
    low, high = np.quantile(draws, _LEVEL).tolist()
    return Interval(float(value), min(low, float(value)), max(high, float(value)))
