"""Writing a table to a file, whole or not at all."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from topicloom.errors import TopicloomError
from topicloom.formats import delimited, json_lines

_WRITERS: dict[str, Any] = {
    ".csv": delimited.write,
    ".tsv": partial(delimited.write, separator="\t"),
    ".jsonl": json_lines.write,
}


def require_known_kind(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise TopicloomError(
            f"Cannot tell how to write {path.name}. End it in .csv, .tsv or .jsonl."
        )


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    require_known_kind(path)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _WRITERS[path.suffix.lower()](file, columns, rows)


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
            f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to, and "
            "close the file if another program has it open."
        ) from error
