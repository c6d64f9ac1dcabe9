"""What must hold for every topic model."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from planted import grouped_by_theme, planted_rows, read_csv, topic_of, write_csv
from topicloom import Cancelled, Job, Project, TopicloomError
from topicloom.text.encoders.catalogue import EncoderUnavailable
from topicloom.topics.operations import encoding
from topicloom.topics.settings import MODELS

every_model = pytest.mark.parametrize("model", list(MODELS))


def add(project, *texts):
    rows = [{"id": f"x{n}", "text": text, "theme": "none"} for n, text in enumerate(texts)]
    project.import_file(write_csv(project.path.with_name("more.csv"), rows))


@every_model
def test_planted_topics_are_found(project, model):
    run = project.fit(model, topics=4)
    assert grouped_by_theme(project)
    assert np.allclose(run.proportions.sum(axis=1), 1, atol=1e-5)
    for topic in run.topics:
        assert topic.size == 30
        assert set(project.texts(topic.typical[:1])[0].text.split()) <= set(topic.words)


@every_model
def test_a_number_of_topics_is_picked(project, model):
    assert 3 <= len(project.fit(model).topics) <= 8


@pytest.mark.parametrize(
    ("model", "settings"), [("clda", {}), ("clda", {"threads": 2}), ("guided", {})]
)
def test_a_new_process_goes_on_to_the_same_result(project, tmp_path, model, settings):
    add(project, "apple rocket", "piano rain comet", "lemon storm drum moon")
    project.fit(model, topics=5, seed=3, **settings)
    project.label_pair("x0", "x1", same=True)
    copy = shutil.copy(project.path, tmp_path / "copy.topicloom")
    script = f"""if True:
        import sys, numpy, topicloom
        with topicloom.Project(sys.argv[1]) as project:
            runs = [project.fit({model!r}, topics=5, seed=s, **{settings!r}) for s in (3, 4)]
            numpy.save(sys.argv[2], [run.proportions for run in runs])"""
    subprocess.run([sys.executable, "-c", script, copy, tmp_path / "runs.npy"], check=True)
    here = [project.fit(model, topics=5, seed=seed, **settings).proportions for seed in (3, 4)]
    assert np.array_equal(here, np.load(tmp_path / "runs.npy"))
    assert not np.array_equal(*here)


@pytest.mark.parametrize("model", ["clda", "guided"])
@pytest.mark.parametrize("partner", ["t1", "t2"])
def test_answers_decide_where_an_ambiguous_text_goes(project, model, partner):
    add(project, "apple rocket")
    before = project.fit(model, topics=4)
    for step in (0, 4, 8):
        project.label_pair("x0", f"t{int(partner[1:]) + step}", same=True)
    after = project.fit(model, topics=4)
    assert topic_of(project, "x0") == topic_of(project, partner)
    assert np.array_equal(after.assignments[:-1], before.assignments[:-1])
    assert [step.answers for step in after.steps] == [0, 3]
    assert [topic.name for topic in after.topics] == [topic.name for topic in before.topics]


def test_lda_takes_no_notice_of_answers(project):
    run = project.fit("lda", topics=4)
    project.label_pair("t1", "t2", same=True)
    assert not project.needs_refit
    assert project.fit("lda", topics=4).id == run.id


@every_model
def test_identical_texts_agree_and_empty_ones_get_no_topic(project, model):
    add(project, "apple rocket", "???", "apple rocket ", "", "2024")
    project.label_pair("x2", "t1", same=True)
    project.label_pair("x1", "t1", same=True)
    run = project.fit(model, topics=4)
    assert len(run.proportions) == 125
    assert np.array_equal(run.proportions[120], run.proportions[122])
    assert np.flatnonzero(run.assignments == 0).tolist() == [121, 123, 124]
    assert [text.id for text in project.texts(project.find(topic=0))] == ["x1", "x3", "x4"]


@every_model
def test_predictions_agree_with_the_run_and_place_new_texts(project, model):
    run, known = project.fit(model, topics=4), [text.text for text in project.texts()]
    assert np.array_equal(project.predict(known).proportions, run.proportions)
    unseen = project.predict([f"{text}." for text in known] + ["!!!"])
    assert unseen.assignments.tolist() == [*run.assignments, 0]
    assert np.abs(unseen.proportions[:-1] - run.proportions).max() < 0.15


@every_model
def test_added_texts_join_the_topics_that_exist(project, tmp_path, model):
    before = project.fit(model, topics=4)
    project.import_file(write_csv(tmp_path / "new.csv", planted_rows(40, first_id=500)))
    assert "40 newer texts" in project.export("texts", tmp_path / "out.csv").note
    after = project.refit()
    assert grouped_by_theme(project)
    assert np.array_equal(after.assignments[:120], before.assignments)


@every_model
def test_five_texts_work_and_too_many_topics_are_refused(empty, model):
    add(empty, "red apple", "green apple", "fast rocket", "slow rocket", "loud drum")
    assert empty.fit(model).assignments.min() > 0
    assert len(empty.fit(model, topics=5).topics) == 5
    with pytest.raises(TopicloomError, match=r"6 topics in 5 different texts.*5 or fewer"):
        empty.fit(model, topics=6)


def test_texts_of_stop_words_are_refused_until_the_words_count(empty):
    add(empty, "it is the", "and so on", "this and that")
    with pytest.raises(TopicloomError, match="stop-word list"):
        empty.fit("clda")
    empty.edit_stop_words(remove=["The", "and"])
    assert {word for t in empty.fit("clda").topics for word in t.words} == {"the", "and"}


def test_an_added_stop_word_leaves_the_topics(project):
    project.fit("clda", topics=4)
    project.edit_stop_words(add=["Apples"])
    assert "apples" in project.stop_words()
    assert not any("apple" in topic.words for topic in project.refit().topics)


@pytest.mark.parametrize(
    "settings", [{"topics": 1}, {"topics": 2.5}, {"alpha": float("nan")}, {"seed": -1}, {"k": 3}]
)
def test_bad_settings_are_named(project, settings):
    with pytest.raises(TopicloomError, match=f"“{next(iter(settings))}”"):
        project.fit("clda", **settings)


@pytest.mark.parametrize("stage", ["Reading words", "Finding topics", "Storing topics"])
def test_a_cancelled_fit_changes_nothing(project, stage):
    job = Job(lambda progress: progress.stage == stage and job.cancel())
    with pytest.raises(Cancelled):
        project.fit("clda", topics=4, job=job)
    assert project.run is None
    assert project.undo_label == "Import texts"


def test_watching_a_fit_does_not_change_it(project):
    sketches = []
    watched = project.fit("lda", topics=6, job=Job(on_snapshot=sketches.append))
    project.undo()
    assert np.array_equal(project.fit("lda", topics=6).proportions, watched.proportions)
    assert len(sketches[0]) == 6


def test_refits_replace_each_other_in_the_file(project):
    sizes = []
    for pair in project.next_pairs(12):
        project.label_pair(pair.a.id, pair.b.id, same=False)
        project.fit("clda", topics=4, iterations=20)
        sizes.append(project.path.stat().st_size)
    assert sizes[-1] <= sizes[4] + 8192


def test_a_project_that_holds_its_vectors_needs_no_encoder(project, monkeypatch):
    project.fit("guided", topics=4)
    monkeypatch.setattr(encoding, "load", lambda *_: pytest.fail("the encoder was loaded"))
    with Project(project.path) as reopened:
        assert len(reopened.fit("guided", topics=3).topics) == 3


def test_a_missing_encoder_is_reported_and_nothing_replaces_it(project, tmp_path):
    with pytest.raises(EncoderUnavailable, match="clda"):
        project.fit("guided", encoder=str(tmp_path))
    assert project.run is None


@pytest.mark.parametrize(("model", "least"), [("lda", 0.62), ("guided", 0.8)])
def test_public_tweets_get_their_topics(empty, public_data, model, least):
    from benchmarks.common import accuracy

    file = public_data / "short-texts" / "tweets.csv"
    labels = [row["label"] for row in read_csv(file)]
    empty.import_file(file)
    assert accuracy(labels, empty.fit(model, topics=len(set(labels))).assignments) > least


def test_a_text_unlike_any_other_gets_little_confidence(project):
    project.fit("guided", topics=4)
    found = project.predict(["ripe pear and plum", "the tax court's appeal", None, float("nan")])
    assert found.confidence[0] > 0.5 > found.confidence[1]
    assert found.assignments[2:].tolist() == [0, 0]
