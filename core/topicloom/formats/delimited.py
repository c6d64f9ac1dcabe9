"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import header
from topicloom.formats.roles import is_usual_name
from topicloom.formats.table import MOST_BYTES, Table
from topicloom.jobs import Job

Rows = list[tuple[int, tuple[str, ...]]]  # Each with the line that it starts on.

_SEPARATORS = [",", ";", "\t", "|"]
_ONE_COLUMN = "\x1f"
_SAMPLE_ROWS = 200
_FENCE = re.compile(r"```\w*")  # Around a table that was copied from a chat or a wiki.
# A spreadsheet runs such a cell as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?![-+]?[\d.,]*\d(?:[eE][-+]?\d+)?\Z|-\Z)(?:[\t\r]| *[-+=@])")
_OUR_COLUMNS = ({"topic_name", "confidence"}, {"id_a", "id_b"}, {"predicted_class"})

csv.field_size_limit(MOST_BYTES)


def read(path: Path, content: str, has_header: bool | None, job: Job) -> Table:
    table, rows = Table(path), []
    for line, row in _parse(path, content, _separator(content), job):
        if len(row) == 1 and _FENCE.fullmatch(row[0]):
            table.report.skip(f"line {line}", "code fence")
        elif any(map(str.strip, row)):
            rows.append((line, row))
        else:
            table.report.skip(f"line {line}", "empty")
    if not rows:
        return table
    top = header.top_of_table([row for _, row in rows[:_SAMPLE_ROWS]])
    for line, _ in rows[:top]:
        table.report.skip(f"line {line}", "title above the table")
    line, first = rows[top]
    if has_header is None:
        has_header = header.is_header([row for _, row in rows[top : top + _SAMPLE_ROWS]])
        if not has_header:
            table.report.notes.append(
                f"Line {line} looks like data, so it was not used as a header."
            )
        elif not any(map(is_usual_name, first)):
            table.report.notes.append(f"Line {line} was read as the header, not as a text.")
    _fill(table, first if has_header else (), len(first), rows[top + has_header :], job)
    return table


def _separator(content: str) -> str:
    from clevercsv import Detector

    sample = content.lstrip()[:8000].replace("\0", " ")  # The detector refuses NUL.
    lines = sample.splitlines() or [""]
    # A lone column's texts may hold commas that nobody quoted.
    if is_usual_name(lines[0].strip('"')) and not any(map(lines[0].count, _SEPARATORS)):
        return _ONE_COLUMN
    if len(content) > 8000 and len(lines) > 2:
        sample = "\n".join(lines[:-1])
    dialect = Detector().detect(sample, delimiters=_SEPARATORS) if sample else None
    found = dialect.delimiter if dialect else ""
    # The header settles it where the texts' own punctuation outweighs the separator.
    for line in lines[:5]:
        for separator in [found or ",", *_SEPARATORS]:
            cells = [cell.strip('" ') for cell in line.split(separator)]
            if len(cells) > 1 and any(map(is_usual_name, cells)) and max(map(len, cells)) < 40:
                return separator
    return found or _ONE_COLUMN


def _parse(path: Path, content: str, separator: str, job: Job) -> Rows:
    def rows(quoted: bool) -> Rows:
        reader = csv.reader(
            io.StringIO(content, newline=""),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=quoted and f'{separator} "' in content[:200].partition("\n")[0],
            strict=True,
        )
        found, line = [], 1
        try:
            for row in reader:
                job.check()
                found.append((line, tuple(row)))
                line = reader.line_num + 1
        except csv.Error as error:
            raise TopicloomError(
                f"The row at line {line} of {path.name} has a quotation mark that is not closed "
                'properly. Write a quotation mark inside a cell as "", or save the file again '
                "from a spreadsheet."
            ) from error
        return found

    if separator not in ("\t", _ONE_COLUMN) or '"' not in content:
        return rows(quoted=True)
    # Many programs write tab-separated files with no quoting at all.
    raw = rows(quoted=False)
    try:
        quoted = rows(quoted=True)
    except TopicloomError:
        return raw
    even = separator == "\t" and len({len(row) for _, row in raw if row}) == 1
    return raw if even and len(quoted) < len(raw) else quoted


def _fill(table: Table, names: tuple[str, ...], width: int, rows: Rows, job: Job) -> None:
    # A separator at the end of every line makes no column.
    while not "".join(names[width - 1 : width]).strip() and width > 1:
        if any("".join(row[width - 1 : width]).strip() for _, row in rows):
            break
        width -= 1
    table.columns = columns = header.column_names(names, width)
    ours = any(marks <= set(columns) for marks in _OUR_COLUMNS)
    for line, row in rows:
        job.check()
        if len(row) > width and any(map(str.strip, row[width:])):
            raise TopicloomError(
                f"Line {line} of {table.path.name} has {len(row)} cells, but the table has "
                f"{width} columns. Put quotation marks around a text that holds the separator, "
                "or import the file as one text per line."
            )
        if row == names:
            table.report.skip(f"line {line}", "the header again")
            continue
        cells = [*(map(_unguarded, row) if ours else row), *[""] * (width - len(row))]
        table.add(f"line {line}", dict(zip(columns, cells, strict=False)))


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write(
    file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ","
) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    file.write("\ufeff")
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(_guarded, columns))
    for row in rows:
        writer.writerow([c if type(c) in (int, float) else _guarded(as_text(c)) for c in row])
