"""CSV and TSV."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import grid
from topicloom.formats.kinds import MOST_BYTES
from topicloom.formats.roles import is_usual_name
from topicloom.formats.table import Table, head_of, lines_of
from topicloom.jobs import Job

_SEPARATORS = [",", ";", "\t", "|"]
_AS_IS = {int, float, type(None)}
_OURS = re.compile(r"topic_name|id_a\b|predicted_class|annotator")
_ONE_COLUMN = "\x1f"

csv.field_size_limit(MOST_BYTES)


def read(path: Path, has_header: bool | None, job: Job) -> Table:
    head = head_of(path)
    with path.open("rb") as file:
        # Our exports start with this mark, and keep these columns when they are saved again.
        is_ours = file.read(3) == codecs.BOM_UTF8 or bool(_OURS.search(head.partition("\n")[0]))
    return grid.read(path, _parse(path, head, _separator(head), job), has_header, job, is_ours)


def has_named_header(head: str) -> bool:
    """Whether a usual name heads several columns, which the next lines have too."""
    lines = [line for line in head[:8000].splitlines() if line.strip()]
    return any(
        _is_header(line, each) and all(each in below for below in lines[at + 1 : at + 2])
        for at, line in enumerate(lines[:4])
        for each in _SEPARATORS
    )


def _separator(content: str) -> str:
    if hint := re.match(r"sep=(.)\r?\n", content):  # As Excel reads it.
        return hint[1]
    sample = content.lstrip()[:8000].replace("\0", " ")  # The detector refuses NUL.
    lines = sample.splitlines() or [""]
    # A header with a usual name settles it, though the texts' own punctuation may be commoner.
    is_lone = is_usual_name(lines[0].strip('"'))
    for line in lines[:5]:
        if fitting := [each for each in _SEPARATORS if _is_header(line, each, 1 + is_lone)]:
            break
    if len(fitting) == 1:
        return fitting[0]
    # A lone column's texts may hold commas that nobody quoted.
    if is_lone and not fitting:
        return _ONE_COLUMN
    from clevercsv import Detector

    if len(content) > 8000 and len(lines) > 2:
        sample = "\n".join(lines[:-1])
    dialect = Detector().detect(sample, delimiters=_SEPARATORS) if sample else None
    found = dialect.delimiter if dialect else ""
    return fitting[0] if fitting and found not in fitting else found or _ONE_COLUMN


def _is_header(line: str, separator: str, names: int = 1) -> bool:
    cells = [cell.strip('" ') for cell in line.split(separator)]
    return len(cells) > 1 and sum(map(is_usual_name, cells)) >= names and max(map(len, cells)) < 40


def _parse(path: Path, head: str, separator: str, job: Job) -> grid.Rows:
    def rows(quoted: bool) -> grid.Rows:
        reader = csv.reader(
            lines_of(path, job),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=quoted and f'{separator} "' in head[:200].partition("\n")[0],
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

    if separator not in ("\t", _ONE_COLUMN) or not any('"' in x for x in lines_of(path, job)):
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
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ","
) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(grid.guarded, columns))
        writer.writerows(
            [c if type(c) in _AS_IS else grid.guarded(as_text(c)) for c in row] for row in rows
        )
