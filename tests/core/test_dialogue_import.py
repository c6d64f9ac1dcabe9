import bz2
import json
import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import planted_dialogues, read_csv, write_csv
from topicloom import Project, TopicloomError

SAID = [("Ana", "Hello there"), ("Ben", "Hi: how are you?"), ("Ana", "Fine & you?")]
MESSAGES = [{"role": who, "content": text} for who, text in SAID]
FILES = {
    "a.csv": "Conversation ID;Turn No;Author;Message\n"
    + "".join(f"c;{n};{who};{text}\n" for n, (who, text) in enumerate(SAID)),
    "a.json": json.dumps({"messages": MESSAGES}),
    "b.json": json.dumps(MESSAGES),
    "a.jsonl": json.dumps({"id": 7, "messages": MESSAGES}) + "\n",
    "a.txt": "Title: A call\n\nAna: Hello there\r\n[00:05] Ben: Hi: how are you?\nAna: Fine & you?",
    "a.vtt": "WEBVTT\n\nNOTE none\n\n00:01.000 --> 00:02.000\n<v Ana>Hello <i>there</i>\n\nid\n"
    "00:05.000 --> 00:06.000 align:start\n<v Ben>Hi: how\nare you?</v>\n<v Ana>Fine &amp; you?\n",
    "a.srt": "".join(
        f"{n}\r00:00:0{n},000 --> 00:00:0{n},900\r{who}: {text}\r\r"
        for n, (who, text) in enumerate(SAID, 1)
    ),
}


def add(project, path, content, kind="dialogues", **options):
    path.write_text(content, encoding="utf-8")
    return project.import_file(path, kind=kind, **options)


def said(project, id):
    return [turn.text for turn in project.dialogues.current.dialogue(id)]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_turns(empty, tmp_path, name):
    add(empty, tmp_path / name, FILES[name])
    tracking = empty.dialogues.current
    [id] = tracking.ids
    assert [(turn.speaker, turn.text) for turn in tracking.dialogue(id)] == SAID
    if name[-3:] in ("txt", "vtt", "srt"):
        assert tracking.dialogue(id)[1].time in ("00:05", "00:05.000", "00:00:02.000")
    assert empty.import_file(tmp_path / name, kind="dialogues").added == 0
    assert name == "a.txt" or Project.preview(tmp_path / name).kind == "dialogues"


@pytest.mark.parametrize("name", ["multiwoz-2.1.json", "schema-guided.json"])
def test_public_corpora_as_they_ship(empty, public_data, name):
    path = public_data / "native" / name
    source = json.loads(path.read_text())
    source = source if isinstance(source, dict) else {d["dialogue_id"]: d for d in source}
    empty.import_file(path, kind="dialogues")
    tracking = empty.dialogues.current
    assert tracking.ids == list(source)
    for id, dialogue in source.items():
        turns = dialogue.get("log") or dialogue["turns"]
        assert said(empty, id) == [turn.get("text") or turn["utterance"] for turn in turns]
        assert [t.speaker.lower() for t in tracking.dialogue(id)[:2]] == ["user", "system"]
    assert (tracking.known_classes >= 0).mean() > 0.5


@given(st.randoms(use_true_random=False), st.sampled_from(["{}", "{}.0", "turn {}", "0{}"]))
def test_rows_in_any_order_give_the_same_dialogues(tmp_path_factory, rng, spelling):
    folder, rows = tmp_path_factory.mktemp("order"), planted_dialogues(2)
    mixed = [row | {"turn": spelling.format(row["turn"])} for row in rng.sample(rows, len(rows))]
    with Project(folder / "p.topicloom") as project:
        project.import_file(write_csv(folder / "t.csv", mixed), kind="dialogues")
        assert said(project, "d1") + said(project, "d2") == [row["text"] for row in rows]


def test_missing_numbers_empty_turns_and_class_spellings(empty, tmp_path):
    content = "dialogue,turn,text,class\na,10,last,Food\na,9,first,food\na,,  ,\nb,1,alone, FOOD\n"
    report = add(empty, tmp_path / "t.csv", content)
    assert said(empty, "a") == ["first", "  ", "last"]
    assert "1 empty turn" in report.notes[-1]
    tracking = empty.fit("tracker", encoder="words")
    assert tracking.classes == ["food"]
    assert [t.prediction.predicted_class for t in tracking.dialogue("a")] == ["food"] * 3


def test_names_as_meeting_tools_write_them(empty, tmp_path):
    names = ["Smith, John | Acme", "Maria de la Cruz Garcia Lopez", "Anna Smith", "Bo"]
    content = (
        f"{names[0]}: Two things.\nFirst: the bill.\nWell, you know: rent.\n{names[1]}: Hola\n"
    )
    add(empty, tmp_path / "t.txt", content + "Anna Smith  0:03\nHello\n[Bo] 10:01:02\nBye\n")
    assert [turn.speaker for turn in empty.dialogues.current.dialogue("t")] == names
    assert said(empty, "t")[2:] == ["Hello", "Bye"]


def test_newest_first_is_reversed_but_midnight_is_not(empty, tmp_path):
    add(empty, tmp_path / "a.csv", "time,text\n10:05,third\n10:03,second\n10:00,first\n")
    add(empty, tmp_path / "b.csv", "time,text\n23:59,late\n00:01,later\n")
    assert said(empty, "a") + said(empty, "b") == ["first", "second", "third", "late", "later"]


