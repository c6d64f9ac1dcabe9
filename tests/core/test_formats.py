import gzip
import io
import json
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path

import pandas
import pytest
import xlsxwriter
from hypothesis import given, strategies

from planted import planted_dialogues, planted_rows, read_csv, write_csv
from topicloom import Project, TopicloomError, aggregate
from topicloom.cells import as_text
from topicloom.formats import kinds

ROWS = [
    {"id": "1", "text": "Le bus était en retard", "date": "2026-01-15", "stars": "4.5"},
    {"id": "2", "text": "Driver was kind; thanks", "date": "2026-02-01", "stars": "007"},
]
CSV = "id,text,date,stars\n" + "".join(",".join(row.values()) + "\n" for row in ROWS)
GRID = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    options = {"default_date_format": "dd/mm/yyyy"}
    with xlsxwriter.Workbook(buffer := io.BytesIO(), options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 2, 1, row)
    return buffer.getvalue()


def marked(rows, row="<tr>{}</tr>", cell="<td>{}</td>"):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in rows)


def word(body):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    content = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": content})


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def ods():
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = marked(GRID, "<table:table-row>{}</table:table-row>", cell)
    body = (
        f'<office:spreadsheet><table:table table:name="a">{rows}</table:table></office:spreadsheet>'
    )
    return zipped({
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": (f"<office:document-content "
            f"{names}><office:body>{body}</office:body></office:document-content>"),
    })  # fmt: skip


def pdf(*lines):
    text = " ".join(f"BT /F 12 Tf 50 {y} Td ({line}) Tj ET" for y, line in lines)
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def load(project, name, content, **choices):
    path = project.path.with_name(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return project.import_file(path, **choices)


def cells(project):
    return [{name: as_text(cell) for name, cell in t.cells.items()} for t in project.texts()]


FRAME = pandas.DataFrame(ROWS)
TYPED = [["Survey"], GRID[0], [1, ROWS[0]["text"], datetime(2026, 1, 15), 4.5], [], GRID[2]]
SAVED = {
    "a.xlsx": workbook(Notes=[["see next"]], Data=TYPED),
    "xlsx.csv": workbook(Data=GRID),
    "a.ods": ods(),
    "a.parquet": FRAME.to_parquet(),
    **{f"{way}.json": FRAME.to_json(orient=way) for way in ("records", "columns", "split")},
    "wrapped.json": json.dumps({"count": 2, "results": ROWS}, indent=2),
    "json.txt": json.dumps(ROWS),
    "commas.txt": CSV.replace("\n", "\r").encode("utf-16"),
    "text.xls": CSV.replace(",", "\t").encode("cp1252"),
    "hint.csv": "sep=|\n" + CSV.replace(",", "|"),
    "page.xls": f"<html><body><h1>Export</h1><table>{marked(GRID)}</table></body></html>",
    "a.md": marked([GRID[0], ["---"] * 4, *GRID[1:]], "|{}\n", " {} |"),
    "a.docx": word(
        f"<w:tbl>{marked(GRID, '<w:tr>{}</w:tr>', f'<w:tc>{paragraph("{}")}</w:tc>')}</w:tbl>"
    ),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.zip": zipped({"x/a.csv": CSV, "__MACOSX/x/._a.csv": "junk", "x/README.txt": "hello"}),
    "b.zip": zipped({"a.xlsx.gz": gzip.compress(workbook(Data=GRID))}),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_reads_as_the_clean_file(empty, name):
    assert Project.preview(load(empty, name, SAVED[name]) and empty.path.with_name(name)).total == 2
    assert cells(empty) == ROWS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Buses\n\nThe bus was\n*late* again.\n\n- Kind driver\n"),
        (
            "a.html",
            (
                "<nav>Home</nav><h1>Buses</h1><p>The bus was <b>la</b>te "
                "again.<script>x</script><li>Kind driver"
            ),
        ),
        ("a.docx", word(paragraph("The bus was late again.") + paragraph("Kind driver"))),
        ("a.pdf", pdf((700, "The bus was la-"), (686, "te again."), (640, "Kind driver"))),
    ],
)
def test_a_document_gives_its_paragraphs_and_in_a_zip_one_text(empty, name, content):
    load(empty, name, content)
    assert [text.text for text in empty.texts()] == ["The bus was late again.", "Kind driver"]
    load(empty, "all.zip", zipped({name: content, "b.txt": "Another"}))
    assert "Kind driver" in empty.text(name).text


def test_each_kind_of_import_takes_each_kind_of_file(empty):
    turns = [list(row.values()) for row in planted_dialogues(1)]
    assert (
        load(
            empty, "d.xlsx", workbook(A=[list(planted_dialogues(1)[0]), *turns]), kind="dialogues"
        ).added
        == 12
    )
    said = word("".join(map(paragraph, ["Ana: Hello", "Bo: Hi", "Ana: Well?", "Bo: Yes"])))
    assert load(empty, "call.docx", said, kind="dialogues").added == 4
    load(empty, "help.html", "<title>Site</title><h1>Refunds</h1><p>Ask us.</p>", kind="articles")
    assert empty.dialogues.current.titles == ["Refunds"]
    votes = workbook(A=[["item", "annotator", "a", "b"], ["x", "p", 0.25, 0.75]])
    assert load(empty, "v.xlsx", votes, kind="proportions").added == 1


