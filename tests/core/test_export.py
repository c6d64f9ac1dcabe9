import json

import pytest

from planted import planted_rows, read_csv, write_csv
from topicloom import Project, TopicloomError


def test_texts_keep_their_columns_and_order_before_ours(empty, tmp_path):
    rows = [row | {"Topic": "mine"} for row in planted_rows()]
    rows[5]["text"] = "the"
    empty.import_file(write_csv(tmp_path / "in.csv", rows))
    run = empty.fit("clda", topics=2)
    empty.export("texts", tmp_path / "out.csv")
    found = read_csv(tmp_path / "out.csv")
    ours = ["topicloom_topic", "topic_name", "confidence", "share_1", "share_2"]
    assert list(found[0]) == [*rows[0], *ours]
    assert [{name: row[name] for name in rows[0]} for row in found] == rows
    assert [int(row["topicloom_topic"] or 0) for row in found] == run.assignments.tolist()
    assert float(found[0]["share_2"]) == pytest.approx(run.proportions[0, 1], abs=1e-4)
    assert found[5]["topic_name"] == "(set aside)"


def test_topics_as_json_lines(project, tmp_path):
    project.fit("clda", topics=4)
    project.rename_topic(2, "Mine")
    project.export("topics", tmp_path / "out.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [(row["topic"], row["texts"]) for row in rows] == [(n, 30) for n in (1, 2, 3, 4)]
    assert rows[1]["topic_name"] == "Mine"


def test_formulas_stay_text_and_come_back_whole(empty, tmp_path):
    texts = ["=SUM(A1) apple", "@pear plum", "'=kept rocket", "+moon comet"]
    rows = [{"id": f"-{n}", "text": text} for n, text in enumerate(texts)]
    empty.import_file(write_csv(tmp_path / "in.csv", rows))
    empty.fit("clda", topics=2)
    empty.export("texts", tmp_path / "out.csv")
    found = read_csv(tmp_path / "out.csv")
    assert [(row["id"], row["text"]) for row in found] == [(r["id"], "'" + r["text"]) for r in rows]
    with Project(tmp_path / "second") as second:
        second.import_file(tmp_path / "out.csv")
        assert [text.text for text in second.texts()] == texts


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_answers_go_out_and_come_back(project, planted_file, tmp_path, suffix):
    project.label_pair("t1", "t5", same=True, annotator="a")
    project.label_pair("t2", "t1", same_votes=2, annotator="b")
    project.skip_pair("t3", "t4")
    file = tmp_path / f"pairs.{suffix}"
    assert project.export("pairs", file).rows == 2
    with Project(tmp_path / "second") as second:
        second.import_file(planted_file)
        assert [second.import_file(file, kind="pairs").added for _ in range(2)] == [2, 0]
        found = [(a.id_a, a.id_b, a.annotator, a.same_votes) for a in second.answers()]
    assert found == [("t1", "t5", "a", 5), ("t2", "t1", "b", 2)]


def test_an_export_never_replaces_its_source_or_the_project(project, planted_file, tmp_path):
    before = planted_file.read_bytes()
    (tmp_path / "link.csv").symlink_to(project.path)
    for target in (planted_file, project.path, tmp_path / "link.csv"):
        with pytest.raises(TopicloomError, match="another name"):
            project.export("texts", target)
    assert planted_file.read_bytes() == before
