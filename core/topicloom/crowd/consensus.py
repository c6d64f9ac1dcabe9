"""What a set of judgments comes to, by name, as scripts, commands and the window see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from topicloom.arrays import Floats, Ints, normalised
from topicloom.crowd import aggregation, agreement
from topicloom.crowd.judgments import Estimate, Judgments
from topicloom.crowd.settings import LABELS, PROPORTIONS, Settings
from topicloom.crowd.task import Task
from topicloom.errors import require_choice
from topicloom.jobs import Job

ENOUGH = 5  # Shared items, before agreement means much.
_NEAR = 0.75  # A pie that overlaps the known one by this much has got it right.


@dataclass(frozen=True, eq=False)
class Sheet:
    """Judgments with their names."""

    items: list[str]
    people: list[str]
    categories: list[str]
    judgments: Judgments
    # Where items offer different categories: for each item, the category behind each column.
    # Methods work on the columns, or a random answer would seem to know the item's topics.
    offered: Ints | None = None
    paces: Mapping[str, float] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()

    def spread(self, rows: Floats, items: Ints | slice = slice(None)) -> Floats:
        """From a column for each choice to a column for each category."""
        if self.offered is None:
            return rows
        wide = np.zeros((len(rows), len(self.categories)), rows.dtype)
        np.put_along_axis(wide, self.offered[items], rows, axis=1)
        return wide


@dataclass(frozen=True)
class Annotator:
    name: str
    judgments: int
    compared: int  # Those of items that a trusted person judged too, or that are known.
    reliability: float  # From 0 to 1. With nothing compared, what is usual in this crowd.
    reason: str  # Why they were flagged, or "".
    pace: float | None  # The median seconds for an answer.
    known_right: int
    known_asked: int
    left_out: bool

    @property
    def flagged(self) -> bool:
        return bool(self.reason)

    def cells(self) -> list[str]:
        """As tables show them."""
        return [
            self.name,
            f"{self.judgments:,}",
            "–" if self.pace is None else f"{self.pace:.1f} s",
            f"{self.reliability:.0%}" if self.compared >= ENOUGH else "–",
            f"{self.known_right} of {self.known_asked}" if self.known_asked else "–",
            "Left out" if self.left_out else f"Flagged: {self.reason}" * self.flagged,
        ]


class Consensus:
    def __init__(self, sheet: Sheet, method: str | None, settings: Settings, job: Job) -> None:
        self.sheet, self.items, self.categories = sheet, sheet.items, sheet.categories
        self.kind = LABELS if sheet.judgments.are_labels else PROPORTIONS
        self.notes: list[str] = []
        self._everyone = Task(sheet.judgments, settings, job)
        kept = np.array([name not in sheet.left_out for name in sheet.people], bool)
        self._task = (
            self._everyone if kept.all() else Task(sheet.judgments.only(kept), settings, job)
        )
        self._counted = self._task.judgments
        self.method = aggregation.method_for(self._task, method)
        self._estimate: Estimate = aggregation.estimate(self._task, self.method)
        self.shares = sheet.spread(self._estimate.shares)
        self.counts = self._counted.coverage

    @cached_property
    def _leaders(self) -> Ints:
        """Never a label that nobody gave: with little overlap, a model can drift to one."""
        given = self._counted.anchored(self._counted.tally()) > 0
        return np.asarray(np.where(self.sheet.spread(given * 1.0), self.shares, -1).argmax(axis=1))

    @cached_property
    def labels(self) -> list[str | None]:
        """Each item's label, or largest category. None where the method cannot decide."""
        rows = zip(self._leaders.tolist(), self._estimate.undecided.tolist(), strict=True)
        return [None if undecided else self.categories[at] for at, undecided in rows]

    @cached_property
    def confidence(self) -> Floats:
        tempered = self._estimate.tempered if self.kind == LABELS else None
        shares = self.shares if tempered is None else self._counted.anchored(tempered)
        return np.asarray(shares[np.arange(len(self.items)), self._leaders])

    @cached_property
    def margins(self) -> Floats:
        weights = self._estimate.weights
        weights = np.ones(len(self._counted.items), np.float32) if weights is None else weights
        if self.kind == LABELS:
            return np.full(self.shares.shape, np.nan)
        return self.sheet.spread(agreement.margins(self._counted, self._estimate.shares, weights))

    @cached_property
    def trusted(self) -> Floats:
        """For each item, how many trusted people's worth of judgments it has."""
        judged = len(self._counted.items) > 0
        return self._counted.per_item(self._task.weights) if judged else self.counts * 0.0

    @cached_property
    def alpha(self) -> float | None:
        return agreement.alpha(self._counted)

    CODE_HEADINGS = ("Code", ">Times given", ">Alpha")

    def by_code(self) -> list[list[str]]:
        return [
            [name, f"{count:,}", "–" if alpha is None else f"{alpha:z.2f}"]
            for name, (alpha, count) in self.alphas.items()
        ]

    @cached_property
    def alphas(self) -> dict[str, tuple[float | None, int]]:
        """For each category, alpha on whether it was given at all, and how often it was."""
        counted, found = self._counted, {}
        given = self.sheet.spread(counted.vectors(np.arange(len(counted.items))), counted.items) > 0
        for name, column in zip(self.categories, given.T, strict=True):
            one = replace(
                counted, values=column.astype(np.int64), known=np.zeros((len(self.items), 2))
            )
            found[name] = agreement.alpha(one), int(column.sum())
        return found

    @property
    def agreement(self) -> str:
        if not (self.counts > 1).any():
            return "No shared items"
        if self.alpha is None:
            return "Every shared item has the same answer"
        if (self.counts > 1).sum() < ENOUGH:
            return "Too few shared items to measure agreement"
        level = "good" if self.alpha >= 0.8 else "fair" if self.alpha >= 0.667 else "low"
        return f"Agreement is {level}: Krippendorff’s alpha {self.alpha:z.2f}"

    @cached_property
    def disagreement(self) -> Floats:
        """For each item, from 0 to 1. With labels, the share of unflagged pairs who differ."""
        reasons = self._task.screening.reasons if len(self._counted.items) else []
        trusted = self._counted.only(np.array([not each for each in reasons], bool))
        return np.asarray(agreement.scatter(trusted) / np.maximum(trusted.coverage - 1, 1))

    @cached_property
    def disputed(self) -> list[int]:
        """Places of the items that people differ on and that are not settled, the worst first."""
        found = np.flatnonzero((self.disagreement > 1e-4) & ~self._counted.is_known)
        worst = self.disagreement[found] * (1 - 0.5 / self.counts[found])
        return list(found[np.argsort(-worst, kind="stable")].tolist())

    def described(self, shares: Floats) -> str:
        """The largest of a row of shares, in words."""
        places = [at for at in np.argsort(-shares, kind="stable")[:3] if shares[at] >= 0.05]
        return ", ".join(f"{self.categories[at]} {shares[at]:.0%}" for at in places)

    def answers(self, item: int) -> dict[str, Floats]:
        """What each person said of the item at this place, as shares of the categories."""
        judgments = self.sheet.judgments
        rows = np.flatnonzero(judgments.items == item)
        shares = self.sheet.spread(judgments.vectors(rows), judgments.items[rows])
        return {
            self.sheet.people[p]: row for p, row in zip(judgments.people[rows], shares, strict=True)
        }

    @cached_property
    def annotators(self) -> list[Annotator]:
        sheet, judgments = self.sheet, self.sheet.judgments
        if not len(judgments.items):
            return []
        screening, own = self._everyone.screening, self._estimate.reliability
        reliability = screening.reliability if own is None else own
        is_trusted = np.equal(screening.reasons, "")[judgments.people] * 1.0
        witnessed = judgments.per_item(is_trusted)[judgments.items] > is_trusted
        compared = judgments.per_person(witnessed | judgments.is_known[judgments.items])
        tested = np.flatnonzero(judgments.is_known[judgments.items])
        shared = np.minimum(judgments.vectors(tested), judgments.known[judgments.items[tested]])
        asked, right = (
            np.bincount(judgments.people[rows], minlength=len(sheet.people)).tolist()
            for rows in (tested, tested[shared.sum(axis=1) >= _NEAR - 1e-6])
        )
        return [
            Annotator(
                name, int(judgments.workload[at]),
                int(compared[at]), float(reliability[at]),
                screening.reasons[at], sheet.paces.get(name), right[at], asked[at],
                name in sheet.left_out,
            )
            for at, name in enumerate(sheet.people)
        ]  # fmt: skip

    def _person(self, name: str) -> int:
        require_choice("annotator", name, self.sheet.people)
        return self.sheet.people.index(name)

    def confusion(self, name: str) -> Floats:
        """For the items of each category by consensus, what this person said on average."""
        judgments = self.sheet.judgments
        rows = np.flatnonzero((judgments.people == self._person(name)) & judgments.comparable)
        rows = rows[self.shares[judgments.items[rows]].any(axis=1)]
        items, matrix = judgments.items[rows], np.zeros((len(self.categories),) * 2)
        np.add.at(matrix, self._leaders[items], self.sheet.spread(judgments.vectors(rows), items))
        return normalised(matrix)

    def kappas(self, name: str) -> dict[str, tuple[float | None, int]]:
        """Kappa with each person who shares items with this one, and how many."""
        found, counts = agreement.kappas(self.sheet.judgments, self._person(name))
        return {
            self.sheet.people[at]: (
                None if np.isnan(found[at]) else float(found[at]),
                int(counts[at]),
            )
            for at in np.argsort(-counts, kind="stable")
            if counts[at]
        }
