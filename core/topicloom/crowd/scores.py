"""A study's results: accuracy and plurality accuracy (Augustin 2020, section 5.3.4.2)."""

from dataclasses import dataclass

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.records import Interval

_Z = 1.96
PASS_MARK = 2 / 3  # Of the known-answer tasks.


@dataclass(frozen=True)
class Score:
    name: str  # Of the run.
    tasks: int  # That have answers.
    answers: int
    accuracy: Interval | None
    plurality: Interval | None


@dataclass(frozen=True)
class Findings:
    scores: list[Score]
    chance: float
    failed: list[str]  # Who missed the known-answer tasks. Their answers do not count.

    @property
    def verdict(self) -> str:
        found = [(each.accuracy, each.name) for each in self.scores if each.accuracy]
        if len(found) < 2:
            return ""
        (best, name), (second, _) = sorted(found, key=lambda each: -each[0].value)[:2]
        # Newcombe's interval for a difference.
        doubt = np.hypot(best.value - best.low, second.high - second.value)
        if best.value - second.value > doubt:
            return f"“{name}” is ahead by more than chance explains. "
        return "No run is clearly ahead. "

    @property
    def summary(self) -> str:
        missed = f" Not counted, for missing the easy tasks: {', '.join(self.failed)}."
        return (
            f"{self.verdict}Guessing gives {self.chance:.0%}. Ranges are 95% intervals."
            + missed * bool(self.failed)
        )


def wilson(share: float, count: float) -> Interval:
    spare = _Z**2 / count
    centre = (share + spare / 2) / (1 + spare)
    half = _Z * np.sqrt(share * (1 - share) / count + spare / (4 * count)) / (1 + spare)
    return Interval(share, max(0.0, float(centre - half)), min(1.0, float(centre + half)))


def score(name: str, tally: Floats, answers: Ints) -> Score:
    """`tally` has each task's votes for each option."""
    answers, tally = answers[tally.any(axis=1)], tally[tally.any(axis=1)].astype(float)
    if not len(tally):
        return Score(name, 0, 0, None, None)
    right, asked = tally[np.arange(len(tally)), answers], tally.sum(axis=1)
    accuracy, total = float(right.sum() / asked.sum()), float(asked.sum())
    # Answers to one task are alike, so they are worth fewer independent ones.
    variance = ((right - accuracy * asked) ** 2).sum() / total**2
    worth = accuracy * (1 - accuracy) / variance if variance > 1e-12 else len(tally)
    # A tie is worth what breaking it at random would give on average.
    best = tally.max(axis=1)
    won = (right == best) / (tally == best[:, None]).sum(axis=1)
    return Score(
        name,
        len(tally),
        round(total),
        wilson(accuracy, float(np.clip(worth, len(tally), total))),
        wilson(float(won.mean()), len(tally)),
    )
