"""Choosing the reader for a file."""

from pathlib import Path

from topicloom.errors import TopicloomError, require_choice
from topicloom.formats import delimited, json_lines, plain
from topicloom.formats.table import Table, read_text
from topicloom.jobs import Job
from topicloom.records import FORMATS

_BY_SUFFIX = {".csv": "table", ".tsv": "table", ".tab": "table"} | dict.fromkeys(
    (".jsonl", ".ndjson", ".json"), "jsonl"
)


def read(path: Path, format: str | None, job: Job) -> Table:
    if format is not None:
        require_choice("format", format, FORMATS)
    job.progress(f"Reading {path.name}")
    try:
        table = plain.read_folder(path, job) if path.is_dir() else _read_file(path, format, job)
    except OSError as error:
        raise TopicloomError(
            f"Cannot read {error.filename or path}: {error.strerror}. Check its name and access."
        ) from error
    if not table.rows:
        what = "no .txt or .md files with text" if path.is_dir() else "no rows of data"
        raise TopicloomError(f"{path.name} has {what}. Choose one that holds your texts.")
    return table


def _read_file(path: Path, format: str | None, job: Job) -> Table:
    content = read_text(path)
    format = format or _BY_SUFFIX.get(path.suffix.lower())
    if format is None:
        # Spreadsheets save tab-separated tables as .txt.
        first = [line for line in content[:20_000].splitlines()[:-1] if line.strip()]
        tabbed = sum("\t" in line.strip() for line in first)
        format = "table" if tabbed > 0.7 * len(first) else "lines"
    if format == "jsonl":
        return json_lines.read(path, content, job)
    if format == "lines":
        return plain.read_lines(path, content, job)
    return delimited.read(path, content, {"header": True, "no-header": False}.get(format), job)
