"""A text's topic shares under known topics, free of sampling noise (CVB0, Asuncion et al. 2009)."""

import numpy as np
from numba import njit

from topicloom.arrays import Array, Floats, normalised
from topicloom.jobs import Job
from topicloom.text.corpus import Corpus

_ROUNDS = 10
_WORK_PER_CALL = 5_000_000


def fold_in(corpus: Corpus, word_shares: Floats, priors: Floats, job: Job) -> Floats:
    """`word_shares` has a row per word, `priors` a row per text, and each a column per topic."""
    counts, result = corpus.counts, np.array(priors, np.float32)
    starts = counts.indptr.astype(np.int64)
    words = counts.indices.astype(np.int64), counts.data
    word_shares = np.ascontiguousarray(word_shares, np.float32)
    beliefs = np.empty((np.diff(starts).max(), result.shape[1]), np.float32)
    step = max(1, _WORK_PER_CALL * len(corpus) // (1 + counts.nnz * result.shape[1]))
    for first in range(0, len(corpus), step):
        job.check()
        rows = result[first : first + step]
        _add_words(rows, starts[first:], *words, word_shares, beliefs)
    return normalised(result)


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _add_words(
    rows: Array, starts: Array, words: Array, counts: Array, word_shares: Array, beliefs: Array
) -> None:
    topics, floor = rows.shape[1], np.float32(1e-6)
    weights = np.empty(topics, np.float32)
    for text in range(len(rows)):
        row, first, last = rows[text], starts[text], starts[text + 1]
        for turn in range(_ROUNDS):
            for at in range(first, last):
                belief, shares, total = beliefs[at - first], word_shares[words[at]], np.float32(0)
                if turn == 0:
                    for k in range(topics):
                        belief[k], weights[k] = 0, shares[k]
                        total += weights[k]
                else:
                    for k in range(topics):
                        weights[k] = shares[k] * max(row[k] - belief[k], floor)
                        total += weights[k]
                count, scale = counts[at], np.float32(1) / total
                for k in range(topics):
                    row[k] += count * (weights[k] * scale - belief[k])
                    belief[k] = weights[k] * scale
