"""The guided model on made-up vectors, where the truth is known."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

from benchmarks.common import accuracy
from topicloom import Job
from topicloom.algebra import unit
from topicloom.topics.fitting import Evidence, Start
from topicloom.topics.guided import model
from topicloom.topics.guided.neighbours import Index
from topicloom.topics.guided.questions import propose
from topicloom.topics.guided.sampler import sweep
from topicloom.topics.guided.space import prepare


def symmetric(rng, size):
    half = np.triu(rng.normal(0, 0.6, (size, size)), 1)
    return (half + half.T).astype(np.float32)


@pytest.mark.parametrize("unevenness", [0, 0.6])
def test_the_sampler_matches_exact_enumeration(unevenness):
    rng, nodes, topics, tightness = np.random.default_rng(0), 5, 2, 1.5
    weights = rng.uniform(0.5, 1.5, nodes).astype(np.float32)
    centres = unit(rng.normal(size=(nodes, 3))) * weights[:, None]
    coupling, field = symmetric(rng, nodes), rng.normal(0, 0.5, (topics, nodes)).astype(np.float32)

    def log_probability(labels):
        members = np.equal.outer(range(topics), labels)
        mass = members @ weights
        return (
            tightness * ((members @ centres) ** 2).sum(axis=1) @ (1 / mass)
            + unevenness * mass @ np.log(mass)
            + coupling[np.equal.outer(labels, labels)].sum() / 2
            + field[members].sum()
        )

    states = [s for s in product(range(topics), repeat=nodes) if len(set(s)) == topics]
    exact = np.exp([log_probability(state) for state in states])
    labels, seen, rounds = np.array(states[0]), dict.fromkeys(states, 0), 30_000
    fixed = weights, centres @ centres.T, coupling, field, *np.float32([tightness, unevenness])
    for draws in rng.random((rounds, 2, nodes), np.float32):
        sweep(labels, *fixed, np.ones(2), draws)
        seen[tuple(labels)] += 1
    assert np.abs(np.array([*seen.values()]) / rounds - exact / exact.sum()).sum() / 2 < 0.03


def test_the_index_finds_nearly_all_true_neighbours():
    rng = np.random.default_rng(0)
    points = unit(rng.normal(size=(60, 24))[np.arange(9000) % 60] + rng.normal(0, 0.5, (9000, 24)))
    found = Index(points, rng, lambda _: None).search(points[:200], 10, 500, lambda _: None)
    exact = np.argsort(-points[:200] @ points.T)[:, :10]
    assert np.mean([np.isin(a, b).mean() for a, b in zip(found, exact, strict=True)]) > 0.95


@pytest.fixture(scope="module")
def blobs():
    """Twelve equally distant blobs: only answers can tell which three make a topic."""
    rng, blob = np.random.default_rng(0), np.arange(1200) % 12
    vectors = unit(np.eye(12, 48)[blob] + rng.normal(0, 0.08, (1200, 48)))
    return prepare(vectors, sparse.csr_array((1200, 0)), 4, 0, Job()), blob


def answered(space, truth, topics, wrong, rounds=30):
    rng, votes, lies, start = np.random.default_rng(0), np.zeros((0, 4), np.int64), [], None
    fits = []
    for _ in range(rounds + 1):
        fits.append(fitted := model.fit(space, topics, Evidence(votes), start, rng, Job()))
        start, asked = Start(fitted.proportions, fitted.state), {(a, b) for a, b, *_ in votes}
        pairs = propose(fitted.state, Evidence(votes), asked, 10, rng)
        # A model with no doubts left proposes nothing, and a project then draws pairs.
        for a, b in [*pairs, *rng.permutation(len(truth)).reshape(-1, 2)][:10]:
            lies.append(rng.random() < wrong)
            same = 5 * ((truth[a] == truth[b]) != lies[-1])
            votes = np.vstack([votes, [a, b, same, 5 - same]])
    return fits[0], fits[-1], np.array(lies)[: len(fits[-1].doubts)]


def test_answers_move_whole_neighbourhoods_and_wrong_ones_are_doubted(blobs):
    space, blob = blobs
    first, last, lies = answered(space, blob // 3, 4, wrong=0.1)
    assert accuracy(blob // 3, first.proportions.argmax(axis=1)) < 0.8
    assert accuracy(blob // 3, last.proportions.argmax(axis=1)) > 0.98
    assert last.unsettled < first.unsettled
    assert (last.doubts[lies] > 0.5).mean() > 0.6
    assert (last.doubts[~lies] > 0.5).mean() < 0.05


def test_answers_correct_the_number_of_topics(blobs):
    space, blob = blobs
    first, last, _ = answered(space, blob // 3, None, wrong=0)
    assert first.proportions.shape[1] == 12
    assert last.proportions.shape[1] <= 6
