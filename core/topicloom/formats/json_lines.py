"""JSON Lines: an object, or a bare string, on each line."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from topicloom.cells import ABSENT, from_json, to_json
from topicloom.errors import TopicloomError
from topicloom.formats.table import Table
from topicloom.jobs import Job


def read(path: Path, content: str, job: Job) -> Table:
    table, columns = Table(path), {}
    for number, line in enumerate(io.StringIO(content, newline=None), 1):
        job.check()
        if not line.strip():
            table.report.skip(f"line {number}", "empty")
            continue
        try:
            row = from_json(line)
            if "\\u" in line:
                to_json(row).encode()  # Half of a surrogate pair is JSON, but not text.
        except (ValueError, RecursionError) as error:
            raise _unreadable(path, number, getattr(error, "msg", "broken content")) from error
        if type(row) is str:
            row = {"text": row}
        if not isinstance(row, dict):
            raise _unreadable(path, number, "not an object")
        columns.update(row)
        table.add(number, row)
    table.columns = list(columns)
    return table


def _unreadable(path: Path, number: int, cause: str) -> TopicloomError:
    return TopicloomError(
        f"Line {number} of {path.name} is not valid JSON Lines ({cause}). "
        'Put one whole object on each line, such as {"text": "…"}.'
    )


def write(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    for row in rows:
        cells = {name: cell for name, cell in zip(columns, row, strict=True) if cell is not ABSENT}
        file.write(to_json(cells) + "\n")
