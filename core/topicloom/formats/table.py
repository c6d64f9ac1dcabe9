"""What every reader returns, and the step that they share: a file's bytes as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import chardet

from topicloom.cells import as_text
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.packed import BLOCK, Packed
from topicloom.jobs import Job
from topicloom.records import FORMATS, ImportReport


@dataclass(frozen=True)
class How:
    """What the user has said about reading a file."""

    format: str | None = None
    sheet: str | None = None
    is_preview: bool = False  # Then a guess is shown, where an import would ask.

    def __post_init__(self) -> None:
        require_choice("format", self.format or "table", FORMATS)

    @property
    def has_header(self) -> bool | None:
        return {"header": True, "no-header": False}.get(self.format or "")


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
    sheets: list[str] = field(default_factory=list)  # Of a workbook, with the one that was read.
    sheet: str | None = None
    titles: dict[str, str] = field(default_factory=dict)  # Of a folder's documents, by id.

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


def joined(path: Path, source: str, parts: dict[str, Table]) -> Table:
    """One under another, with a column that says which each row is from."""
    table, spellings = Table(path), dict[str, str]()
    for name, part in parts.items():
        renamed = {
            column: spellings.setdefault(column.casefold(), column) for column in part.columns
        }
        for place, row in zip(part.places, part.rows, strict=True):
            cells = {renamed[column]: cell for column, cell in row.items() if column in renamed}
            table.add(f"{place} of {name}", {source: name} | cells)
        table.report.include(part.report, name)
    table.columns = list(dict.fromkeys([*spellings.values(), source]))
    return table


def plain_name(column: str) -> str:
    return "_".join(column.casefold().split())


def _encoding(path: Path) -> str:
    facts = path.stat()
    return _detected(path, facts.st_mtime_ns, facts.st_size)


@lru_cache(8)
def _detected(path: Path, *_version: int) -> str:
    data = path.read_bytes()
    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True) if data else None
    if found and found["encoding"] is None:
        raise TopicloomError(
            f"{path.name} is not a text file, a table or a document. Save it as CSV or plain "
            "text, and import that."
        )
    return str(found["encoding"]) if found else "utf-8"


def lines_of(path: Path, job: Job) -> Iterator[str]:
    """With their line ends, and never all in memory."""
    done, size = 0, path.stat().st_size
    with path.open(encoding=_encoding(path), newline="") as file:
        try:
            while lines := file.readlines(1 << 16):
                job.progress(f"Reading {path.name}", min(1, done * (1 << 16) / size))
                done += 1
                yield from lines
        except UnicodeDecodeError as error:
            raise TopicloomError(
                f"{path.name} mixes character encodings. Save it as UTF-8."
            ) from error


def read_text(path: Path) -> str:
    return "".join(lines_of(path, Job()))


def head_of(path: Path) -> str:
    with path.open(encoding=_encoding(path), errors="replace", newline="") as file:
        return file.read(50_000)


def unclashing(name: str, taken: Sequence[str]) -> str:
    while name.casefold() in map(str.casefold, taken):
        name = f"topicloom_{name}"
    return name
