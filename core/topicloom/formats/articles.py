"""Articles: a title and a text each, from a table, a folder or a Wikipedia dump."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import documents, reading, roles, wikipedia
from topicloom.formats.kinds import kind_of
from topicloom.formats.table import How, Table, plain_name
from topicloom.jobs import Job
from topicloom.records import ImportReport

_TITLES = ("title", "name", "article", "headline", "subject", "question", "topic", "page", "id")
_HEADING = re.compile(r"\A\s*(?:#+[ \t]+(.+?)[ \t#\r]*|(.+?)\s*\n=+\r?)(?:\n|\Z)")
_DUMP_PREVIEW = 50


def read_table(path: Path, how: How, job: Job) -> Table:
    """Of a dump, only the first articles."""
    table = Table(path, ["title", "text"])
    if wikipedia.is_dump(path):
        for title, text in islice(wikipedia.articles(path, table.report, job), _DUMP_PREVIEW):
            table.add(title, {"title": title, "text": text})
        table.report.notes.append("These are only the first articles of the dump.")
        return table
    is_single = kind_of(path) in documents.KINDS and not how.format
    files = reading.read_texts(path, How("whole") if is_single else how, job)
    if not files.titles:
        return files
    table.report = files.report
    for row in files.rows:
        title = files.titles[row["id"]]
        found = {"title": title, "text": row["text"].removeprefix(title).strip()}
        table.add(row["id"], found if title else _titled(row["id"], row["text"]))
    return table


def _titled(name: str, text: str) -> dict[str, str]:
    """By its front matter, its first heading, or else its file's name."""
    title = PurePosixPath(name).stem.replace("_", " ")
    front = documents.FRONT_MATTER.match(text)
    text = text[front.end() :] if front else text
    if heading := _HEADING.match(text):
        title, text = heading[1] or heading[2], text[heading.end() :]
    if front and (named := re.search(r"^title:(.+)", front[1], re.MULTILINE)):
        title = named[1].strip(" \t\r\"'")
    return {"title": title, "text": text.strip()}


def guess(table: Table) -> dict[str, str | None]:
    names = {plain_name(name): name for name in reversed(table.columns)}
    text = roles.guess(
        replace(table, columns=[n for n in table.columns if n != names.get("title")])
    )
    others = [name for name in table.columns if name != text.text]
    titles = [names[name] for name in _TITLES if names.get(name) in others]
    return {"title": next(iter(titles + others * (len(others) == 1)), None), "text": text.text}


def read(
    path: Path, given: Mapping[str, str | None], how: How, report: ImportReport, job: Job
) -> Iterator[tuple[str, str, str]]:
    """Each article's place, title and text."""
    if wikipedia.is_dump(path):
        with reading.explained(path):
            yield from ((f"“{t}”", t, text) for t, text in wikipedia.articles(path, report, job))
        return
    table = reading.read(path, how, job, read_table)
    chosen = roles.chosen(table, guess(table), given)
    if chosen["title"] is None:
        raise TopicloomError(
            f"No column of {path.name} holds titles. Add one headed “title”, or name it "
            f"(--column title=COL): {table.listed_columns}."
        )
    report.include(table.report, None)
    for done, (place, row) in enumerate(zip(table.places, table.rows, strict=True)):
        job.progress("Storing articles", done / len(table.rows))
        yield place, as_text(row.get(chosen["title"])), as_text(row.get(chosen["text"] or ""))
