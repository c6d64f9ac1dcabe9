"""Finding a table's header row: under a title, or not there at all."""

import re
from collections import Counter
from collections.abc import Sequence

from topicloom.formats.roles import is_usual_name

Row = Sequence[str]

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/\- TZ+]*")
_MOST_TITLE_ROWS = 20


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _named(row: Row) -> bool:
    return any(map(is_usual_name, row))


def top_of_table(rows: Sequence[Row]) -> int:
    """How many rows of title stand above the table. `rows` are the first that are not empty."""
    width = Counter(map(_filled, reversed(rows))).most_common(1)[0][0]
    near_top = rows[:_MOST_TITLE_ROWS]
    if max(map(_filled, rows)) == 1:
        return next((index for index, row in enumerate(near_top[:4]) if _named(row)), 0)
    for index, row in enumerate(near_top):
        if _named(row) and _filled(row) >= width - 1:
            if all(_filled(above) < max(_filled(row), 2) for above in near_top[:index]):
                return index
            break
    return next((i for i, row in enumerate(near_top) if _filled(row) > max(width / 2, 1)), 0)


def is_header(rows: Sequence[Row]) -> bool:
    """Whether the first row names the columns, or is data like the rows under it."""
    first, rest = rows[0], rows[1:]
    if _named(first) and not any(_NUMBER_OR_DATE.fullmatch(cell) for cell in first):
        return True
    if len(set(filter(is_usual_name, first))) > 1:
        return True
    like_data = False
    for index, cell in enumerate(first):
        below = [row[index].strip() for row in rest if index < len(row) and row[index].strip()]
        if below and all(map(_NUMBER_OR_DATE.fullmatch, below)):
            if not _NUMBER_OR_DATE.fullmatch(cell.strip()):
                return True
            like_data = True
        like_data |= cell.strip() in below
    if _filled(first) == 1:
        # A survey's one column is headed by its question.
        name = "".join(first).strip()
        return not like_data and (len(name.split()) < 4 or name.endswith(("?", ":", "？")))
    return not like_data


def column_names(header: Row, width: int) -> list[str]:
    names: list[str] = []
    for index in range(width):
        name = base = (
            header[index].strip() if index < len(header) else ""
        ) or f"column {index + 1}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names
