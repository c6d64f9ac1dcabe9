from importlib.util import find_spec
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from planted import planted_articles, planted_dialogues, read_csv, write_csv
from topicloom import Cancelled, Job, Project, TopicloomError
from topicloom.cli import main

WORDS = {"encoder": "words"}
needs_torch = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("gensim")), reason="needs PyTorch and gensim"
)
TRACKERS = [
    pytest.param((0, {"encoder": "english"}), id="pretrained"),
    pytest.param((0, {}), id="linear"),
    pytest.param((12, {}), id="recurrent"),
    *(
        pytest.param((12, {"network": name, "epochs": 40}), id=name, marks=needs_torch)
        for name in ("CNN", "LSTM", "LRCN")
    ),
]
NEW = planted_dialogues(4, 50)


def tracked(project, rows, folder):
    project.dialogues.track(write_csv(folder / "in.csv", rows), folder / "out.csv")
    return read_csv(folder / "out.csv")


def right(rows, kind):
    return np.mean([row[kind] == row[f"predicted_{kind}"] for row in rows])


def names(rows):
    return [(row["predicted_class"], row["predicted_article"], row["article_fits"]) for row in rows]


def confidences(rows):
    return np.array([[row["class_confidence"], row["article_confidence"]] for row in rows], float)


@pytest.fixture(scope="module", params=TRACKERS)
def trained(request, tmp_path_factory):
    """Each kind of tracker, read back from its file."""
    folder, (more, settings) = tmp_path_factory.mktemp("trained"), request.param
    with Project(folder / "p.topicloom") as project:
        project.import_file(
            write_csv(folder / "t.csv", planted_dialogues(12 + more)), kind="dialogues"
        )
        project.import_file(write_csv(folder / "a.csv", planted_articles()), kind="articles")
        project.fit("tracker", **WORDS | settings)
    with Project(project.path) as project:
        yield project


def test_it_finds_the_planted_classes_and_articles(trained, tmp_path):
    rows, network = tracked(trained, NEW, tmp_path), trained.dialogues.current.settings["network"]
    telling = [row for row in rows if row["text"] != "yes, go on"]
    if network == "default":
        assert (right(rows, "class"), right(rows, "article")) == (1, 1)
    else:
        assert right(telling, "class") > 0.7
        assert right(telling, "article") > 0.5


def test_a_later_turn_never_changes_an_earlier_prediction(trained, tmp_path):
    whole = tracked(trained, NEW, tmp_path)
    for cut in (1, 4, 7):
        rewritten = [
            r if r["turn"] < cut else r | {"text": "court jury", "speaker": "C"} for r in NEW
        ]
        for rows in (rewritten, [row for row in NEW if row["turn"] < cut]):
            pair = whole, tracked(trained, rows, tmp_path)
            before, after = ([row for row in each if int(row["turn"]) < cut] for each in pair)
            assert names(before) == names(after)
            assert confidences(before) == pytest.approx(confidences(after), abs=2e-4)
        assert names(tracked(trained, rewritten, tmp_path)) != names(whole)


def test_live_file_and_stored_predictions_agree(trained, tmp_path):
    rows = [row | {"text": row["text"] * (row["turn"] not in (0, 4))} for row in NEW[:12]]
    live, fed = trained.dialogues.live(), []
    for row in rows:
        live.peek("pawn rook", "Z")
        fed.append(live.feed(row["text"], row["speaker"]))
    assert fed[4] == fed[3]
    sure = [[each.class_confidence, each.article_confidence] for each in fed]
    assert confidences(tracked(trained, rows, tmp_path)) == pytest.approx(np.array(sure), abs=2e-4)
    trained.export("turns", tmp_path / "own.csv")
    own = read_csv(tmp_path / "own.csv")
    again = tracked(trained, planted_dialogues(12), tmp_path)
    assert confidences(again) == pytest.approx(confidences(own[:144]), abs=2e-4)


