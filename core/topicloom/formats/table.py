"""What every reader returns, and the step that they share: a file's bytes as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import chardet

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats.packed import BLOCK, Packed
from topicloom.records import ImportReport

MOST_BYTES = 1 << 30


type Row = dict[str, Any]
type Cells = tuple[str, ...]


class Rows:
    """Rows as dictionaries. Those given as cells stay tuples, which is far cheaper."""

    def __init__(self) -> None:
        self.names: list[str] = []  # Of the cells in a tuple.
        self.packed = Packed[Row | Cells]()

    def _named(self, row: Row | Cells) -> Row:
        return row if isinstance(row, dict) else dict(zip(self.names, row, strict=False))

    def __len__(self) -> int:
        return len(self.packed)

    def __iter__(self) -> Iterator[Row]:
        return map(self._named, self.packed)

    def __getitem__(self, index: int) -> Row:
        return self._named(self.packed[index])

    def sample(self, count: int) -> list[Row]:
        """About so many, evenly spread."""
        rows = list(chain.from_iterable(self.packed.blocks(len(self) // (10 * BLOCK) + 1)))
        return list(map(self._named, rows[:: len(rows) // count + 1]))

    def columns(self, names: Sequence[str]) -> Iterator[list[Sequence[str]]]:
        """These columns as text, some thousand rows at a time."""
        if self.names:
            yield from self.packed.columns(list(map(self.names.index, names)))
            return
        for block in self.packed.blocks():
            rows = list(map(self._named, block))
            yield [[as_text(row.get(name)) for row in rows] for name in names]


class Places:
    """Where each row is, such as "line 7"."""

    def __init__(self) -> None:
        self.packed = Packed[int | str]()

    @staticmethod
    def _named(place: int | str) -> str:
        return f"line {place}" if isinstance(place, int) else place

    def __iter__(self) -> Iterator[str]:
        return map(self._named, self.packed)

    def __getitem__(self, index: int) -> str:
        return self._named(self.packed[index])


@dataclass
class Table:
    path: Path
    columns: list[str] = field(default_factory=list)
    rows: Rows = field(default_factory=Rows)
    places: Places = field(default_factory=Places)
    report: ImportReport = field(default_factory=ImportReport)

    def add(self, place: int | str, row: Row | Cells) -> None:
        """A number is a line of the file."""
        self.places.packed.extend([place])
        self.rows.packed.extend([row])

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
