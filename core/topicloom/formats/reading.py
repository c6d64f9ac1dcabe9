"""Choosing the reader for a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from topicloom.errors import TopicloomError, require_choice
from topicloom.formats import delimited, json_lines, plain
from topicloom.formats.table import Table, read_text
from topicloom.jobs import Job
from topicloom.records import FORMATS

_BY_SUFFIX = {".csv": "table", ".tsv": "table", ".tab": "table"} | dict.fromkeys(
    (".jsonl", ".ndjson", ".json"), "jsonl"
)


File = str | PathLike[str]
Reader = Callable[[Path, str | None, Job], Table]


def full_path(file: File) -> Path:
    return Path(file).expanduser().absolute()


def read(path: Path, format: str | None, job: Job, reader: Reader | None = None) -> Table:
    if format is not None:
        require_choice("format", format, FORMATS)
    job.progress(f"Reading {path.name}")
    with explained(path):
        table = (reader or read_texts)(path, format, job)
    if not table.rows:
        what = "no .txt or .md files with text" if path.is_dir() else "no rows of data"
        raise TopicloomError(f"{path.name} has {what}. Choose one that holds your texts.")
    return table


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise TopicloomError(
            f"Cannot read {error.filename or path}: {cause}. Check its name and access."
        ) from error


def read_texts(path: Path, format: str | None, job: Job) -> Table:
    if path.is_dir():
        return plain.read_folder(path, job)
    content = read_text(path)
    return parse(path, content, format or format_of(path, content), job)


def format_of(path: Path, content: str) -> str:
    # Spreadsheets save tab-separated tables as .txt.
    first = [line for line in content[:20_000].splitlines()[:-1] if line.strip()]
    tabbed = sum("\t" in line.strip() for line in first)
    return _BY_SUFFIX.get(path.suffix.lower(), "table" if tabbed > 0.7 * len(first) else "lines")


def parse(path: Path, content: str, format: str, job: Job) -> Table:
    if format == "jsonl":
        return json_lines.read(path, content, job)
    if format == "lines":
        return plain.read_lines(path, content, job)
    return delimited.read(path, content, {"header": True, "no-header": False}.get(format), job)
