"""From rows of cells, as a CSV file or a sheet has them, to a table with named columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import batched, chain, islice
from pathlib import Path

from topicloom.errors import TopicloomError
from topicloom.formats import header
from topicloom.formats.roles import is_usual_name
from topicloom.formats.table import Cells, Table
from topicloom.jobs import Job

Rows = Iterable[tuple[int, Cells]]  # Each with the line that it starts on.

_SAMPLE_ROWS, _BATCH = 200, 500
_FENCE = re.compile(r"```\w*")  # Around a table that was copied from a chat or a wiki.
# A spreadsheet runs such a cell as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?![-+]?[\d.,]*\d(?:[eE][-+]?\d+)?\Z|-\Z)(?:[\t\r]| *[-+=@])")
_GUARDED = re.compile(r"'[\t\r ]*[-+=@\t\r]")


def guarded(cell: str) -> str:
    return f"'{cell}" if cell[:1] in "'\t\r -+=@" and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def read(
    path: Path, rows: Rows, has_header: bool | None, job: Job, may_be_guarded: bool = False
) -> Table:
    table, rows = Table(path), iter(rows)
    first = list(islice(_filled(table, rows), _SAMPLE_ROWS))
    if not first:
        return table
    top = header.top_of_table([row for _, row in first])
    for line, _ in first[:top]:
        table.report.skip(f"line {line}", "title above the table")
    line, names = first[top]
    if has_header is None:
        has_header = header.is_header([row for _, row in first[top:]])
        if not has_header:
            table.report.notes.append(
                f"Line {line} looks like data, so it was not used as a header."
            )
        elif not any(map(is_usual_name, names)):
            table.report.notes.append(f"Line {line} was read as the header, not as a text.")
    rest = first[top + has_header :]
    while has_header and any(_is_more_header(names, row) for _, row in rest[:2]):
        table.report.skip(f"line {rest.pop(0)[0]}", "another row of headings")
    _fill(
        table,
        names if has_header else (),
        len(names),
        chain(rest, rows),
        may_be_guarded,
        job,
    )
    return table


def _is_more_header(names: Cells, row: Cells) -> bool:
    """Qualtrics writes each question's wording under its name, and then an import id."""
    again = {("ResponseId", "Response ID"), ("StartDate", "Start Date")} & set(
        zip(names, row, strict=False)
    )
    return bool(again) or all(cell.startswith('{"ImportId"') for cell in row if cell)


def _filled(table: Table, rows: Rows) -> Iterator[tuple[int, Cells]]:
    for line, row in rows:
        if len(row) == 1 and _FENCE.fullmatch(row[0]):
            table.report.skip(f"line {line}", "code fence")
        elif "".join(row).strip():
            yield line, row
        else:
            table.report.skip(f"line {line}", "empty")


def _fill(table: Table, names: Cells, width: int, rows: Rows, guards: bool, job: Job) -> None:
    columns = header.column_names(names, width)
    if guards:
        columns = list(map(_unguarded, columns))
    # A separator at the end of every line makes no column.
    used = max((at + 1 for at, name in enumerate(names) if name.strip()), default=1)
    for batch in batched(rows, _BATCH, strict=False):
        job.check()
        lines, cells = zip(*batch, strict=True)
        joined = list(map("".join, cells))
        is_tidy = used == width > 1 and set(map(len, cells)) == {width} and names not in cells
        if (
            is_tidy
            and all(map(str.strip, joined))
            and not (guards and _GUARDED.search("\0".join(map("\0".join, cells))))
        ):
            table.places.packed.extend(lines)
            table.rows.packed.extend(cells)
            continue
        for line, row in _filled(table, batch):
            if row == names:
                table.report.skip(f"line {line}", "the header again")
                continue
            if "".join(row[used:]).strip():
                used = max(at + 1 for at, cell in enumerate(row) if cell.strip())
            if used > width:
                raise TopicloomError(
                    f"Line {line} of {table.path.name} has {len(row)} cells, but the table has "
                    f"{width} columns. Put quotation marks around a text that holds the "
                    "separator, or import the file as one text per line."
                )
            row = row[:width] + ("",) * (width - len(row))
            table.add(line, tuple(map(_unguarded, row)) if guards else row)
    table.columns = table.rows.names = columns[:used]
