import io
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from planted import THEMES, planted_labels, planted_pies, read_csv, topic_of, write_csv
from topicloom import Project, TopicloomError
from topicloom.crowd.operations import pair_votes
from topicloom.store import schema


@pytest.fixture
def crowd(project):
    project.fit("clda", topics=4, iterations=200)
    return project.crowd


def test_a_round_freezes_its_topics_and_scores_the_model(project, crowd):
    names = [topic.name for topic in project.run.topics]
    made = crowd.new_round(count=6)
    items = crowd.next_items(made, annotator="a")
    for item in items:
        own = project.run.column_of(topic_of(project, item.key))
        wrong = item is items[3]
        crowd.judge(made, item, {names[(own + wrong) % 4]: 5}, "a")
    project.fit("clda", topics=2, iterations=50)
    found = crowd.review("round 1")
    assert [each.name for each in found.round.categories] == names
    assert found.order[0] == 3
    assert "main topic right for 5" in found.summary
    assert (crowd.next_items(made, annotator="a"), len(crowd.next_items(made, 2, "b"))) == ([], 2)


def test_many_topics_offer_a_few_in_an_order_that_gives_no_hint(project, tmp_path):
    run = project.fit("clda", topics=12, iterations=100)
    made, places = project.crowd.new_round(count=40), set()
    for item in project.crowd.next_items(made):
        topics = [each.topic for each in item.choices]
        assert (topics[:4], topics[4]) == (sorted(topics[:4]), 0)
        places.add(topics.index(topic_of(project, item.key)))
        project.crowd.judge(made, item, [1, 2, 3, 4, 10], "a")
    assert len(places) > 2
    before = project.crowd.consensus(made).shares
    assert before.shape == (40, len(run.topics) + 1)
    project.export("judgments", tmp_path / "out.csv")
    assert project.import_file(tmp_path / "out.csv", kind="proportions", round=made.name).added == 0
    rows = [row | {"annotator": "b"} for row in read_csv(tmp_path / "out.csv")]
    project.import_file(write_csv(tmp_path / "b.csv", rows), kind="proportions", round=made.name)
    assert project.crowd.consensus(made).shares == pytest.approx(before, abs=1e-4)


@pytest.mark.parametrize("answer", [[0, 0], [1], [1, -1], [1, float("nan")], {"z": 1}, "a"])
def test_a_bad_pie_is_refused(crowd, answer):
    made = crowd.new_round(categories=["a", "b"], ids=["t1"])
    with pytest.raises(TopicloomError):
        crowd.judge(made, "t1", answer)


def test_every_edit_is_undone(project, crowd, tmp_path):
    def state():
        found = [crowd.consensus(each) for each in crowd.rounds()]
        waiting = [crowd.next_items(each, annotator="a") for each in crowd.rounds()]
        return crowd.rounds(), waiting, [(c.shares.tolist(), c.annotators) for c in found]

    file = write_csv(tmp_path / "pies.csv", planted_pies(items=5)[0])
    edits = [
        lambda: crowd.new_round("r", list("abcd"), ids=["t1", "t9"]),
        lambda: crowd.judge("r", "t1", [1, 0, 0, 0], "a"),
        lambda: crowd.judge("r", "t1", [1, 1, 0, 0], "a"),
        lambda: crowd.judge("r", "t9", None, "a"),
        lambda: project.import_file(file, kind="proportions", round="r"),
        lambda: crowd.leave_out("A"),
        lambda: crowd.settle("r", "t2", {"d": 1}),
        lambda: crowd.remove_judgment("r", "t1", "a"),
        lambda: crowd.rename_round("r", "o'k"),
        lambda: crowd.delete_round("o'k"),
    ]
    states = []
    for edit in edits:
        states.append(state())
        edit()
        assert state() != states[-1]
    for earlier in reversed(states):
        project.undo()
        assert state() == earlier


def test_known_items_come_early_and_anchor(project, tmp_path):
    rows, truth = planted_labels([0.9, 0.9, 0], items=60)
    project.import_file(write_csv(tmp_path / "l.csv", rows), kind="labels")
    known = [{"item": f"i{n}", "label": truth[n]} for n in range(54, 60)]
    assert (
        project.import_file(write_csv(tmp_path / "k.csv", known), kind="labels", known=True).added
        == 6
    )
    first = {item.key for item in project.crowd.next_items("l", 16, "new")}
    assert len(first & {row["item"] for row in known}) == 2
    good, _, guesser = project.crowd.consensus().annotators
    assert (good.known_asked, good.flagged, guesser.flagged) == (6, False, True)
    assert good.known_right > guesser.known_right


