"""The plain values that operations hand to scripts, the command line and the window."""

from dataclasses import dataclass, field
from typing import Any

VOTES = 5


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


@dataclass
class ImportReport:
    added: int = 0
    skipped: dict[str, list[str]] = field(default_factory=dict)  # Reason: the places.
    notes: list[str] = field(default_factory=list)

    def skip(self, place: str, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(place)

    def details(self) -> list[str]:
        lines = []
        for reason, places in self.skipped.items():
            shown = ", ".join(places[:5]) + (", …" if len(places) > 5 else "")
            lines.append(f"Skipped {len(places):,} ({reason}): {shown}.")
        return lines + self.notes
