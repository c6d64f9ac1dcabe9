"""A Markov chain over the topic of every token and every vote."""

from concurrent.futures import Executor
from dataclasses import replace
from itertools import pairwise

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.errors import TopicloomError
from topicloom.text.corpus import Corpus
from topicloom.topics.fitting import Evidence
from topicloom.topics.sampler import kernel, schedule
from topicloom.topics.sampler.links import Links
from topicloom.topics.sampler.schedule import TILE
from topicloom.topics.sampler.votes import Votes
from topicloom.topics.settings import LinkSettings, SamplerSettings

_EXACT_IN_FLOAT32 = 2**24
_STEPS_PER_CALL = 1_000_000


class Chain:
    def __init__(
        self,
        corpus: Corpus,
        assignments: Ints,
        topic_count: int,
        evidence: Evidence,
        settings: SamplerSettings,
        rng: np.random.Generator,
    ) -> None:
        self._rng, self._topic_count, self._alpha = rng, topic_count, settings.alpha
        self._vocabulary = vocabulary = len(corpus.stems)
        self._beta = settings.beta
        self.soften(1)
        linked = evidence.votes[:0]
        if isinstance(settings, LinkSettings):
            linked = evidence.votes[evidence.votes[:, 2] > evidence.votes[:, 3]]
            evidence = replace(evidence, votes=evidence.votes[:0])
        # Linked texts have a sweep of their own, and are empty to the main one.
        self.links = links = Links(corpus, linked[:, :2], assignments, topic_count)
        if len(links.texts):
            starts = np.concatenate([[0], (~links.tokens).cumsum()])[corpus.starts]
            corpus = replace(corpus, starts=starts, tokens=corpus.tokens[~links.tokens])
        self._plan = plan = schedule.plan(corpus.starts, corpus.tokens, vocabulary)
        self._topics = assignments[~links.tokens][plan.order].astype(np.uint16)
        self._share_out(settings.threads)
        self._hold(corpus, Votes(evidence, topic_count))

    def soften(self, factor: float) -> None:
        """Multiply the priors. Larger ones let words change topic more freely."""
        priors = self._alpha, self._beta, self._beta * self._vocabulary
        self._priors = tuple(np.float32(factor * prior) for prior in priors)

    def _share_out(self, threads: int) -> None:
        """Give each thread an equal run of tiles, and its own copy of the counts."""
        plan, width = self._plan, kernel.padded(self._topic_count)
        self._benches = [
            kernel.new_bench(self._vocabulary, self._topic_count, self._rng) for _ in range(threads)
        ]
        topics: Ints = np.concatenate([self._topics, self.links.topics])
        cells = np.append(plan.words, self.links.words).astype(np.int64) * width + topics
        word_counts = np.bincount(cells, minlength=self._vocabulary * width + 1)
        totals = np.bincount(topics, minlength=width + 1)
        for bench in self._benches:
            bench.word_counts[:], bench.totals[:] = word_counts, totals
        if threads > 1:
            self._agreed = word_counts.astype(np.float32), totals.astype(np.float32)
        self.rounds = max(1, -(-len(self._topics) // (_STEPS_PER_CALL * threads)))
        goals = np.linspace(0, len(self._topics), self.rounds * threads + 1)
        cuts = np.searchsorted(plan.batch_starts[plan.tile_starts], goals).tolist()
        self._ranges = list(pairwise(cuts))

    def _hold(self, corpus: Corpus, votes: Votes) -> None:
        self.votes = votes
        tiles, slots = np.divmod(self._plan.seats[votes.holders], TILE)
        self._held_order = order = np.argsort(tiles, kind="stable")
        starts = np.searchsorted(tiles[order], np.arange(len(self._plan.tile_starts)))
        self._held = starts, slots[order], votes.topics[order]
        if len(votes.texts):
            owner = np.full(len(corpus), -1)
            owner[votes.texts] = np.arange(len(votes.texts))
            owners = owner.repeat(corpus.lengths)[self._plan.order]
            self._voted_steps = np.flatnonzero(owners >= 0)
            self._voted_rows = owners[self._voted_steps] * self._topic_count
            self._redraw_votes(np.zeros_like(votes.counts()))

    def _redraw_votes(self, counts: Ints) -> None:
        cells = self._voted_rows + self._topics[self._voted_steps]
        words = np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        self.votes.redraw(self._alpha + counts + words, self._rng)
        self._held[2][:] = self.votes.topics[self._held_order]

    def advance(self, turn: int, helpers: Executor) -> None:
        """Turns 0 to `rounds - 1` make a sweep. Each is short, so that a job can stop between."""
        threads = len(self._benches)
        calls = [
            (bench, tiles, self._plan[1:5], self._held, self._topics, self._priors)
            for bench, tiles in zip(self._benches, self._ranges[turn * threads :], strict=False)
        ]
        others = [helpers.submit(kernel.sweep, *call) for call in calls[1:]]
        kernel.sweep(*calls[0])
        if turn == 0 and len(self.links.texts):
            bench = self._benches[0]
            self.links.sweep(bench.word_counts, bench.totals, np.array(self._priors), self._rng)
        for other in others:
            other.result()
        if others:
            kernel.pool(self._agreed[0], tuple(bench.word_counts for bench in self._benches))
            kernel.pool(self._agreed[1], tuple(bench.totals for bench in self._benches))
        if len(self._topics) * threads >= _EXACT_IN_FLOAT32:
            self._require_exact_counts()
        if turn == self.rounds - 1 and len(self.votes.texts):
            self._redraw_votes(self.votes.counts())

    def _require_exact_counts(self) -> None:
        if self._benches[0].totals.max() * len(self._benches) >= _EXACT_IN_FLOAT32:
            raise TopicloomError(
                "One topic holds more words than the sampler can count exactly. "
                "Ask for more topics or fewer threads."
            )

    @property
    def assignments(self) -> Ints:
        """The topic of each token, in the corpus's order."""
        linked = self.links.tokens
        result = np.empty(len(linked), np.min_scalar_type(self._topic_count))
        result[np.flatnonzero(~linked)[self._plan.order]] = self._topics
        result[linked] = self.links.topics
        return result

    @property
    def word_counts(self) -> Floats:
        return (
            self._benches[0].word_counts[:-1].reshape(self._vocabulary, -1)[:, : self._topic_count]
        )