def test_a_projects_own_later_turns_never_reach_its_earlier_articles(tmp_path):
    found = []
    for ending in ("court judge jury", "pawn rook chess"):
        rows = planted_dialogues(6, labelled=False)
        rows[6:12] = [row | {"text": ending} for row in rows[6:12]]
        with Project(tmp_path / f"{ending}.topicloom") as project:
            project.import_file(write_csv(tmp_path / "t.csv", rows), kind="dialogues")
            project.import_file(write_csv(tmp_path / "a.csv", planted_articles()), kind="articles")
            found.append(project.fit("tracker", **WORDS).predictions.confidences[:12])
    assert found[0][:6] == pytest.approx(found[1][:6], abs=1e-5)
    assert found[0][6:] != pytest.approx(found[1][6:], abs=1e-5)


def test_one_labelled_dialogue_helps(empty, tmp_path):
    rows = planted_dialogues(1) + planted_dialogues(8, 2, labelled=False)
    for row in rows[:12]:
        row["class"] = {0: "first", 1: "second"}[row["turn"] // 6]
    empty.import_file(write_csv(tmp_path / "t.csv", rows), kind="dialogues")
    empty.fit("tracker", **WORDS)
    for at, name in ((0, "first"), (6, "second")):
        words = " ".join(reversed(rows[at]["text"].split()[:3]))
        assert empty.dialogues.live().feed(words).predicted_class == name


def test_found_classes_are_renamed_and_give_way_to_imported_ones(empty, tmp_path):
    rows, own = planted_dialogues(20), empty.dialogues
    empty.import_file(write_csv(tmp_path / "t.csv", rows), kind="dialogues", columns={"class": ""})
    tracking = empty.fit("tracker", topics=4, **WORDS)
    assert len(set(zip(tracking.predicted_classes, (r["class"] for r in rows), strict=True))) == 4
    own.rename_class(tracking.classes[0], "Mine")
    assert empty.fit("tracker", topics=3, seed=1, **WORDS).classes == [
        "Mine",
        *tracking.classes[1:],
    ]
    empty.import_file(write_csv(tmp_path / "u.csv", planted_dialogues(1, 30)), kind="dialogues")
    assert own.current.classes == [
        "Mine",
        *dict.fromkeys(r["class"] for r in planted_dialogues(1, 30)),
    ]


def test_it_says_when_no_article_fits_and_needs_no_dialogues(empty, tmp_path):
    empty.import_file(write_csv(tmp_path / "a.csv", planted_articles()), kind="articles")
    empty.fit("tracker", **WORDS)
    live = empty.dialogues.live()
    lost, found = live.feed("my invoice is overdue"), live.feed("the judge and the jury")
    assert lost.predicted_article
    assert (lost.article_fits, found.article_fits, found.predicted_article) == (False, True, "Law")
    assert lost.article_confidence < found.article_confidence


def test_labels_show_at_once_and_move_the_next_update(talks):
    own, before = talks.dialogues, talks.fit("tracker", **WORDS)
    own.label_article("d13", 1, "chess")
    own.add_class("Agreeing")
    for id in ("d13", "d14", "d15"):
        own.label(id, [2, 5, 8, 11], "agreeing")
    assert own.needs_update
    assert own.current.dialogue("d13")[2].known_class == "Agreeing"
    assert own.current.predicted_classes.tolist() == before.predicted_classes.tolist()
    after = own.update()
    assert not own.needs_update
    assert after.dialogue("d13")[2].prediction.predicted_article == "Chess"
    assert after.dialogue("d16")[2].prediction.classes["Agreeing"] > 0.01


def test_the_least_certain_turn_is_unlabelled(talks):
    tracking = talks.fit("tracker", **WORDS)
    id, at = place = tracking.least_certain()
    unlabelled = [turn for n in range(13, 17) for turn in tracking.dialogue(f"d{n}")]
    assert tracking.dialogue(id)[at] == min(unlabelled, key=lambda t: t.prediction.class_confidence)
    assert tracking.least_certain([place]) != place


def test_cancel_undo_and_the_same_seed(talks):
    job = Job(lambda progress: progress.stage == "Comparing dialogues" and job.cancel())
    with pytest.raises(Cancelled):
        talks.fit("tracker", job=job, **WORDS)
    assert talks.dialogues.current.settings is None
    first = talks.fit("tracker", **WORDS).dialogue("d13")
    assert talks.undo() == "Train tracker"
    assert talks.dialogues.current.dialogue("d13")[0].prediction.classes == {}
    assert talks.fit("tracker", **WORDS).dialogue("d13") == first


def test_segments_transitions_and_the_timeline(talks, tmp_path):
    talks.dialogues.rename_class("fruit", "<b>fruit & co")
    talks.fit("tracker", **WORDS)
    for kind in ("segments", "transitions"):
        talks.export(kind, tmp_path / f"{kind}.csv")
    segments = read_csv(tmp_path / "segments.csv")
    assert [(row["first_turn"], row["last_turn"]) for row in segments] == [
        ("0", "5"),
        ("6", "11"),
    ] * 16
    assert sum(int(row["count"]) for row in read_csv(tmp_path / "transitions.csv")) == 16
    for name in ("t.svg", "t.png"):
        talks.export("timeline", tmp_path / name, dialogue="d1")
    assert any(
        "<b>fruit & co" in text
        for text in ElementTree.parse(tmp_path / "t.svg").getroot().itertext()
    )
    assert (tmp_path / "t.png").read_bytes()[1:4] == b"PNG"


def test_evaluation_never_learns_from_what_it_tests(empty, tmp_path):
    rows = [
        row | {"class": row["dialogue"], "text": row["dialogue"] * 3}
        for row in planted_dialogues(5)
    ]
    empty.import_file(write_csv(tmp_path / "t.csv", rows), kind="dialogues")
    [result] = empty.dialogues.evaluate(**WORDS).results
    assert np.sum(result.confusion) == 12
    held = np.sum(result.confusion, axis=1).argmax()
    empty.dialogues.label(f"d{held + 1}", range(12), f"d{(held + 1) % 5 + 1}")
    [relabelled] = empty.dialogues.evaluate(**WORDS).results
    assert relabelled.classes.accuracy == 0
    assert (
        np.sum(relabelled.confusion, axis=0).tolist() == np.sum(result.confusion, axis=0).tolist()
    )


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.output if result.exit_code == 0 else f"failed: {result.output}"


@needs_torch
def test_one_command_prints_the_thesis_table(talks, tmp_path):
    out = run(
        "evaluate",
        talks.path,
        "--thesis",
        "--epochs",
        2,
        "--encoder",
        "words",
        "-o",
        tmp_path / "e.csv",
    )
    rows = {row["model"]: row for row in read_csv(tmp_path / "e.csv")}
    assert len(rows) == 12
    assert all(name in out for name in rows)
    assert rows["LRCN (D)"]["tf_idf_accuracy"] == rows["LRCN (T)"]["class_accuracy"] == ""
    assert float(rows["Default"]["class_f1"]) > 0.9 > float(rows["Random (D)"]["class_f1"])


def test_the_commands(tmp_path):
    path, file = tmp_path / "p.topicloom", tmp_path / "call.txt"
    file.write_text("Ana: rain and snow\nBen: a storm\nAna: my guitar\nBen: piano and violin\n")
    assert "Added 4 turns" in run("import", path, file, "--kind", "dialogues")
    assert "no tracker yet" in run("track", path, file, "-o", tmp_path / "out.csv")
    run("classes", path, "--add", "Weather", "--add", "Music")
    assert "no article" in run("label", path, "call", 1, "--class", "music", "--article", "x")
    assert "2 turns" in run("label", path, "call", 1, "--to", 2, "--class", "weather")
    run("label", path, "call", 3, "--class", "Music")
    assert "failed" in run("classes", path, "--remove", "Music")
    run("fit", path, "--encoder", "words")
    assert "Weather → Music" in run("dialogues", path)
    assert "piano and violin" in run("dialogues", path, "call")
    assert "two dialogues" in run("evaluate", path)
    run("track", path, file, "-o", tmp_path / "out.csv")
    assert list(read_csv(tmp_path / "out.csv")[0])[:5] == [
        "dialogue",
        "turn",
        "speaker",
        "text",
        "predicted_class",
    ]


def test_clear_errors(talks):
    for call, message in [
        (lambda: talks.dialogues.label("d1", 12, "fruit"), "positions 0 to 11"),
        (lambda: talks.dialogues.label("d99", 0, "fruit"), "no dialogue"),
        (lambda: talks.dialogues.add_class(" Fruit "), "Another class"),
        (lambda: talks.fit("tracker", heads="T"), "thesis's networks"),
    ]:
        with pytest.raises(TopicloomError, match=message):
            call()