def test_turn_numbers_that_start_again_are_explained(empty, tmp_path):
    with pytest.raises(TopicloomError, match="has turn 1 twice"):
        add(empty, tmp_path / "t.csv", "turn,speaker,text\n1,A,one\n2,B,two\n1,A,three\n")
    assert not empty.dialogues.any_imported


def test_a_grown_file_adds_its_new_turns_and_labels(empty, tmp_path):
    rows, path = planted_dialogues(1), tmp_path / "t.csv"
    empty.import_file(write_csv(path, planted_dialogues(1, labelled=False)[:4]), kind="dialogues")
    empty.dialogues.add_class("Mine")
    empty.dialogues.label("d1", 0, "mine")
    assert empty.import_file(write_csv(path, rows[:8]), kind="dialogues").added == 4
    assert empty.import_file(write_csv(path, rows[8:]), kind="dialogues").added == 4
    assert empty.import_file(path, kind="dialogues").added == 0
    turns = empty.dialogues.current.dialogue("d1")
    assert [turn.text for turn in turns] == [row["text"] for row in rows]
    assert [turn.known_class for turn in turns] == ["Mine"] + [row["class"] for row in rows[1:]]


def test_another_dialogue_with_the_same_id_stays_apart(empty, tmp_path):
    add(empty, tmp_path / "a.csv", "dialogue,turn,text\n1,1,about cats\n1,2,they purr\n")
    for added in (2, 0):
        other = "dialogue,turn,text\n1,1,about dogs\n1,2,they bark\n"
        assert add(empty, tmp_path / "b.csv", other).added == added
    assert said(empty, "1 (2)") == ["about dogs", "they bark"]


def test_other_columns_come_back_as_typed(empty, tmp_path):
    add(empty, tmp_path / "t.csv", "dialogue,text,agent no,predicted_class\n007,=1+1,0042,mine\n")
    empty.export("turns", tmp_path / "out.csv")
    [row] = read_csv(tmp_path / "out.csv")
    assert (row["dialogue"], row["agent no"], row["predicted_class"]) == ("007", "0042", "mine")
    assert row["text"] == "'=1+1"


def test_duplicate_titles(empty, tmp_path):
    content = "title,text\nMercury,a planet\nmercury,a metal\nMercury,a planet\n,nameless\n"
    report = add(empty, tmp_path / "a.csv", content, "articles")
    assert empty.dialogues.current.titles == ["Mercury", "mercury (2)"]
    assert sum(map(len, report.skipped.values())) == 2
    assert empty.dialogues.article("MERCURY (2)") == "a metal"
    assert empty.import_file(tmp_path / "a.csv", kind="articles").added == 0


def test_articles_from_a_folder(empty, tmp_path):
    (folder := tmp_path / "help").mkdir()
    (folder / "a.md").write_text("# Refunds\nMoney back.")
    (folder / "b.md").write_text("---\ntitle: 'Fares'\n---\nPrices.")
    (folder / "lost_property.txt").write_text("Bags.")
    empty.import_file(folder, kind="articles")
    assert empty.dialogues.current.titles == ["Refunds", "Fares", "lost property"]


def test_a_missing_extra_is_named(empty, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.corpora.wikicorpus", None)
    (tmp_path / "wiki.xml").write_text("<mediawiki/>")
    with pytest.raises(TopicloomError, match="needs gensim"):
        empty.import_file(tmp_path / "wiki.xml", kind="articles")


def test_a_wikipedia_dump_is_whole_or_refused(empty, tmp_path):
    pytest.importorskip("gensim")
    pages = [("Moon", 0, "The '''Moon''' orbits [[Earth|us]].{{stub}}"), ("Talk:Moon", 1, "Hm")]
    pages += [("Luna", 0, "#REDIRECT [[Moon]]")]
    body = "".join(
        f"<page><title>{title}</title><ns>{space}</ns><id>1</id>"
        f"<revision><text>{text}</text></revision></page>"
        for title, space, text in pages
    )
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'
    (path := tmp_path / "wiki.xml.bz2").write_bytes(bz2.compress(xml[:-20].encode()))
    with pytest.raises(TopicloomError, match="not a whole Wikipedia dump"):
        empty.import_file(path, kind="articles")
    assert empty.dialogues.current.titles == []
    path.write_bytes(bz2.compress(xml.encode()))
    assert empty.import_file(path, kind="articles").added == 1
    assert empty.dialogues.article("Moon") == "The Moon orbits us."


def test_undo_retraces_any_run_of_edits(talks, tmp_path):
    def state():
        now = own.current
        return now.ids, now.classes, now.known_classes.tolist(), now.known_articles

    own, rng, states = talks.dialogues, random.Random(0), []
    for step in range(40):
        before, id, classes = state(), rng.choice(own.current.ids), own.current.classes
        edit = rng.choice("llaanrmxi" if len(classes) > 2 else "n")
        if edit == "l":
            own.label(id, range(rng.randint(1, 12)), rng.choice(classes))
        elif edit == "a":
            own.label_article(id, step % 12, "Law")
        elif edit == "n":
            own.add_class(f"new {step}")
        elif edit == "r":
            own.rename_class(rng.choice(classes), f"renamed {step}")
        elif edit == "m":
            own.merge_class(*rng.sample(classes, 2))
        elif edit == "x":
            own.remove_class(rng.choice(classes))
        else:
            more = write_csv(tmp_path / "more.csv", planted_dialogues(1, 100 + step))
            talks.import_file(more, kind="dialogues")
        states += [before] * (state() != before)
    for before in reversed(states):
        talks.undo()
        assert state() == before
