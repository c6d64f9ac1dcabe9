import os
import signal
from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln

from planted import planted_rows
from topicloom import Cancelled, Job, Project, TopicloomError
from topicloom.text.corpus import Corpus, prepare
from topicloom.trials import metrics
from topicloom.trials.perplexity import perplexity

SEARCH = {"topics": [2, 4, 8], "alphas": [0.1, 2], "folds": 4, "iterations": 150}


@pytest.mark.parametrize("alpha", [0.01, 0.5])
def test_perplexity_matches_the_sum_over_every_assignment(alpha):
    rng, tokens = np.random.default_rng(0), np.array([0, 3, 3, 1, 2, 0, 1], np.int32)
    shares, exact = rng.dirichlet(np.ones(4), 3).T, 0
    for words in (tokens[:5], tokens[5:]):
        chances = [
            shares[words, list(state)].prod()
            * np.exp((gammaln(np.bincount(state, minlength=3) + alpha) - gammaln(alpha)).sum())
            for state in product(range(3), repeat=len(words))
        ]
        exact += np.log(sum(chances)) + gammaln(3 * alpha) - gammaln(3 * alpha + len(words))
    corpus = Corpus(np.array([0, 5, 5, 7]), tokens, list("abcd"), list("abcd"), [])
    found = perplexity(corpus, shares, alpha, rng, Job(), samples=40_000)
    assert found == pytest.approx(np.exp(-exact / 7), rel=0.004)


def test_coherence_equals_gensims():
    gensim = pytest.importorskip("gensim")
    corpus = prepare([row["text"] for row in planted_rows(200)], {}, Job())
    texts = [
        [corpus.stems[t] for t in each] for each in np.split(corpus.tokens, corpus.starts[1:-1])
    ]
    topics = [list(range(start, start + 10)) for start in (0, 4, 17)]
    theirs = [
        gensim.models.CoherenceModel(
            topics=[[corpus.stems[word] for word in topic] for topic in topics], texts=texts,
            dictionary=gensim.corpora.Dictionary(texts), coherence=name, window_size=99,
            processes=1,
        ).get_coherence()
        for name in ("c_uci", "c_npmi")
    ]  # fmt: skip
    assert metrics.coherence(topics, corpus.counts) == pytest.approx(theirs)


def test_accuracy_and_nmi_on_a_small_case():
    truth, found = np.array([0, 0, 1, 1, -1]), np.array([1, 1, 0, 1, 0])
    assert metrics.accuracy(truth, found) == 0.75
    assert metrics.nmi(truth, found) == pytest.approx(0.3437, abs=1e-4)


def test_measures_tell_a_good_run_from_a_bad_one(project):
    project.fit("lda", topics=4, iterations=2, alpha=50)
    project.fit("guided", topics=4)
    project.fit("lda", topics=4, iterations=200)
    for check in project.next_checks(20):
        project.answer_check(check, check.a.cells["theme"] == check.b.cells["theme"])
    bad, guided, good = (each.measures for each in project.models.compare(against="theme"))
    assert all(good[name] < bad[name] for name in ("perplexity", "squared_error"))
    assert all(good[name] > bad[name] for name in ("pmi", "npmi", "stability", "accuracy", "nmi"))
    assert (guided["perplexity"], guided["accuracy"], good["diversity"]) == (None, 1, 1)
    assert project.models.compare(against="theme", quick=True)[2].measures == good


def test_each_run_keeps_its_own_names_and_moves(project):
    def state():
        return project.run.id, [topic.name for topic in project.run.topics]

    project.fit("clda", topics=4, iterations=100)
    project.rename_topic(1, "Mine")
    first = state()
    project.fit("lda", topics=2, iterations=100)
    project.rename_topic(project.run.topics[0].id, "Other")
    second = state()
    project.models.use(1)
    assert state() == first
    assert project.models.run(2).topics[0].name == "Other"
    project.models.delete(1)
    assert (state(), len(project.runs())) == (second, 1)
    project.undo()
    assert state() == first
    assert project.fit("lda", topics=3, iterations=10).id == project.run.id
    project.models.delete(3)
    project.close()
    with Project(project.path) as project:
        assert state() == first


@pytest.mark.parametrize("model", ["guided", "clda", "rtm"])
def test_a_run_repeats_exactly_after_the_answers_have_changed(project, model):
    project.fit(model, topics=5)
    project.crowd.judge(project.crowd.new_round(ids=["t9"]), "t9", [1, 2, 3, 4, 5])
    for n in range(1, 4):
        project.label_pair(f"t{n}", f"t{n + 3 * n}", same=True)
        project.refit()
    project.remove_answer("t1", "t4")
    project.close()
    with Project(project.path) as project:
        assert project.models.repeat() == 0


def test_splits_merges_and_moves_are_named(project):
    project.fit("clda", topics=4, iterations=200)
    project.merge_topics([1, 2])
    project.move_texts([project.texts(project.find(topic=3)[:1])[0].id], 4)
    forward, back = project.models.difference(1), project.models.difference(3, 1)
    assert [each.kind for each in forward.relations] == ["Merge", "Match", "Match"]
    assert (back.relations[0].kind, len(back.moved)) == ("Split", 1)


def test_a_search_finds_the_planted_number_and_resumes(project):
    frames = []

    def watch(curves):
        frames.append(curves.done)
        if curves.done == 7:
            job.cancel()

    with pytest.raises(Cancelled):
        project.models.search(**SEARCH, job=(job := Job(on_snapshot=watch)))
    stopped = frames[-1]
    frames.clear()
    found = project.models.search(
        **SEARCH, job=Job(on_snapshot=lambda curves: frames.append(curves.done))
    )
    assert frames == list(range(stopped, 25))
    assert found.best == {"topics": 4, "alpha": 0.1}


def test_wrong_answers_hurt_a_simulation_and_none_is_stored(project):
    clean, noisy = (
        project.models.simulate("theme", [("clda", "tag")], 150, error, 2).lines["clda, tag"][150]
        for error in (0, 0.5)
    )
    assert clean.value == 1 > noisy.value
    assert (project.answers(), project.runs()) == ([], [])
    with pytest.raises(TopicloomError, match="strategy"):
        project.models.simulate("theme", [("lda", "informative")])


def test_a_cluster_gives_the_same_results_though_a_worker_dies(project, planted_file, tmp_path):
    from distributed import LocalCluster

    def everything(project, scheduler, watch=None):
        return (
            project.models.search(**SEARCH, job=Job(on_snapshot=watch, scheduler=scheduler)),
            project.fit(topics=4, job=Job(scheduler=scheduler)).proportions.tolist(),
            project.models.simulate(
                "theme", answers=20, error=0.2, repeats=1, job=Job(scheduler=scheduler)
            ),
        )

    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Project(tmp_path / "b") as other,
    ):
        victim, killed = next(iter(cluster.workers.values())).pid, []

        def watch(curves):
            if curves.done == 3:
                killed.append(os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM)))

        other.import_file(planted_file)
        assert everything(other, cluster.scheduler_address, watch) == everything(project, None)
        assert len(killed) == 1
