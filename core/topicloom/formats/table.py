"""What every reader returns, and the step that they share: a file's bytes as text."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import chardet

from topicloom.errors import TopicloomError
from topicloom.records import ImportReport

MOST_BYTES = 1 << 30


@dataclass
class Table:
    path: Path
    columns: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # Where each row is, such as "line 7".
    report: ImportReport = field(default_factory=ImportReport)

    def add(self, place: str, row: dict[str, Any]) -> None:
        self.places.append(place)
        self.rows.append(row)

    def column(self, wanted: str) -> str:
        """The column of this name, whatever its letter case or spacing."""
        if wanted in self.columns:
            return wanted
        for name in self.columns:
            if plain_name(name) == plain_name(wanted):
                return name
        raise TopicloomError(
            f"{self.path.name} has no column “{wanted}”. Choose from: {self.listed_columns}."
        )

    @property
    def listed_columns(self) -> str:
        return ", ".join(f"“{name[:40]}”" for name in self.columns[:30])


def plain_name(column: str) -> str:
    return "_".join(column.casefold().split())


def read_text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise TopicloomError(f"{path.name} is over 1 GB. Split it and import the parts.")
    data = path.read_bytes()
    if not data:
        return ""
    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        raise TopicloomError(
            f"{path.name} is not a text file. Save it as CSV, JSON Lines or plain text, "
            "and import that."
        )
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TopicloomError(
            f"{path.name} mixes character encodings, near line {line}. Save it as UTF-8."
        ) from error


def free(items: list[Any]) -> None:
    """Freeing a long list at once would hold up every other thread."""
    while items:
        del items[-2000:]
