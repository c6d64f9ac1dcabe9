"""Writing a table to a file, whole or not at all."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from topicloom.drafts import replacing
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
