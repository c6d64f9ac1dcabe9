from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from topicloom import Job, TopicloomError
from topicloom.dialogue import evaluation
from topicloom.dialogue.articles.index import Index, index_words
from topicloom.dialogue.classes import gru, linear
from topicloom.dialogue.turns import Known, Turns, steps, windows


def test_the_filter_agrees_with_enumeration():
    rng = np.random.default_rng(0)
    scores, moves = rng.normal(size=(6, 3)), softmax(rng.normal(size=(4, 3)), axis=1)
    found = linear.filtered(scores, np.array([0, 2, 6]), moves)
    for first, last in [(0, 0), (0, 1), (2, 2), (2, 5)]:
        exact = np.zeros(3)
        for path in product(range(3), repeat=last - first + 1):
            evidence = np.exp(scores[np.arange(first, last + 1), path].sum())
            exact[path[-1]] += moves[(3, *path[:-1]), path].prod() * evidence
        assert found[last] == pytest.approx(exact / exact.sum(), abs=1e-6)


def test_the_networks_gradient_agrees_with_differences():
    rng = np.random.default_rng(0)
    words = sparse.csr_array((rng.random((7, 5)) < 0.5).astype(float))
    inputs = gru.Inputs(rng.normal(size=(7, 4)), words, rng.random((7, 3)))
    flat = rng.normal(0, 0.1, len(gru.Network(inputs, 3).flat))
    network, by_step = gru.Network(inputs, 3, flat), list(steps(np.array([0, 3]), np.array([3, 4])))
    labels = np.array([0, 1, -1, 2, 2, -1, 1])

    def measure():
        return network.gradient(
            inputs, by_step, labels, 1.0 * (labels >= 0), np.random.default_rng(1)
        )

    gradient = gru.Network(inputs, 3, measure()[1])
    for name in ("lexicon", "reading", "recurrent", "output", "bias"):
        part, before = getattr(network, name), measure()[0]
        part += (nudge := 1e-7 * rng.normal(size=part.shape))
        expected = (getattr(gradient, name) * nudge).sum()
        assert measure()[0] - before == pytest.approx(expected, rel=1e-3)


def test_windows_stay_inside_dialogues():
    firsts, lengths = windows(np.array([0, 1, 46, 50]), 20)
    assert list(zip(firsts, lengths, strict=True)) == [(0, 1), (1, 20), (21, 20), (41, 5), (46, 4)]


def test_bm25_and_title_shares_by_hand():
    words = index_words(["Red fox", "Wolf"], ["fox den", "pack"], ["en"], Job())
    vectors = np.eye(2, dtype=np.float32)
    matches = Index(vectors, words, ["en"]).matches(["the foxes"], vectors[:1])
    bm25 = np.log(2) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 4 / 3))
    assert matches.words.toarray()[0] == pytest.approx([bm25, 0], abs=1e-3)
    assert matches.titles.toarray()[0] == pytest.approx([0.5, 0])


def test_scores_reproduce_the_worked_example_of_augustin_2020():
    truth = np.array([0] + [1] * 8 + [3] * 2 + [4] * 4 + [-1])
    predicted = np.array([0] + [1] * 7 + [3] * 3 + [2] * 4 + [0])
    assert evaluation.scores(truth, predicted) == pytest.approx((0.67, 0.53, 0.57, 0.55), abs=0.006)


def test_dialogues_are_held_out_whole_and_with_labels():
    turns = Turns(list(map(str, range(100))), np.arange(101) * 3, [""] * 300, ["x"] * 300)
    classes, none = np.where(turns.owners < 5, 0, -1), np.full(300, -1)
    known = Known(["a"], classes, 1.0 * (classes >= 0), none, none)
    testing, validating = evaluation.hold_out(turns, known, 0)
    assert (testing.sum(), validating.sum(), (testing & validating).sum()) == (60, 60, 0)
    assert set(np.bincount(turns.owners, testing)) == {0, 3}
    assert (classes[testing] >= 0).sum() == 3


def test_glove_files(tmp_path):
    read_glove = pytest.importorskip("topicloom.dialogue.thesis.material").read_glove
    (path := tmp_path / "glove.txt").write_text("3 2\nat name@x 9 9\nmoon -1 0.5\nat 1 2\n")
    assert read_glove(path, {"at": 0, "sun": 1, "moon": 2}, Job()).tolist() == [
        [1, 2],
        [0, 0],
        [-1, 0.5],
    ]
    path.write_text("at 1 2\nmoon 1\n")
    with pytest.raises(TopicloomError, match="equally many numbers"):
        read_glove(path, {"at": 0, "moon": 1}, Job())
