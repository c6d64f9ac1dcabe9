"""Any topic model on plain arrays, away from a project, so that it can run on any worker."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from scipy import sparse

from topicloom.arrays import Array, Bools, Ints
from topicloom.jobs import Job
from topicloom.records import VOTES
from topicloom.text.corpus import Corpus
from topicloom.text.keywords import keywords
from topicloom.topics import lda, selection
from topicloom.topics.fitting import Evidence, Fitted, Start
from topicloom.topics.guided import model, space
from topicloom.topics.guided.questions import propose
from topicloom.topics.settings import SamplerSettings, Settings
from topicloom.trials.metrics import TOP_WORDS
from topicloom.trials.perplexity import perplexity


@dataclass(frozen=True)
class Ground:
    """Distinct texts that have words."""

    corpus: Corpus
    embeddings: Array | None
    labels: Ints  # -1 for none.
    evidence: Evidence
    tags: list[Ints]  # Groups of texts that share one.

    def part(self, rows: Ints) -> Ground:
        places = np.full(len(self.corpus), -1)
        places[rows] = np.arange(len(rows))
        votes = np.hstack([places[self.evidence.votes[:, :2]], self.evidence.votes[:, 2:]])
        return Ground(
            self.corpus.part(rows),
            None if self.embeddings is None else self.embeddings[rows],
            self.labels[rows],
            Evidence(votes[votes.min(axis=1) >= 0]),
            [own for group in self.tags if len(own := places[group][places[group] >= 0]) > 1],
        )


class Learner:
    def __init__(self, ground: Ground, settings: Settings, seed: int, job: Job) -> None:
        self.ground, self.settings, self._job = ground, settings, job
        self.rng, self.votes = np.random.default_rng(seed), Evidence().votes
        self._fitted: Fitted | None = None
        self._space = None
        if not isinstance(settings, SamplerSettings):
            assert ground.embeddings is not None
            self._space = space.prepare(
                ground.embeddings, ground.corpus.counts, settings.topics, seed, job
            )

    def learn(self, votes: Ints, afresh: bool = False) -> Fitted:
        """From these votes, as well as those that it has heard since it last started afresh."""
        last = None if afresh else self._fitted
        self.votes = np.vstack([self.votes[: None if last else 0], votes])
        given = (
            Evidence(self.votes),
            Start(last.proportions, last.state) if last else None,
            self.rng,
            self._job,
        )
        if self._space:
            self._fitted = model.fit(self._space, self.settings.topics, *given)
        else:
            assert isinstance(self.settings, SamplerSettings)
            self._fitted = lda.fit(
                self.ground.corpus, self.settings.topics or 2, self.settings, *given, id
            )
        return self._fitted

    @property
    def fitted(self) -> Fitted:
        assert self._fitted
        return self._fitted

    @property
    def columns(self) -> Ints:
        return np.asarray(self.fitted.proportions.argmax(axis=1))

    def top_words(self) -> list[list[int]]:
        shares = self.fitted.proportions
        parts = shares.max(axis=1), (self.columns, np.arange(len(shares)))
        members = sparse.csr_array(parts, shares.shape[::-1])
        return list(map(list, keywords(members, self.ground.corpus.counts, TOP_WORDS)))

    def perplexity(self, unseen: Corpus) -> float | None:
        if not isinstance(self.settings, SamplerSettings):
            return None
        shares = lda.word_shares(self.fitted.state["word_counts"], self.settings)
        return perplexity(unseen, shares, self.settings.alpha, self.rng, self._job)

    def questions(self, strategy: str, count: int) -> Ints:
        """Pairs that it has not heard of, among the texts that have labels."""
        asked, labels = {(a, b) for a, b in self.votes[:, :2].tolist()}, self.ground.labels
        draws, found = 4 * count + 50, list[tuple[int, int]]()
        anyone = selection.within([np.flatnonzero(labels >= 0)], draws, self.rng)
        for a, b in chain(
            islice(self._proposed(strategy, asked, count, draws), 100 * draws), anyone
        ):
            if (
                a != b
                and min(labels[a], labels[b]) >= 0
                and (key := (min(a, b), max(a, b))) not in asked
            ):
                asked.add(key)
                found.append(key)
                if len(found) == count:
                    break
        return np.array(found, np.int64).reshape(-1, 2)

    def _proposed(
        self, strategy: str, asked: set[tuple[int, int]], count: int, draws: int
    ) -> Iterator[tuple[int, int]]:
        if strategy == "informative":
            yield from propose(self.fitted.state, Evidence(self.votes), set(asked), count, self.rng)
        elif strategy == "tag":
            yield from selection.within(self.ground.tags, draws, self.rng)
        elif strategy == "variance":
            alpha, shares = getattr(self.settings, "alpha", 0), self.fitted.proportions
            weights = selection.variances(shares, self.ground.corpus.lengths, alpha, self.votes)
            yield from selection.weighted(weights, draws, self.rng)


def answered(pairs: Ints, labels: Ints, wrong: Bools | bool = False) -> Ints:
    """Votes as the labels would cast them."""
    same = (labels[pairs[:, 0]] == labels[pairs[:, 1]]) != wrong
    return np.column_stack([pairs, VOTES * same, VOTES * ~same])
