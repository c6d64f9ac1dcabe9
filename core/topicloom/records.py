"""The plain values that operations hand to scripts, the command line and the window."""

from dataclasses import dataclass, field
from typing import Any

from topicloom.wording import counted

VOTES = 5
EXPORTS = ("texts", "topics", "pairs", "checks")
MAP_MODEL = "som"
MAP_EXPORTS = ("nodes", "sentences", "documents", "map")
TRACKER = "tracker"
DIALOGUE_EXPORTS = ("turns", "segments", "transitions", "timeline")
# Each kind of import that has columns to choose, and what they can hold.
ROLES = {
    "texts": ("text", "id", "tag", "date"),
    "dialogues": ("dialogue", "turn", "speaker", "text", "time", "class", "article"),
    "articles": ("title", "text"),
}
ADDED = {"texts": "text", "dialogues": "turn", "articles": "article", "pairs": "answer"}
LAYERS = ("counts", "topic", "column", "difference", "document", "sentence")
PERIODS = ("day", "week", "month", "quarter", "year")
FORMATS = {
    "table": "A table (CSV or TSV)",
    "header": "A table, first row is the header",
    "no-header": "A table with no header",
    "jsonl": "JSON Lines",
    "lines": "One text per line",
}
STRATEGIES = {
    "informative": "Most informative",
    "variance": "Least certain texts",
    "tag": "Sharing a tag or keyword",
    "uniform": "At random",
}


@dataclass(frozen=True)
class Text:
    number: int  # Our own key. It rises in import order.
    id: str
    text: str
    cells: dict[str, Any]  # The whole row, as it was in the user's file.


@dataclass(frozen=True)
class Pair:
    a: Text
    b: Text


@dataclass(frozen=True)
class Check(Pair):
    """A pair drawn to check quality."""

    chance: float  # Of drawing this pair.
    population: int  # How many texts it was drawn from.


@dataclass(frozen=True)
class Answer:
    id_a: str
    id_b: str
    annotator: str
    same_votes: int
    different_votes: int
    time: str

    @property
    def same(self) -> bool | None:
        """The side with more votes. None for a tie or a skip."""
        tied = self.same_votes == self.different_votes
        return None if tied else self.same_votes > self.different_votes

    @property
    def skipped(self) -> bool:
        return self.same_votes + self.different_votes == 0


@dataclass(frozen=True)
class Roles:
    """Which of a file's columns is which."""

    text: str | None = None
    id: str | None = None
    tag: str | None = None
    date: str | None = None


@dataclass(frozen=True)
class Preview:
    kind: str
    columns: list[str]
    rows: list[list[str]]  # The first few.
    total: int
    roles: dict[str, str | None]
    notes: list[str]


@dataclass(frozen=True)
class Exported:
    rows: int
    note: str = ""
    what: str = ""  # For a file that is no table.

    def told(self, path: object) -> str:
        return f"Wrote {self.what or counted(self.rows, 'row')} to {path}. {self.note}".strip()


@dataclass
class ImportReport:
    added: int = 0
    skipped: dict[str, list[str]] = field(default_factory=dict)  # Reason: the places.
    notes: list[str] = field(default_factory=list)

    def skip(self, place: str, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(place)

    def include(self, other: ImportReport, source: str | None) -> None:
        self.added += other.added
        self.notes += [f"{source}: {note}" if source else note for note in other.notes]
        for reason, places in other.skipped.items():
            for place in places:
                self.skip(f"{place} of {source}" if source else place, reason)

    def details(self) -> list[str]:
        lines = []
        for reason, places in self.skipped.items():
            shown = ", ".join(places[:5]) + (", …" if len(places) > 5 else "")
            lines.append(f"Skipped {len(places):,} ({reason}): {shown}.")
        return lines + self.notes
