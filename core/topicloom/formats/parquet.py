"""Parquet, through Arrow."""

from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from topicloom.cells import ABSENT, Number, as_text, from_python
from topicloom.formats import header, kinds
from topicloom.formats.table import Table
from topicloom.jobs import Job

_BATCH = 5000


def read(path: Path, job: Job) -> Table:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            facts = file.metadata
            groups = map(facts.row_group, range(facts.num_row_groups))
            kinds.require_small(
                path, max(sum(g.total_byte_size for g in groups), facts.num_rows * 8), 1
            )
            names = [
                name for name in file.schema_arrow.names if not name.startswith("__index_level_")
            ]
            table, size = Table(path, header.column_names(names, len(names))), 0
            for batch in file.iter_batches(_BATCH, columns=names):
                job.progress(f"Reading {path.name}", len(table.rows) / facts.num_rows)
                kinds.require_small(path, size := size + batch.nbytes, 1)
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    row = dict(zip(table.columns, map(from_python, cells), strict=True))
                    table.add(f"row {len(table.rows) + 1}", row)
    except (pyarrow.ArrowException, ValueError) as error:
        raise kinds.damaged(path) from error
    return table


def _typed(cell: Any) -> Any:
    """A number from a JSON file stays one, unless that would change its spelling."""
    if isinstance(cell, Number) and len(cell) < 19:
        for kind in (int, float):
            if (kind is float or cell.lstrip("-").isdecimal()) and str(kind(cell)) == cell:
                return kind(cell)
    return None if cell is ABSENT else cell


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    import pyarrow
    from pyarrow.parquet import write_table

    plain = {int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    text = pyarrow.large_string()

    def as_strings(cells: Iterable[Any]) -> Any:
        return pyarrow.array(
            [None if c is None or c is ABSENT else as_text(c) for c in cells], text
        )

    def array(cells: Sequence[Any]) -> Any:
        if (found := set(map(type, cells))) & {Number, object}:
            found = set(map(type, typed := list(map(_typed, cells))))
        else:
            typed = list(cells)
        found.discard(type(None))
        if len(found) == 1 and (kind := found.pop()) in plain:
            return pyarrow.array(typed, plain[kind])
        return as_strings(cells)

    def joined(parts: list[Any]) -> Any:
        """A column of mixed kinds is text, so that no cell changes."""
        found = {part.type for part in parts if part.null_count < len(part)}
        kind = found.pop() if len(found) == 1 else text
        return pyarrow.chunked_array(
            [p if p.type == kind else as_strings(p.to_pylist()).cast(kind) for p in parts], kind
        )

    chunks: list[list[Any]] = [[] for _ in columns]
    for batch in batched(rows, _BATCH, strict=False):
        for parts, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            parts.append(array(cells))
    write_table(pyarrow.table(list(map(joined, chunks)), names=list(columns)), path)
