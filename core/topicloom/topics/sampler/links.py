"""The part of RTM that LDA lacks (Chang and Blei 2009), with its exponential link function.

Two texts are linked with probability exp(eta . (a * b) + nu), where a and b are the shares of their
tokens in each topic. Only the links that were seen are modelled.
"""

import numpy as np
from numba import njit
from scipy import sparse

from topicloom.arrays import Array, Floats, Ints, normalised
from topicloom.text.corpus import Corpus


def link_chances(a: Floats, b: Floats, weights: Floats) -> Floats:
    """`weights` is eta, and then nu."""
    return np.asarray(np.exp((a * b) @ weights[:-1] + weights[-1]).clip(max=1))


class Links:
    def __init__(self, corpus: Corpus, pairs: Ints, assignments: Ints, topic_count: int) -> None:
        pairs = pairs[corpus.lengths[pairs].all(axis=1)]
        self.texts, ends = np.unique(pairs, return_inverse=True)
        self._ends, self._lengths = ends.reshape(-1, 2), corpus.lengths[self.texts]
        self.tokens = np.isin(np.arange(len(corpus)), self.texts).repeat(corpus.lengths)
        self.words, self.topics = (
            corpus.tokens[self.tokens],
            assignments[self.tokens].astype(np.int64),
        )
        self._counts = np.zeros((len(self.texts), topic_count))
        np.add.at(self._counts, (np.arange(len(self.texts)).repeat(self._lengths), self.topics), 1)
        both = np.vstack([self._ends, self._ends[:, ::-1]]).T
        graph = sparse.csr_array((np.ones(both.shape[1]), tuple(both)), (len(self.texts) or 1,) * 2)
        self._graph = graph.indptr.astype(np.int64), graph.indices.astype(np.int64), graph.data
        self.weights = np.zeros(topic_count + 1)

    @property
    def shares(self) -> Floats:
        return normalised(self._counts)

    def learn(self) -> None:
        """The paper's update, against as many imagined pairs with no link as there are links."""
        links, topics = len(self._ends), self._counts.shape[1]
        a, b = self.shares[self._ends.T]
        # One link by chance keeps a topic that no link has touched from being ruled out.
        together = (a * b).sum(axis=0) + 1 / topics**2
        apart = links + 1 - together.sum()
        nu = np.log(apart / (apart + links * (1 - 1 / topics)))
        self.weights = np.append(np.log(together / (together + links / topics**2)) - nu, nu)

    def sweep(
        self, word_counts: Array, totals: Array, priors: Array, rng: np.random.Generator
    ) -> None:
        state = self.words, self.topics, self._lengths, self._counts
        _sweep(
            state,
            self._graph,
            word_counts,
            totals,
            self.weights,
            priors,
            rng.random(len(self.words)),
        )


@njit(nogil=True, cache=True)  # type: ignore[untyped-decorator]
def _sweep(
    state: tuple[Array, Array, Array, Array],
    graph: tuple[Array, Array, Array],
    word_counts: Array,
    totals: Array,
    eta: Array,
    priors: Array,
    draws: Array,
) -> None:
    words, topics, lengths, counts = state
    starts, others, times = graph
    count, width, token = counts.shape[1], len(totals) - 1, 0
    pulls, sums = np.empty(count), np.empty(count)
    for text in range(len(lengths)):
        for k in range(count):
            theirs = 0.0
            for at in range(starts[text], starts[text + 1]):
                theirs += times[at] * counts[others[at], k] / lengths[others[at]]
            pulls[k] = np.exp(min(eta[k] * theirs / lengths[text], 600))
        for _ in range(lengths[text]):
            row, old, total = words[token] * width, topics[token], 0.0
            counts[text, old] -= 1
            word_counts[row + old] -= 1
            totals[old] -= 1
            for k in range(count):
                fit = (word_counts[row + k] + priors[1]) / (totals[k] + priors[2])
                total += (counts[text, k] + priors[0]) * fit * pulls[k]
                sums[k] = total
            new = 0
            while new < count - 1 and sums[new] <= draws[token] * total:
                new += 1
            counts[text, new] += 1
            word_counts[row + new] += 1
            totals[new] += 1
            topics[token] = new
            token += 1
