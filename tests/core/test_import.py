import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, strategies

from planted import planted_rows, write_csv
from topicloom import Cancelled, Job, Project, TopicloomError
from topicloom.records import Roles

CLEAN = (
    "id,text,note\n007,Café au lait is très bon,NA\n8,The señora paid €5,\n9,A third café,1.10\n"
)
CELLS = [
    {"id": "007", "text": "Café au lait is très bon", "note": "NA"},
    {"id": "8", "text": "The señora paid €5", "note": ""},
    {"id": "9", "text": "A third café", "note": "1.10"},
]


def load(project, content, name="in.csv", **choices):
    path = project.path.with_name(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return project.import_file(path, **choices)


def contents(project):
    return [text.text for text in project.texts()]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Spring survey\n\n" + CLEAN,
        "Spring survey,,\nExported,2025-01-01,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "id,text,note\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(empty, content):
    load(empty, content)
    assert [text.cells for text in empty.texts()] == CELLS
    assert empty.roles == [Roles("text", "id")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text\nLate, again\n"Good" he said\n'),
        ("a.csv", 'Comment\n"Late, again"\n"""Good"" he said"\n'),
        ("a.csv", '1,"Late, again"\n2,"""Good"" he said"\n'),
        ("a.tsv", 'ID\tBody\n1\tLate, again\n2\t"Good" he said\n'),
        ("a.txt", 'ID\tBody\n1\tLate, again\n2\t"Good" he said\n'),
        ("a.txt", 'Late, again\r\n\r\n"Good" he said'),
        ("a.jsonl", '"Late, again"\n\n{"text": "\\"Good\\" he said"}\n'),
    ],
)
def test_each_format_gives_its_texts(empty, name, content):
    load(empty, content, name)
    assert contents(empty) == ["Late, again", '"Good" he said']


def test_a_folder_gives_a_text_per_file_and_says_what_it_skipped(empty, tmp_path):
    for name, text in {
        "b.txt": "two",
        "x/a.md": "one",
        "c.png": "?",
        "e.txt": "",
        ".h.txt": "no",
    }.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    report = empty.import_file(tmp_path / "in")
    assert [(text.id, text.text) for text in empty.texts()] == [("b.txt", "two"), ("x/a.md", "one")]
    assert report.skipped == {"not of the same kind as the rest": ["c.png"], "empty": ["e.txt"]}


def test_roles_are_guessed_and_can_be_overruled(empty):
    content = "Ticket ID,Opened,Keywords,label,What went wrong?\n"
    content += (
        "a,3 May 2025,bus,x,The bus was very late\nb,4 May 2025,app,y,The app crashed twice\n"
    )
    load(empty, content)
    assert empty.roles == [Roles("What went wrong?", "Ticket ID", "Keywords", "Opened")]
    empty.undo()
    load(empty, content, text="KEYWORDS", id="", tag="")
    assert [(text.id, text.text) for text in empty.texts()] == [("1", "bus"), ("2", "app")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "id,score\n1,5\n2,7\n", "No column .* holds text"),
        ("a.csv", "id,text\n1,one\n1,two\n", "“1” twice, at line 2 and line 3"),
        ("a.csv", "id,text\n1,one\n,two\n", "no id at line 3"),
        ("a.csv", "id,text\n1,one\n2,two, three\n", "Line 3 .* 3 cells"),
        ("a.csv", 'id,text\n1,"one\n2,two\n', "line 2 .* quotation mark"),
        ("a.csv", "id,text\nt1,something else\n", "quite other texts"),
        ("a.jsonl", '{"text": "one"}\n{"text": \n', "Line 2"),
        ("a.jsonl", '{"text": "\\ud800"}\n', "Line 1"),
        ("a.xlsx", b"PK\x03\x04" + bytes(range(256)) * 4, "damaged"),
    ],
)
def test_bad_input_names_its_cause_and_adds_nothing(project, name, content, message):
    with pytest.raises(TopicloomError, match=message):
        load(project, content, name)
    assert len(project.find()) == 120


