"""A folder, with a text in each file or with tables that go together."""

from collections.abc import Callable
from pathlib import Path

from topicloom.errors import TopicloomError
from topicloom.formats import documents, kinds
from topicloom.formats.archives import files_in
from topicloom.formats.table import Table, joined, read_text
from topicloom.jobs import Job

TEXTS = {".txt", ".text", ".docx", ".pdf", *kinds.DOCUMENTS}
TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".parquet"}


def whole(path: Path, job: Job) -> tuple[str, str]:
    """A file's title, if it has one, and its text. Markdown stays as it was typed."""
    if (kind := kinds.kind_of(path)) in ("word", "pdf", "html"):
        document = documents.load(path, kind, job)
        return document.title, document.text
    return "", read_text(path)


def read(path: Path, read_table: Callable[[Path], Table], job: Job) -> Table:
    files = files_in(path, job)
    texts = [file for file in files if file.suffix.lower() in TEXTS]
    tables = [file for file in files if file.suffix.lower() in TABLES]
    # A note beside some tables is no text, and an index beside some texts is no table.
    notes = [file for file in texts if file.stem.lower() in ("readme", "license", "licence")]
    if tables and len(texts) - len(notes) < len(tables):
        table, used = _tables(path, tables, read_table), set(tables)
    else:
        table, used = texts_in(path, texts, job), set(texts)
    for file in files:
        if file not in used:
            table.report.skip(file.as_posix(), "not of the same kind as the rest")
    return table


def texts_in(path: Path, files: list[Path], job: Job) -> Table:
    table = Table(path, ["id", "folder", "text"])
    for done, file in enumerate(files):
        job.progress(f"Reading {path.name}", done / len(files))
        name = file.as_posix()
        try:
            title, text = whole(path / file, job)
        except TopicloomError as error:
            raise TopicloomError(f"In {Path(path.name, file.parent)}: {error}") from error
        if text.strip():
            table.add(name, {"id": name, "folder": "/".join(file.parts[:-1]), "text": text})
            table.titles[name] = title
        else:
            table.report.skip(name, "empty")
    return table


def _tables(path: Path, files: list[Path], read_table: Callable[[Path], Table]) -> Table:
    if len(files) == 1:
        return read_table(path / files[0])
    return joined(path, "file", {file.as_posix(): read_table(path / file) for file in files})