def test_two_like_sheets_need_a_choice(empty):
    both = workbook(North=GRID, South=GRID[:2])
    with pytest.raises(TopicloomError, match=r"--sheet.*North, South"):
        load(empty, "a.xlsx", both)
    assert load(empty, "a.xlsx", both, sheet="south").added == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped({"a.csv": "0" * 2000}), "unpacks to over"),
        ("a.gz", gzip.compress(b"0" * 2000), "unpacks to over"),
        ("b.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "3 deep"),
        ("c.gz", gzip.compress(CSV.encode())[:-12], "damaged"),
        ("a.json", '{"text": ' + "[" * 101 + "]" * 101 + "}", "100 levels"),
        ("a.html", "<div>" * 5000 + "deep", "nested too deeply"),
        ("a.pdf", pdf(), "text recognition"),
        ("b.pdf", b"%PDF-1.4 broken", "damaged"),
        ("a.parquet", FRAME.to_parquet()[:-20], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_limits_and_damage_are_named(empty, monkeypatch, name, content, message):
    monkeypatch.setattr(kinds, "MOST_UNPACKED", 1000)
    with pytest.raises(TopicloomError, match=message):
        load(empty, name, content)


def test_data_in_memory_goes_in_and_tables_come_out(empty):
    frame = pandas.DataFrame(planted_rows()).assign(stars=[1.5, None] * 60).set_index("id")
    assert empty.import_data(frame).added == 120
    assert empty.import_data(["one more", None, "and another"]).added == 3
    assert empty.import_data("Comment\tTown\npasted cells\tBath\n").added == 1
    empty.fit("lda", topics=4, iterations=20)
    found = pandas.DataFrame(empty.table("texts"))
    assert (len(found), found.stars[0], found.id[1]) == (124, 1.5, "t2")
    assert found.confidence.dtype == float
    assert aggregate(
        pandas.DataFrame({"task": [1, 1], "worker": [1, 2], "label": [3, 3]})
    ).labels == ["3"]


AWKWARD = [
    "=1+1",
    "'=x",
    "-",
    "+44 1",
    "@a",
    "007",
    "1.10",
    "1e5",
    "-0",
    "NA",
    "_x000D_",
    "a\r\nb",
    " ",
]
CELLS = strategies.sampled_from(AWKWARD) | strategies.text(
    strategies.characters(codec="utf-8"), max_size=12
)


@given(strategies.lists(strategies.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_every_export_imports_to_the_same_values(rows):
    rows = [{"id": f"r{n}", "text": f"{a}x", "topic": b, "=c": a} for n, (a, b) in enumerate(rows)]
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
        project.import_data(rows)
        for ending in ("csv", "tsv", "jsonl", "xlsx", "parquet"):
            project.export("texts", out := Path(folder, f"out.{ending}"))
            with Project(Path(folder, ending)) as again:
                again.import_file(out)
                assert cells(again) == rows, ending


def test_a_workbook_holds_no_formula_and_refuses_to_cut_a_cell(empty, tmp_path):
    empty.import_data(["=SUM(A1)", "https://example.org"])
    empty.export("texts", tmp_path / "a.xlsx")
    before = (tmp_path / "a.xlsx").read_bytes()
    sheet = zipfile.ZipFile(io.BytesIO(before)).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"hyperlink" not in sheet
    empty.import_data(["long " * 8000])
    with pytest.raises(TopicloomError, match="cut short"):
        empty.export("texts", tmp_path / "a.xlsx")
    assert (tmp_path / "a.xlsx").read_bytes() == before


def test_a_corrected_file_updates_by_id_and_keeps_judgments(project, tmp_path):
    project.label_pair("t1", "t2", same=True)
    project.fit("guided", topics=4)
    before, rows = project.texts(), planted_rows(121)
    rows[0]["text"] += " zanzibar"
    rows[1]["theme"] = "mended"
    report = project.import_file(write_csv(tmp_path / "again.csv", rows))
    assert (report.added, report.updated) == (1, 2)
    assert (project.find("zanzibar").tolist(), project.text("t2").cells["theme"]) == ([1], "mended")
    assert (len(project.refit().numbers), len(project.answers())) == (121, 1)
    project.undo()
    assert (project.texts(), len(project.find("zanzibar"))) == (before, 0)
    project.redo()
    assert project.find("zanzibar").tolist() == [1]


def test_what_a_correction_takes_out_does_not_linger(empty):
    empty.import_data([{"id": "a", "text": "please call zanzibarsecret about the late bus"}])
    empty.import_data([{"id": "a", "text": "please call me about the late bus"}])
    empty.close()
    assert b"zanzibarsecret" not in empty.path.read_bytes()


def test_an_edited_export_comes_back_without_its_topics(project, tmp_path):
    project.fit("lda", topics=4, iterations=20)
    project.export("texts", tmp_path / "out.csv")
    rows = [row | {"note": "seen" * (row["id"] == "t3")} for row in read_csv(tmp_path / "out.csv")]
    assert project.import_file(write_csv(tmp_path / "back.csv", rows)).updated == 1
    assert project.columns == ["id", "text", "theme", "date", "note"]


def test_unlike_texts_replace_only_on_request(project):
    other = [{"id": "t1", "text": "Something else entirely"}]
    with pytest.raises(TopicloomError, match="--update"):
        project.import_data(other)
    assert project.import_data(other, update=True).updated == 1
    assert project.text("t1").cells["theme"] == "fruit"


def test_ids_that_lost_their_zeros_still_match(empty):
    empty.import_data([{"id": "007", "text": "the bus was late"}])
    assert empty.import_data([{"id": 7, "text": "the bus was late!"}]).updated == 1
    assert cells(empty) == [{"id": "007", "text": "the bus was late!"}]


def test_nested_texts_and_all_sheets(empty):
    empty.import_data([{"n": 1, "post": {"body": "the bus was late", "likes": 2}}])
    assert empty.texts()[0].text == "the bus was late"
    both = workbook(A=[["text"], ["one"]], B=[["Text"], ["two"]])
    assert load(empty, "a.xlsx", both, sheet="*").added == 2
