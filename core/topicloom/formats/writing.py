"""Writing a table to a file, whole or not at all."""

import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from topicloom.errors import TopicloomError
from topicloom.formats import delimited, json_files, parquet, sheets

_WRITERS: dict[str, Any] = {
    ".csv": delimited.write,
    ".tsv": partial(delimited.write, separator="\t"),
    ".jsonl": json_files.write,
    ".json": partial(json_files.write, as_list=True),
    ".parquet": parquet.write,
    ".xlsx": sheets.write,
}


def require_known_kind(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise TopicloomError(
            f"Cannot write {path.name}. End it in .csv, .tsv, .jsonl, .json, .xlsx or "
            f".parquet, or for a chart .png or .svg."
        )


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    require_known_kind(path)
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](draft, columns, rows)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the path's place once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        # A file that was private stays private.
        draft.touch(target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666, False)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TopicloomError(
            f"Cannot write {path}: {error.strerror or error}. Choose a folder that you "
            f"can write to, and "
            "close the file if another program has it open."
        ) from error


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """The same for a folder that is missing or empty."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.mkdir()
        yield draft
        if path.exists():
            path.rmdir()
        draft.rename(path)
    except OSError as error:
        raise TopicloomError(
            f"Cannot write {path}: {error.strerror}. Choose another folder."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