def test_pictures_lose_their_metadata_and_go_with_their_round(empty, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "secretname"
    Image.new("RGB", (3200, 1600), "red").save(folder / "a.jpg", exif=exif)
    made = empty.crowd.new_round(categories=["sky", "land"], pictures=folder)
    data = empty.crowd.picture(empty.crowd.next_items(made)[0])
    assert Image.open(io.BytesIO(data)).size == (800, 1600)
    assert b"secretname" not in data
    (folder / "b.png").write_text("no picture")
    with pytest.raises(TopicloomError, match=r"b\.png cannot be read"):
        empty.crowd.new_round(categories=["sky", "land"], pictures=folder)
    empty.undo()
    empty.close()
    assert data[:200] not in empty.path.read_bytes()


def test_pair_votes_follow_reliability(project):
    pairs, rng = [(f"t{n}", f"t{n + 4 + n % 2}") for n in range(1, 41)], np.random.default_rng(0)
    project.label_pair("t60", "t61", same_votes=3, annotator="ana")
    for n, (a, b) in enumerate(pairs, 1):
        project.label_pair(a, b, same=n % 2 == 0, annotator="ana")
    alone = pair_votes.votes(project._store).tolist()
    assert (alone[0][2:], {tuple(row[2:]) for row in alone[1:]}) == ([3, 2], {(5, 0), (0, 5)})
    for n, (a, b) in enumerate(pairs, 1):
        project.label_pair(a, b, same=n % 2 == 0, annotator="bo")
        project.label_pair(a, b, same=bool(rng.integers(2)), annotator="careless")
    project.label_pair("t70", "t71", same=True, annotator="careless")
    assert pair_votes.votes(project._store).tolist() == alone
    project.crowd.leave_out("ana", "bo")
    assert pair_votes.votes(project._store).tolist()[-1] == [70, 71, 5, 0]
    assert len(project.answers()) == 122


def test_known_pairs_are_mixed_in_and_overrule(project):
    project.label_pair("t1", "t5", same=False, annotator="ana")
    project.crowd.settle("pairs", "t1 | t5", "same")
    assert pair_votes.votes(project._store).tolist() == [[1, 5, 5, 0]]
    for name, times in (("ana", 0), ("bo", 1)):
        asked = project.next_pairs(8, annotator=name)
        assert [(p.a.id, p.b.id) for p in asked].count(("t1", "t5")) == times


def test_pies_steer_the_guided_model(project):
    run = project.fit("guided", topics=4)
    made = project.crowd.new_round(ids=["t1"])
    own, other = (run.topic(topic_of(project, id)) for id in ("t1", "t2"))
    project.crowd.judge(made, "t1", {own.name: 30, other.name: 70}, "a")
    assert project.needs_refit
    for run in (project.refit(), project.fit("guided", topics=4, seed=5)):
        assert run.proportions[0, run.columns[1]] == pytest.approx(0.65, abs=0.05)
    project.crowd.leave_out("a")
    project.refit()
    assert topic_of(project, "t1") == topic_of(project, "t5")


def sensible_choice(task, item):
    def themes(text):
        return {
            name
            for name, words in THEMES.items()
            if set(words.split()) & set(text.replace(",", "").split())
        }

    options = [themes(each.name) for each in item.choices]
    if task == "words":
        return min(range(6), key=lambda at: options.count(options[at]))
    overlap = [
        len(set(each.name.split()) & set(item.text.replace(",", "").split()))
        for each in item.choices
    ]
    return int(np.argmax(overlap))


@pytest.mark.parametrize("task", ["words", "themes"])
def test_a_study_tells_good_topics_from_bad_and_drops_the_careless(project, crowd, task, tmp_path):
    project.fit("lda", topics=4, iterations=1, alpha=100)
    made = crowd.new_study(task, runs=[each.number for each in project.runs()], shown="words")
    for item in crowd.next_items(made):
        choice = sensible_choice(task, item)
        crowd.judge(made, item, choice, "ana")
        crowd.judge(made, item, (choice + 1) % 3, "careless")
    found = crowd.findings(made)
    good, bad = found.scores
    assert found.failed == ["careless"]
    assert good.accuracy.value > max(0.85, bad.accuracy.value)
    project.export("study", tmp_path / "study.csv")
    assert float(read_csv(tmp_path / "study.csv")[0]["accuracy"]) == pytest.approx(
        good.accuracy.value, abs=1e-4
    )


def test_topic_intrusion_and_sentences_from_the_map(library):
    library.fit("lda", topics=5, iterations=100)
    library.fit("som", topics=9)
    for item in library.crowd.next_items(library.crowd.new_study("topics", count=5)):
        assert len({each.name for each in item.choices}) == 4
    made = library.crowd.new_study("themes", ["map"], "sentences", count=6)
    leaks = [
        any(
            line.rstrip("…") in each.name
            for line in item.text.splitlines()
            for each in item.choices
        )
        for item in library.crowd.next_items(made)
    ]
    assert leaks.count(False) == 6


def test_a_file_of_the_first_format_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as db:
        db.executescript(f"""{schema.MIGRATIONS[0]}
            PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 1;
            INSERT INTO imports (kind, source, source_digest, columns, text_column, visible)
                VALUES ('texts', 'a.csv', '', '["text"]', 'text', 1);
            INSERT INTO texts VALUES (1, 1, 'x', 0, 'one', '{{}}'), (2, 1, 'y', 1, 'two', '{{}}');
            INSERT INTO answers VALUES (1, 1, 2, 'a', 5, 0, '2027-01-01T00:00:00Z');
        """)
    with Project(tmp_path / "old") as project:
        assert project.crowd.consensus("pairs").labels == ["Same"]
        assert project.crowd.new_round(categories=["a", "b"]).items == 2
