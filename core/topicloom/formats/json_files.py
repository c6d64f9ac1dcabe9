"""JSON, and JSON Lines: an object, or a bare string, for each row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from topicloom.cells import ABSENT, from_json, to_json
from topicloom.errors import TopicloomError
from topicloom.formats.table import Table, lines_of, read_text
from topicloom.jobs import Job

MOST_NESTED = 100


def _parsed(path: Path, content: str, line: int | None = None) -> Any:
    try:
        value = from_json(content)
        if content.count("[") + content.count("{") > MOST_NESTED and _depth(value) > MOST_NESTED:
            raise RecursionError
        if "\\ud" in content or "\\uD" in content:
            to_json(value).encode()  # Half of a surrogate pair is JSON, but not text.
    except RecursionError as error:
        raise TopicloomError(
            f"{path.name} is nested over {MOST_NESTED} levels deep. Save it as flat rows."
        ) from error
    except ValueError as error:
        number = line or getattr(error, "lineno", 1)
        raise _unreadable(
            path, f"Line {number}", getattr(error, "msg", "broken content")
        ) from error
    return value


def _depth(value: Any) -> int:
    level, depth = [value], 0
    while level := [each for each in level if isinstance(each, dict | list)]:
        level = [x for each in level for x in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth


def _unreadable(path: Path, place: str, cause: str) -> TopicloomError:
    return TopicloomError(
        f"{place} of {path.name} is not valid JSON ({cause}). Write a list of objects, or one "
        'whole object on each line, such as {"text": "…"}.'
    )


def has_lines(path: Path, job: Job) -> bool:
    """Whether the first line is a whole value, with more after it."""
    lines = filter(str.strip, lines_of(path, job))
    first = next(lines, "")
    with suppress(TopicloomError):
        return not first or (next(lines, None) is not None and _parsed(path, first) is not None)
    return path.suffix.lower() in (".jsonl", ".ndjson") and first.strip() not in ("[", "{")


def whole(path: Path) -> Any:
    return _parsed(path, read_text(path))


def read(path: Path, job: Job) -> Table:
    table, columns = Table(path), dict[str, None]()

    def lines() -> Iterator[tuple[int | str, Any]]:
        for number, line in enumerate(lines_of(path, job), 1):
            if line.strip():
                yield number, _parsed(path, line, number)
            else:
                table.report.skip(f"line {number}", "empty")

    def items() -> Iterator[tuple[int | str, Any]]:
        value = whole(path)
        is_row = path.suffix.lower() in (".jsonl", ".ndjson") and not isinstance(value, list)
        return (
            (f"item {n}", row) for n, row in enumerate([value] if is_row else rows_in(value), 1)
        )

    for place, row in lines() if has_lines(path, job) else items():
        job.check()
        if type(row) is str or row is None:
            row = {"text": row}
        if not isinstance(row, dict):
            raise _unreadable(
                path, f"Line {place}" if isinstance(place, int) else place.title(), "not an object"
            )
        columns.update(dict.fromkeys(row))
        table.add(place, row)
    table.columns = list(columns)
    return table


def rows_in(value: Any) -> list[Any]:
    """A list, however it is wrapped: as by a web service, by pandas, or by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    names, parts = list(value), list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        columns = list(map(str, value["columns"]))
        return [
            dict(zip(columns, r, strict=False)) if isinstance(r, list) else r for r in value["data"]
        ]
    lists = [part for part in parts if isinstance(part, list)]
    if records := [each for each in lists if each and isinstance(each[0], dict)]:
        return max(records, key=len)
    if len(lists) == len(parts) and len(set(map(len, lists))) == 1:
        return [dict(zip(names, row, strict=True)) for row in zip(*lists, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        keys = list(parts[0])
        if all(key.isdecimal() for key in keys):
            return [{name: value[name].get(key) for name in names} for key in keys]
        if len(parts) == 1 and any(isinstance(each, list) for each in parts[0].values()):
            return rows_in(parts[0])
        return [{"id": name} | part for name, part in value.items()]
    if "text" in value or not all(type(part) is str for part in parts):
        return max(lists, key=len) if lists and "text" not in value else [value]
    return [{"id": name, "text": text} for name, text in value.items()]


def write(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], as_list: bool = False
) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("[" * as_list)
        for at, row in enumerate(rows):
            cells = {
                name: cell for name, cell in zip(columns, row, strict=True) if cell is not ABSENT
            }
            file.write(f"{',' * bool(at)}\n{to_json(cells)}" if as_list else f"{to_json(cells)}\n")
        file.write("\n]\n" * as_list)
