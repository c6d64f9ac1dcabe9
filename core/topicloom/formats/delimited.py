"""CSV and TSV."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import grid
from topicloom.formats.roles import is_usual_name
from topicloom.formats.table import MOST_BYTES, Table
from topicloom.jobs import Job

_SEPARATORS = [",", ";", "\t", "|"]
_ONE_COLUMN = "\x1f"

csv.field_size_limit(MOST_BYTES)


def read(path: Path, content: str, has_header: bool | None, job: Job) -> Table:
    return grid.read(path, _parse(path, content, _separator(content)), has_header, job)


def _separator(content: str) -> str:
    sample = content.lstrip()[:8000].replace("\0", " ")  # The detector refuses NUL.
    lines = sample.splitlines() or [""]
    # A lone column's texts may hold commas that nobody quoted.
    if is_usual_name(lines[0].strip('"')) and not any(map(lines[0].count, _SEPARATORS)):
        return _ONE_COLUMN
    # A header with a usual name settles it, though the texts' own punctuation may be commoner.
    for line in lines[:5]:
        if fitting := [each for each in _SEPARATORS if _is_header(line, each)]:
            break
    if len(fitting) == 1:
        return fitting[0]
    from clevercsv import Detector

    if len(content) > 8000 and len(lines) > 2:
        sample = "\n".join(lines[:-1])
    dialect = Detector().detect(sample, delimiters=_SEPARATORS) if sample else None
    found = dialect.delimiter if dialect else ""
    return fitting[0] if fitting and found not in fitting else found or _ONE_COLUMN


def _is_header(line: str, separator: str) -> bool:
    cells = [cell.strip('" ') for cell in line.split(separator)]
    return len(cells) > 1 and any(map(is_usual_name, cells)) and max(map(len, cells)) < 40


def _parse(path: Path, content: str, separator: str) -> grid.Rows:
    def rows(quoted: bool) -> grid.Rows:
        reader = csv.reader(
            io.StringIO(content, newline=""),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=quoted and f'{separator} "' in content[:200].partition("\n")[0],
            strict=True,
        )
        line = 1
        try:
            for row in reader:
                yield line, tuple(row)
                line = reader.line_num + 1
        except csv.Error as error:
            raise TopicloomError(
                f"The row at line {line} of {path.name} has a quotation mark that is not closed "
                'properly. Write a quotation mark inside a cell as "", or save the file again '
                "from a spreadsheet."
            ) from error

    if separator not in ("\t", _ONE_COLUMN) or '"' not in content:
        return rows(quoted=True)
    # Many programs write tab-separated files with no quoting at all.
    try:
        count = sum(1 for _ in rows(quoted=True))
    except TopicloomError:
        return rows(quoted=False)
    widths = Counter(len(row) for _, row in rows(quoted=False))
    even = separator == "\t" and len(widths.keys() - {0}) == 1
    return rows(quoted=not (even and count < widths.total()))


def write(
    file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ","
) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    file.write("\ufeff")
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(grid.guarded, columns))
    for row in rows:
        writer.writerow([c if type(c) in (int, float) else grid.guarded(as_text(c)) for c in row])