def test_several_files_go_in_together_or_not_at_all(empty, planted_file, tmp_path):
    with pytest.raises(TopicloomError, match=r"missing\.csv"):
        empty.import_file(planted_file, tmp_path / "missing.csv")
    assert empty.texts() == []


def test_a_cancelled_import_adds_nothing_and_can_be_repeated(empty, tmp_path):
    file = write_csv(tmp_path / "many.csv", planted_rows(4000))
    job = Job(lambda state: state.stage == "Storing texts" and state.fraction and job.cancel())
    with pytest.raises(Cancelled):
        empty.import_file(file, job=job)
    assert len(empty.find()) == len(empty.find("apple")) == 0
    assert empty.import_file(file).added == len(empty.find()) == 4000


def test_importing_twice_adds_nothing(project, planted_file):
    report = project.import_file(planted_file)
    assert (report.added, len(report.skipped["already in the project"])) == (0, 120)


def test_without_ids_a_grown_file_adds_its_new_rows_and_another_file_all(empty):
    first = "n/a\nlate bus\nn/a\nrude driver\n"
    assert load(empty, first, "a.txt").added == 4
    assert load(empty, first, "a.txt").added == 0
    assert load(empty, first + "n/a\nwet seat\n", "a.txt").added == 2
    assert load(empty, "n/a\ngood app\nnice bikes\n", "b.txt").added == 3


def test_json_values_come_back_as_typed(empty, tmp_path):
    line = '{"id": 7, "text": "one", "price": 1.10, "tags": ["a", null], "big": 1e400}'
    load(empty, line + '\n{"id": 8, "text": null}', "a.jsonl")
    empty.export("texts", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == line + '\n{"id": 8, "text": null}\n'


cell = strategies.text(strategies.sampled_from(list("ab é中,;\t\"'\n\r=-|\\")), max_size=12)


@given(strategies.lists(strategies.tuples(cell, cell), min_size=1, max_size=8))
def test_any_cells_survive_a_csv_file(cells):
    rows = [{"id": f"r{n}", "text": f"é{a}", "note": b} for n, (a, b) in enumerate(cells)]
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
        project.import_file(write_csv(Path(folder, "t.csv"), rows))
        assert [text.cells for text in project.texts()] == rows


def test_the_csv_spectrum_reads_right(public_data):
    files = sorted((public_data / "csv-spectrum").glob("*.csv"))
    assert files
    for file in files:
        preview = Project.preview(file)
        rows = [dict(zip(preview.columns, row, strict=True)) for row in preview.rows]
        expected = file.with_suffix(".json").read_text("utf-8")
        if b"\r" not in file.read_bytes():  # Git may have changed the line ends of a copy.
            expected = expected.replace("\\r\\n", "\\n")
        assert rows == json.loads(expected), file.name


def test_survey_waves_that_share_stock_answers_lose_no_row(empty, tmp_path):
    for wave, remark in enumerate(["The night bus is always late", "Please add seats at the stop"]):
        rows = [{"text": text} for text in ("No", "Nothing", "All good", remark)]
        assert empty.import_file(write_csv(tmp_path / f"{wave}.csv", rows)).added == 4


def test_a_file_of_pairs_is_not_taken_for_texts(project, tmp_path):
    project.export_questions(project.next_pairs(3), tmp_path / "pairs.csv")
    with pytest.raises(TopicloomError, match="--kind pairs"):
        project.import_file(tmp_path / "pairs.csv")


def test_a_pasted_table_with_a_nul_and_day_numbers_is_read(empty, tmp_path):
    file = tmp_path / "pasted.csv"
    file.write_text("```csv\nid,text,date\na,late bus\0,46037\nb,rude driver,46038\n```\n")
    empty.import_file(file)
    assert [text.text for text in empty.texts()] == ["late bus\0", "rude driver"]
    empty.fit("clda", topics=2)
    assert empty.shares_over_time().labels == ["2026-01-15", "2026-01-16"]
