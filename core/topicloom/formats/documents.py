"""Word, PDF, HTML and Markdown, as paragraphs or as the one table that a file is mostly made of."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topicloom.errors import TopicloomError
from topicloom.formats import grid, kinds, pdf
from topicloom.formats.table import Cells, How, Table, read_text
from topicloom.jobs import Job

KINDS = ("word", "pdf", "html", "markdown")
_UNSEEN = ("head", "script", "style", "noscript", "template", "nav", "svg", "select", "button")
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_INLINE = (
    "a abbr b bdi cite code del em font i ins kbd mark q s small span strong sub sup time u wbr"
)
FRONT_MATTER = re.compile(r"\A---\s*\n(.*?)\n---\s*\n", re.DOTALL)
_LINE_BREAK = "\ue000"


@dataclass
class Document:
    title: str = ""
    place: str = "heading"  # What a paragraph's place is.
    paragraphs: list[tuple[str, str]] = field(default_factory=list)  # Its place, and its text.
    tables: list[list[Cells]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # Headings and paragraphs alike.

    @property
    def text(self) -> str:
        return "\n\n".join(self.lines)


def load(path: Path, kind: str, job: Job) -> Document:
    if kind == "pdf":
        paragraphs = pdf.paragraphs(path, job)
        return Document("", "page", paragraphs, [], [text for _, text in paragraphs])
    if kind == "word":
        return _html(path, _word_as_html(path), job)
    content = read_text(path)
    if kind == "markdown":
        from markdown_it import MarkdownIt

        content = MarkdownIt().enable("table").render(FRONT_MATTER.sub("", content))
    return _html(path, content, job)


def read(path: Path, kind: str, how: How, job: Job) -> Table:
    document = load(path, kind, job)
    largest = max(document.tables, key=_size, default=[])
    if how.format is None and 2 * _size(largest) < len(document.text):
        largest = []
    if how.format != "lines" and len(largest) > 1:
        return grid.read(path, enumerate(largest, 1), how.has_header, job)
    has_places = any(place for place, _ in document.paragraphs)
    table = Table(path, [document.place] * has_places + ["text"])
    for number, (place, text) in enumerate(document.paragraphs, 1):
        table.add(
            f"paragraph {number}", ({document.place: place} if has_places else {}) | {"text": text}
        )
    table.report.notes.append("Each paragraph is a text.")
    return table


def _size(rows: list[Cells]) -> int:
    return sum(len(cell) + 2 for row in rows for cell in row)


def _word_as_html(path: Path) -> str:
    import mammoth

    try:
        with path.open("rb") as file:
            styles = "p[style-name='Title'] => h1:fresh"
            return str(
                mammoth.convert_to_html(file, convert_image=lambda _: [], style_map=styles).value
            )
    except Exception as error:  # Its parsers raise many kinds.
        raise kinds.damaged(path) from error


def _tidy(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.split(_LINE_BREAK)).strip()


def _html(path: Path, content: str, job: Job) -> Document:
    from lxml import etree, html

    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root, document = etree.fromstring(content.encode() or b" ", parser), Document()
    if any("depth" in each.message for each in parser.error_log):
        raise TopicloomError(f"{path.name} is nested too deeply. Save it as plain text.")
    if root is None:
        return document
    document.title = _tidy(root.findtext(".//title") or "")
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for each in root.iter("br"):
        each.tail = _LINE_BREAK + (each.tail or "")
    etree.strip_tags(root, "br", "img", *_INLINE.split())
    root = next(root.iter("main"), root)
    heading = ""
    for event, element in etree.iterwalk(root, ("start", "end")):
        job.check()
        text = _tidy((element.text if event == "start" else element.tail) or "")
        document.lines += [text] * bool(text)
        if text and event == "start" and element.tag in _HEADINGS:
            document.title = document.title if heading or element.tag != "h1" else text
            heading = text
        elif text:
            document.paragraphs.append((heading, text))
    document.tables = [_rows(each) for each in root.iter("table") if each.find(".//table") is None]
    return document


def _rows(table: Any) -> list[Cells]:
    rows = []
    for row in table.iter("tr"):
        cells: list[str] = []
        for cell in row.iter("td", "th"):
            span = cell.get("colspan", "1")
            cells.append("\n".join(filter(None, map(_tidy, cell.itertext()))))
            cells += [""] * (int(span) - 1 if span.isdecimal() and len(span) < 3 else 0)
        rows.append(tuple(cells))
    return rows
