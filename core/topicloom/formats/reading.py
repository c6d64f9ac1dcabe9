"""Choosing the reader for a file."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topicloom.cells import from_python, to_json
from topicloom.errors import TopicloomError
from topicloom.formats import (
    archives,
    delimited,
    documents,
    folders,
    json_files,
    parquet,
    plain,
    sheets,
)
from topicloom.formats.kinds import kind_of
from topicloom.formats.table import How, Table, head_of
from topicloom.jobs import Job

_BY_SUFFIX = {".csv": "table", ".tsv": "table", ".tab": "table"} | dict.fromkeys(
    (".jsonl", ".ndjson", ".json"), "jsonl"
)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,\s*"')

File = str | PathLike[str]
Reader = Callable[[Path, How, Job], Table]


def full_path(file: File) -> Path:
    return Path(file).expanduser().absolute()


def read(path: Path, how: How, job: Job, reader: Reader | None = None) -> Table:
    job.progress(f"Reading {path.name}")
    with explained(path), archives.unpacked(path, job) as inner:
        table = (reader or read_texts)(inner, how, job)
        what = "no files of text and no tables" if inner.is_dir() else "no rows of data"
    if not table.rows:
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


def read_texts(path: Path, how: How, job: Job) -> Table:
    kind = kind_of(path)
    if kind == "folder":
        return folders.read(path, lambda file: read_texts(file, how, job), job)
    if kind == "project":
        raise TopicloomError(
            f"{path.name} is a project or a database. Open it, or export a table from it."
        )
    if kind == "sheet":
        return sheets.read(path, how, job)
    if kind == "parquet":
        return parquet.read(path, job)
    if how.format == "whole":
        return folders.texts_in(path.parent, [Path(path.name)], job)
    if kind in documents.KINDS and not (how.format == "lines" and kind in ("markdown", "html")):
        return documents.read(path, kind, how, job)
    format = how.format or format_of(path, head_of(path))
    if format == "jsonl":
        return json_files.read(path, job)
    return plain.read(path, job) if format == "lines" else delimited.read(path, how.has_header, job)


def format_of(path: Path, head: str) -> str:
    if _JSON.match(head):
        return "jsonl"
    # Spreadsheets save tab-separated tables as .txt.
    first = [line for line in head[:20_000].splitlines()[:-1] if line.strip()]
    is_tabbed = sum("\t" in line.strip() for line in first) > 0.7 * len(first)
    if is_tabbed or (path.suffix.lower() != ".json" and delimited.has_named_header(head)):
        return _BY_SUFFIX.get(path.suffix.lower(), "table") if is_tabbed else "table"
    return _BY_SUFFIX.get(path.suffix.lower(), "lines")


@contextmanager
def as_file(data: Any) -> Iterator[Path]:
    """What a script holds, in a private file. A string is read as if it were pasted."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "pasted text" if isinstance(data, str) else "your data.jsonl")
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if isinstance(data, str):
                file.write(data)
            else:
                file.writelines(f"{to_json(_row(row))}\n" for row in _rows(data))
        yield path


def _rows(data: Any) -> Iterable[Any]:
    if hasattr(data, "to_frame"):
        return list(data)
    if hasattr(data, "reset_index"):  # pandas. A named index is a column of the user's.
        return list((data.reset_index() if any(data.index.names) else data).to_dict("records"))
    for method in ("to_dicts", "to_pylist"):  # Polars and Arrow.
        if hasattr(data, method):
            return list(getattr(data, method)())
    if isinstance(data, Mapping):
        return json_files.rows_in(from_python(dict(data)))
    if not isinstance(data, Iterable):
        raise TopicloomError("Give a list of texts, a list of rows, or a DataFrame.")
    return data


def _row(row: Any) -> Any:
    return from_python(dict(row) if isinstance(row, Mapping) else {"text": row})
