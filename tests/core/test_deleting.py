import json

import numpy as np
import pytest
from click.testing import CliRunner

from planted import grouped_by_theme, planted_rows, topic_of
from topicloom import Project, TopicloomError
from topicloom.cli import main


def topics_by_id(project):
    table = project.table("texts")
    return dict(zip(table["id"], table["topic"], strict=True))


def judge_t1(project):
    project.label_pair("t1", "t5", same=True)
    project.label_pair("t2", "t6", same=True)
    project.skip_pair("t1", "t2")
    project.crowd.settle_pair("t1", "t9", True)
    round = project.crowd.new_round(categories=["A", "B"], ids=["t1", "t2"])
    for item in ("t1", "t2"):
        project.crowd.judge(round, item, [1, 2])


def test_deleting_says_what_goes_and_undo_brings_it_back(project):
    judge_t1(project)
    project.fit("clda", topics=4, iterations=100)

    def state():
        return project.table("texts"), project.answers(), project.table("judgments")

    before = state()
    assert (project.judgments_on(["t1"]), project.judgments_on("t3")) == (3, 0)
    project.delete_texts(["t1"])
    assert [each.id_a for each in project.answers()] == ["t2"]
    assert project.table("judgments")["item"] == ["t2"]
    assert len(project.refit().proportions) == len(project.find()) == 119
    assert project.undo() == "Delete texts"
    assert state() == before


@pytest.mark.parametrize("model", ["clda", "guided"])
def test_rows_stay_with_their_texts_before_and_after_a_refit(project, model, tmp_path):
    project.fit(model, topics=4)
    before, gone = topics_by_id(project), ["t1", "t2", "t3", "t60"]
    project.delete_texts(gone)
    assert project.needs_refit
    for step in (lambda: None, project.refit):
        step()
        assert topics_by_id(project) == {id: t for id, t in before.items() if id not in gone}
        assert grouped_by_theme(project)
        assert sum(each.size for each in project.run.topics) == 116
        assert np.count_nonzero(project.shares_by("theme").counts) == 4
        assert project.models.compare(against="theme", quick=True)[0].measures["accuracy"] == 1
        assert project.predict([project.text("t5").text]).assignments[0] == before["t5"]
        assert not {c.a.id for c in project.next_checks(100)} & set(gone)
        project.export("report", tmp_path / "report.html")


def test_closing_erases_the_text_and_earlier_runs_still_work(project):
    project.import_data([{"id": "privateid", "text": "84629173550 apple", "theme": "hush"}])
    project.import_data(planted_rows(8, 200))
    project.fit("clda", topics=4, iterations=100)
    before = topics_by_id(project)
    project.delete_texts(["privateid"])
    project.close()
    content = project.path.read_bytes()
    assert not [word for word in (b"84629173550", b"privateid", b"hush") if word in content]
    with Project(project.path) as again:
        again.move_texts(["t1"], before["t2"])
        del before["privateid"]
        assert topics_by_id(again) == before | {"t1": before["t2"]}
        assert len(again.find("apple")) == sum("apple" in each.text for each in again.texts())


def test_the_map_leaves_deleted_texts_out(library):
    library.fit("som", topics=4)
    library.delete_texts([each.id for each in library.texts() if each.cells["theme"] == "fruit"])
    assert "fruit" not in "".join(library.maps.layer("column", "theme").details)
    assert len(library.maps.update().proportions) == 36


def test_an_answer_to_a_deleted_text_is_reported_when_collected(project, tmp_path):
    project.share(tmp_path / "batch", form="label-studio", count=1)
    [task] = json.loads((tmp_path / "batch" / "tasks.json").read_text("utf-8"))
    project.delete_texts([t.id for t in project.texts() if t.text == task["data"]["text_a"]])
    row = task["data"] | {"annotator": "A", "same_votes": 5}
    assert list(project.import_data([row], kind="batch").skipped) == [
        "its text or round has been deleted"
    ]


def test_a_number_is_not_given_out_again(empty):
    empty.import_data(["one apple", "two pears", "three plums"])
    empty.delete_texts(["3"])
    empty.import_data(["four limes"])
    assert [each.id for each in empty.texts()] == ["1", "2", "4"]


@pytest.mark.parametrize(
    ("ids", "cause"), [(["t1", "nope"], "nope"), ([f"t{n}" for n in range(1, 121)], "every text")]
)
def test_a_bad_deletion_changes_nothing(project, ids, cause):
    with pytest.raises(TopicloomError, match=cause):
        project.delete_texts(ids)
    assert len(project.find()) == 120


def test_the_command_asks_and_keeps_a_backup(project):
    judge_t1(project)
    arguments = ["delete", str(project.path), "t1"]
    assert "3 judgments" in CliRunner().invoke(main, arguments, input="n\n").output
    assert len(project.find()) == 120
    name = CliRunner().invoke(main, arguments, input="y\n").output.split("“")[1].split("”")[0]
    assert len(project.find()) == 119
    with Project(project.backups.restore(project.path, name)) as restored:
        assert restored.judgments_on(["t1"]) == 3


@pytest.mark.parametrize("model", ["clda", "guided"])
def test_a_deleted_topic_moves_only_its_texts_and_stays_away(project, model):
    judge_t1(project)
    project.fit(model, topics=4)
    project.move_texts(["t1"], gone := topic_of(project, "t1"))
    before = topics_by_id(project)
    project.delete_topic(gone)
    after = topics_by_id(project)
    assert {id for id in before if before[id] != after[id]} == {
        id for id in before if before[id] == gone
    }
    assert project.judgments_on(["t1"]) == 3
    project.label_pair("t3", "t7", same=True)
    assert [each.id for each in project.refit().topics] == sorted(set(after.values()))
    project.undo()
    project.undo()
    assert topics_by_id(project) == before
