"""The plain values that operations hand to scripts, the command line and the window."""

import getpass
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topicloom.wording import counted, duration, percent

VOTES = 5
EXPORTS = ("texts", "topics", "pairs", "checks", "shares", "codebook", "counts", "respondents")
MAP_MODEL = "som"
MAP_EXPORTS = ("nodes", "sentences", "documents", "map")
ROUND_EXPORTS = ("judgments", "consensus", "annotators", "study")
CHARTED = ("topics", "shares", "map", "timeline", "transitions", "annotators", "study")
ALL_SHEETS = "*"  # No sheet can be called that.
CODES = "codes"
NO_CODE = "No code fits"
RESPONDENT, QUESTION = "respondent", "question"
BATCH = "batch"
BATCH_FORMS = {
    "page": "A web page for each person",
    "project": "A Topicloom file for each person",
    "mturk": "Mechanical Turk",
    "toloka": "Toloka",
    "label-studio": "Label Studio",
    "doccano": "doccano",
    "prodigy": "Prodigy",
}
ANSWERS = "answers"  # Pairs, proportions, labels or a batch, whichever a file holds.
JUDGED = ("proportions", "labels")
TRACKER = "tracker"
DIALOGUE_EXPORTS = ("turns", "segments", "transitions", "timeline")
ALL_EXPORTS = (*EXPORTS, "report", *MAP_EXPORTS, *DIALOGUE_EXPORTS, *ROUND_EXPORTS)
# Each kind of import that has columns to choose, and what they can hold.
ROLES: dict[str, tuple[str, ...]] = {
    "texts": ("text", "id", "tag", "date"),
    "dialogues": ("dialogue", "turn", "speaker", "text", "time", "class", "article"),
    "articles": ("title", "text"),
    "pairs": (),
    BATCH: (),
    "codebook": (),
    "proportions": ("item", "annotator"),
    "labels": ("item", "annotator", "label"),
}
SLICE_KEYS = "ABCDEFGHIJLMNOPQRSTVWXYZ"  # K skips and U undoes.
ADDED = {"texts": "text", "dialogues": "turn", "articles": "article", "pairs": "answer"}
ADDED |= dict.fromkeys(JUDGED, "judgment") | {BATCH: "answer", "codebook": "code"}
LAYERS = ("counts", "topic", "column", "difference", "document", "sentence")
PERIODS = ("day", "week", "month", "quarter", "year")
FORMATS = {
    "table": "A table (CSV or TSV)",
    "header": "A table, first row is the header",
    "no-header": "A table with no header",
    "jsonl": "JSON or JSON Lines",
    "lines": "One text per line",
    "whole": "One text, the whole file",
}
STRATEGIES = {
    "informative": "Most informative",
    "variance": "Least certain texts",
    "tag": "Sharing a tag or keyword",
    "uniform": "At random",
}


def annotator_name(given: str | None = None) -> str:
    """The given name, or else the login name."""
    with suppress(OSError, KeyError):
        return str(given or "").strip() or getpass.getuser()
    return "anonymous"


@dataclass(frozen=True)
class Interval:
    value: float
    low: float  # The ends of a 95% interval.
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.low:.0%} to {self.high:.0%})"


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
    seconds: float | None = None

    @property
    def same(self) -> bool | None:
        """The side with more votes. None for a tie or a skip."""
        tied = self.same_votes == self.different_votes
        return None if tied else self.same_votes > self.different_votes

    @property
    def skipped(self) -> bool:
        return self.same_votes + self.different_votes == 0


@dataclass(frozen=True)
class Category:
    name: str
    topic: int | None = None  # The topic that it was frozen from. 0 stands for all not on offer.
    hint: str = ""
    examples: list[int] = field(default_factory=list, repr=False)  # That topic's texts, by number.


@dataclass(frozen=True)
class Code:
    topic: int
    name: str
    definition: str = ""
    examples: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CodeCount:
    HEADINGS = ("Code", ">Texts", ">Share", ">By people", ">By the model", ">Range")

    name: str
    by_people: int
    by_model: int
    low: int  # With only the model's sure texts.
    high: int  # With every text that it thinks could have the code.
    share: float  # Of the texts that people or the model have read.

    def cells(self) -> list[str]:
        total, span = self.by_people + self.by_model, f"{self.low:,}–{self.high:,}"
        by = f"{self.by_people:,}", f"{self.by_model:,}"
        return [self.name, f"{total:,}", percent(self.share), *by, span]


@dataclass(frozen=True)
class Round:
    id: int
    name: str
    kind: str
    categories: list[Category] = field(repr=False)
    details: dict[str, Any] = field(repr=False)
    items: int
    judgments: int


@dataclass(frozen=True)
class Item:
    key: str
    text: str
    choices: list[Category]
    image: str | None = None


@dataclass(frozen=True)
class RunInfo:
    """A fit, as its latest run."""

    number: int
    run_id: int
    model: str
    topics: int
    seed: int
    created: str
    name: str
    seconds: float | None  # Of its first fit and every update since.
    settings: dict[str, Any]
    part: str  # Which texts it covers, if not all.
    is_current: bool

    @property
    def title(self) -> str:
        made = f"within {self.part}" if self.part else f"seed {self.seed}"
        return self.name or f"Run {self.number}: {self.model}, {self.topics} topics, {made}"

    @property
    def described(self) -> str:
        shown = {name: value for name, value in self.settings.items() if name != "topics" and value}
        return ", ".join(
            f"{name} {value}" for name, value in (shown | {"seed": self.seed}).items()
        ) + f", within {self.part}" * bool(self.part)

    @property
    def took(self) -> str:
        return "–" if self.seconds is None else duration(self.seconds)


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
    sheets: list[str]  # Of a workbook, with the one that was read.
    sheet: str | None


@dataclass(frozen=True)
class Exported:
    rows: int
    note: str = ""
    what: str = ""  # For a file that is no table.

    def told(self, path: object) -> str:
        return f"Wrote {self.what or counted(self.rows, 'row')} to {path}. {self.note}".strip()


@dataclass(frozen=True)
class Shared:
    files: list[Path]
    items: int
    known: int

    @property
    def told(self) -> str:
        tested = (
            f"{self.known or 'No'} known "
            f"{'answer was' if self.known == 1 else 'answers were'} mixed in."
        )
        return f"Wrote {counted(self.items, 'item')} to {self.files[0].parent}. {tested}"


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    skipped: dict[str, list[str]] = field(default_factory=dict)  # Reason: the places.
    notes: list[str] = field(default_factory=list)

    def skip(self, place: str, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(place)

    def include(self, other: ImportReport, source: str | None) -> None:
        self.added += other.added
        self.updated += other.updated
        self.notes += [f"{source}: {note}" if source else note for note in other.notes]
        for reason, places in other.skipped.items():
            for place in places:
                self.skip(f"{place} of {source}" if source else place, reason)

    def details(self) -> list[str]:
        lines = [f"Updated {self.updated:,}."] * bool(self.updated)
        for reason, places in self.skipped.items():
            shown = ", ".join(places[:5]) + (", …" if len(places) > 5 else "")
            lines.append(f"Skipped {len(places):,} ({reason}): {shown}" + "." * (len(places) <= 5))
        return lines + self.notes
