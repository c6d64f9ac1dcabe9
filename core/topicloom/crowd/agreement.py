"""How far people agree. A label counts as all of its category, so one formula serves both kinds."""

from dataclasses import replace

import numpy as np

from topicloom.arrays import Floats, Ints, normalised
from topicloom.crowd.judgments import Judgments

_PRIOR_JUDGMENTS = 2


def scatter(judgments: Judgments) -> Floats:
    """Each item's sum of squared distances from its judgments to their mean."""
    return judgments.per_item(judgments.distances(normalised(judgments.tally())))


def alpha(judgments: Judgments) -> float | None:
    """Krippendorff's: nominal for labels, and by squared distance for proportions.

    None with no shared items, or if every answer to those is the same.
    """
    shared = judgments.coverage > 1
    counts = judgments.coverage[shared]
    if not shared.any():
        return None
    mean = normalised(judgments.tally()[shared].sum(axis=0, dtype=np.float64))
    overall = judgments.distances(np.broadcast_to(mean, judgments.known.shape))
    expected = overall[shared[judgments.items]].sum() / (counts.sum() - 1)
    observed = scatter(judgments)[shared] @ (counts / (counts - 1)) / counts.sum()
    return float(1 - observed / expected) if expected > 1e-6 else None


def kappas(judgments: Judgments, person: int) -> tuple[Floats, Ints]:
    """Cohen's kappa with each person, NaN where it is undefined, and how many items they share."""
    own = judgments.people == person
    mine = np.zeros(judgments.known.shape, np.float32)
    mine[judgments.items[own]] = judgments.vectors(own)
    rows = mine.any(axis=1)[judgments.items] & ~own
    people, ours, theirs = (
        judgments.people[rows],
        mine[judgments.items[rows]],
        judgments.vectors(rows),
    )
    counts = np.bincount(people, minlength=judgments.person_count)

    def mean(values: Floats) -> Floats:
        sums = np.zeros((len(counts), values.shape[1]))
        np.add.at(sums, people, values)
        return np.asarray(sums / np.maximum(counts, 1)[:, None])

    observed = mean((ours - theirs) ** 2).sum(axis=1)
    expected = (mean(ours**2) + mean(theirs**2) - 2 * mean(ours) * mean(theirs)).sum(axis=1)
    return np.where(expected > 1e-6, 1 - observed / np.maximum(expected, 1e-6), np.nan), counts


def margins(judgments: Judgments, shares: Floats, weights: Floats) -> Floats:
    """Half of each share's 95% interval. NaN for an item with one judgment."""
    total = np.maximum(judgments.per_item(weights), 1e-12)
    effective = total**2 / np.maximum(judgments.per_item(weights**2), 1e-24)
    squares = (judgments.values - shares[judgments.items]) ** 2
    spread = replace(judgments, values=squares).tally(weights) * (effective / total)[:, None]
    spare = (effective - 1).clip(min=0)
    shared = judgments.coverage > 1
    # Two people can agree by luck, so each item borrows from the usual spread.
    usual = spread[shared].sum(axis=0) / max(float(spare[shared].sum()), 1e-6)
    variance = (spread + _PRIOR_JUDGMENTS * usual) / (spare + _PRIOR_JUDGMENTS)[:, None]
    found = 1.96 * np.sqrt(variance / np.maximum(effective, 1)[:, None])
    return np.where(judgments.is_known[:, None], 0, np.where(shared[:, None], found, np.nan))
