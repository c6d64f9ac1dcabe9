"""Measures of topics that need no sampling."""

from collections.abc import Sequence

import numpy as np
import scipy

from topicloom.arrays import Floats, Ints, Sparse
from topicloom.records import Interval
from topicloom.topics.identity import crossings

TOP_WORDS = 10
_EPSILON = 1e-12


def coherence(topics: Sequence[Sequence[int]], counts: Sparse) -> tuple[float, float] | None:
    """Mean PMI and NPMI of each topic's words, by the texts that hold both.

    A word that these texts lack is left out.
    """
    words = np.unique(np.array([word for topic in topics for word in topic], np.int64))
    present = (counts[:, words] > 0).astype(np.float64)
    joint, found = (present.T @ present).tocsr() / counts.shape[0], []
    alone = joint.diagonal()
    for topic in topics:
        own = np.searchsorted(words, topic)
        if len(own := own[alone[own] > 0]) > 1:
            a, b = np.triu_indices(len(own), 1)
            both = joint[own[a], own[b]] + _EPSILON
            pmi = np.log(both / (alone[own[a]] * alone[own[b]]))
            found.append((pmi.mean(), (pmi / -np.log(both)).mean()))
    pmi, npmi = np.mean(found, axis=0).tolist() if found else (0, 0)
    return (pmi, npmi) if found else None


def diversity(topics: Sequence[Sequence[object]]) -> float:
    words = [word for topic in topics for word in topic[:TOP_WORDS]]
    return len(set(words)) / max(len(words), 1)


def _crossed(a: Ints, b: Ints) -> Ints:
    return crossings(a, b, (int(a.max()) + 1, int(b.max()) + 1))


def accuracy(truth: Ints, found: Ints) -> float:
    """Under the best one-to-one naming. -1 is no label, or no topic."""
    table = _crossed(truth, found)
    return float(
        table[scipy.optimize.linear_sum_assignment(table, True)].sum() / max((truth >= 0).sum(), 1)
    )


def nmi(truth: Ints, found: Ints) -> float:
    def entropy(counts: Ints) -> float:
        shares = counts[counts > 0] / counts.sum()
        return float(-shares @ np.log(shares))

    table = _crossed(truth, found)
    apart = entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))
    return 2 * (apart - entropy(table)) / apart if apart else 1.0


def similarity(a: Floats, b: Floats, link_weights: Floats | None) -> Floats:
    """The predicted share of "same" votes. RTM's is its chance of a link."""
    if link_weights is None:
        return np.asarray((a * b).sum(axis=1))
    from topicloom.topics.sampler.links import link_chances

    return link_chances(a, b, link_weights)


def mean_of(values: Sequence[float]) -> Interval:
    """With Student's 95% interval. One value has no width."""

    mean, count = float(np.mean(values)), len(values)
    half = (
        scipy.special.stdtrit(count - 1, 0.975) * np.std(values, ddof=1) / count**0.5
        if count > 1
        else 0
    )
    return Interval(mean, mean - float(half), mean + float(half))
