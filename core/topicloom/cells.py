"""Cells as the user typed them: 1.10 in a JSON file stays 1.10, and stays a number."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any


class Number(str):
    """A JSON number in its own spelling."""

    __slots__ = ()


ABSENT: Any = object()  # The cell of a column that a row does not have.

from_json = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number).decode
_plain_json = json.JSONEncoder(ensure_ascii=False).encode


_FLAT = {str, int, float, bool, type(None)}


def to_json(value: Any) -> str:
    if type(value) is dict and _FLAT.issuperset(map(type, value.values())):
        return _plain_json(value)
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, dict):
        members = [f"{_plain_json(key)}: {to_json(item)}" for key, item in value.items()]
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(to_json, value)) + "]"
    return _plain_json(value)


def as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if value is None or value is ABSENT:
        return ""
    return str(value) if isinstance(value, str) else to_json(value)


def as_texts(given: Iterable[Any]) -> list[str]:
    """What a script passes as texts: one string or many, with None or NaN where one is missing."""
    values = [given] if isinstance(given, str) else given
    return ["" if value != value else as_text(value).strip() for value in values]


def natural_order(cell: str) -> tuple[int, float, str]:
    """A key that sorts numbers by size, then other cells by spelling, then empty ones."""
    if re.fullmatch(r"-?\d+(\.\d+)?", cell):
        return 0, float(cell), ""
    return 1 if cell else 2, 0, cell[:200].casefold()


def from_python(value: Any) -> Any:
    """A cell from a DataFrame or a typed file, as if it came from JSON."""
    if value is None or isinstance(value, bool) or type(value) is str:
        return value
    if isinstance(value, dict):
        return {str(key): from_python(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(from_python, value))
    if hasattr(value, "tolist"):  # numpy's and pandas's own types.
        return from_python(value.tolist())
    if (text := str(value)) in ("nan", "NaT", "<NA>"):
        return None
    if isinstance(value, int | float) and "inf" not in text:
        return Number(text)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return text.removesuffix(" 00:00:00") if isinstance(value, datetime) else text
