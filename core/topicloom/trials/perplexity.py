"""How well topics predict unseen texts, by importance sampling (Wallach et al. 2009).

Each word's topic is proposed given the text's earlier words. That keeps the estimate of a text's
probability unbiased, and tight at a small alpha, where independent proposals mostly miss.
"""

import numpy as np
from numba import njit

from topicloom.arrays import Array, Floats
from topicloom.jobs import Job
from topicloom.text.corpus import Corpus

_WORK_PER_CALL = 30_000_000


def perplexity(
    corpus: Corpus,
    word_shares: Floats,
    alpha: float,
    rng: np.random.Generator,
    job: Job,
    samples: int = 30,
) -> float:
    """`word_shares` has a row per word, and a column per topic."""
    shares, total = np.ascontiguousarray(word_shares, np.float32), 0.0
    step = max(
        1, _WORK_PER_CALL * len(corpus) // (1 + len(corpus.tokens) * shares.shape[1] * samples)
    )
    for first in range(0, len(corpus), step):
        job.check()
        starts = corpus.starts[first : first + step + 1]
        draws = rng.random((starts[-1] - starts[0], samples), np.float32)
        total += _log_probability(starts, corpus.tokens, shares, np.float32(alpha), draws)
    return float(np.exp(-total / max(len(corpus.tokens), 1)))


@njit(nogil=True, cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def _log_probability(
    starts: Array, tokens: Array, shares: Array, alpha: float, draws: Array
) -> float:
    topics, samples, total = shares.shape[1], draws.shape[1], 0.0
    counts, weights = np.empty(topics, np.float32), np.empty(topics, np.float32)
    logs = np.empty(samples)
    for text in range(len(starts) - 1):
        for sample in range(samples):
            counts[:], logs[sample] = alpha, 0
            for at in range(starts[text], starts[text + 1]):
                word, mass = shares[tokens[at]], np.float32(0)
                for k in range(topics):
                    weights[k] = counts[k] * word[k]
                    mass += weights[k]
                logs[sample] += np.log(mass / (at - starts[text] + topics * alpha))
                left, new = draws[at - starts[0], sample] * mass - weights[0], 0
                while left >= 0 and new < topics - 1:
                    new += 1
                    left -= weights[new]
                counts[new] += 1
        top, mean = logs.max(), 0.0
        for sample in range(samples):
            mean += np.exp(logs[sample] - top) / samples
        total += top + np.log(mean)
    return total
