from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln

from topicloom.text.corpus import Corpus
from topicloom.topics.fitting import Evidence
from topicloom.topics.sampler import schedule
from topicloom.topics.sampler.chain import Chain
from topicloom.topics.settings import LinkSettings, SamplerSettings

SETTINGS = SamplerSettings(alpha=0.4, beta=0.3)


def corpus_of(texts):
    words = [str(word) for word in range(max(map(max, filter(None, texts))) + 1)]
    starts = np.cumsum([0, *map(len, texts)])
    return Corpus(starts, np.array([w for text in texts for w in text], np.int32), words, words, [])


def exact_posterior(corpus, topics, votes):
    """Each assignment's probability, summed over every way to give the votes their topics."""
    agreeing = [(k, k) for k in range(topics)]
    clashing = [(j, k) for j, k in product(range(topics), repeat=2) if j != k]
    cast = [(a, b, agreeing) for a, b, same, _ in votes for _ in range(same)]
    cast += [(a, b, clashing) for a, b, _, different in votes for _ in range(different)]
    owners, found = np.arange(len(corpus)).repeat(corpus.lengths), Counter()
    for state in product(range(topics), repeat=len(corpus.tokens)):
        words = np.full((len(corpus.stems), topics), SETTINGS.beta)
        np.add.at(words, (corpus.tokens, state), 1)
        of_words = gammaln(words).sum() - gammaln(words.sum(axis=0)).sum()
        for chosen in product(*(ways for *_, ways in cast)):
            texts = np.full((len(corpus), topics), SETTINGS.alpha)
            np.add.at(texts, (owners, state), 1)
            for (a, b, _), ends in zip(cast, chosen, strict=True):
                texts[[a, b], ends] += 1
            found[state] += np.exp(of_words + gammaln(texts).sum())
    return {state: weight / found.total() for state, weight in found.items()}


def distance_to(exact, corpus, topics, votes, sweeps):
    evidence = Evidence(np.array(votes, np.int64).reshape(-1, 4))
    start = np.zeros(len(corpus.tokens), int)
    chain, seen = (
        Chain(corpus, start, topics, evidence, SETTINGS, np.random.default_rng(0)),
        Counter(),
    )
    for _ in range(sweeps):
        chain.advance(0, None)
        seen[tuple(chain.assignments.tolist())] += 1
    assert set(seen) <= set(exact)
    return sum(abs(seen[state] / sweeps - p) for state, p in exact.items()) / 2


@pytest.mark.parametrize(
    "votes", [[], [(0, 1, 2, 0)], [(0, 1, 0, 2)], [(0, 1, 1, 1), (1, 2, 0, 1)]]
)
def test_the_chain_visits_states_as_often_as_enumeration_says(votes):
    corpus = corpus_of([[0, 1], [2], [1]])
    exact = exact_posterior(corpus, 3, votes)
    assert distance_to(exact, corpus, 3, votes, 30_000) < 0.03
    if votes:
        assert distance_to(exact, corpus, 3, [], 30_000) > 0.06


def test_rtm_visits_states_as_often_as_enumeration_says():
    corpus, eta = corpus_of([[0, 1], [2], [1], [0]]), np.array([3.0, 0.5])
    owners, exact = np.arange(4).repeat(corpus.lengths), Counter()
    for state, chance in exact_posterior(corpus, 2, []).items():
        shares = np.zeros((4, 2))
        np.add.at(shares, (owners, state), 1 / corpus.lengths[owners])
        exact[state] = chance * np.exp(eta @ (shares[0] * shares[1] + shares[0] * shares[3]))
    evidence = Evidence(np.array([[0, 1, 5, 0], [0, 3, 4, 1], [1, 2, 0, 5]]))
    settings, rng = LinkSettings(**vars(SETTINGS)), np.random.default_rng(0)
    chain, seen = Chain(corpus, np.zeros(5, int), 2, evidence, settings, rng), Counter()
    chain.links.weights[:2] = eta
    for _ in range(40_000):
        chain.advance(0, None)
        seen[tuple(chain.assignments.tolist())] += 1
    assert sum(abs(seen[s] / 40_000 - p / exact.total()) for s, p in exact.items()) / 2 < 0.03


def test_it_is_exact_with_more_topics_than_lanes():
    corpus = corpus_of([[0], [0], []])
    assert distance_to(exact_posterior(corpus, 19, []), corpus, 19, [], 150_000) < 0.03


def random_corpus():
    rng = np.random.default_rng(1)
    return corpus_of([rng.integers(40, size=rng.integers(12)).tolist() for _ in range(200)])


def test_no_batch_holds_a_text_or_a_word_twice():
    corpus = random_corpus()
    plan = schedule.plan(corpus.starts, corpus.tokens, len(corpus.stems))
    assert sorted(plan.order) == list(range(len(corpus.tokens)))
    owners = np.arange(len(corpus)).repeat(corpus.lengths)
    for batch in np.split(plan.order, plan.batch_starts[1:-1]):
        assert len(set(owners[batch])) == len(set(corpus.tokens[batch])) == len(batch)


@pytest.mark.parametrize("threads", [1, 3])
def test_counts_stay_those_of_the_assignments(threads):
    corpus, settings = random_corpus(), SamplerSettings(threads=threads)
    start = np.zeros(len(corpus.tokens), int)
    chain = Chain(corpus, start, 20, Evidence(), settings, np.random.default_rng(0))
    with ThreadPoolExecutor(threads) as helpers:
        for _ in range(20):
            chain.advance(0, helpers)
    counts = np.zeros((40, 20))
    np.add.at(counts, (corpus.tokens, chain.assignments), 1)
    assert np.array_equal(chain.word_counts, counts)
    assert len(set(chain.assignments)) > 10
