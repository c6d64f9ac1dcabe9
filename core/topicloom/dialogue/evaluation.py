"""Scoring trackers on dialogues that they did not learn from."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from topicloom.arrays import Bools, Ints
from topicloom.dialogue.turns import Known, Predictions, Turns
from topicloom.wording import counted

_HELD_OUT = 0.2
ENOUGH = 30  # Held-out labels, before a score means much.
_PARTS = {"classes": "Class", "teacher": "TF-IDF", "articles": "Article"}


class Scores(NamedTuple):
    accuracy: float
    precision: float
    recall: float
    f1: float


def scores(truth: Ints, predicted: Ints) -> Scores | None:
    """As in Augustin (2020), 6.4.2: means over the labels that occur, and F1 from those means."""
    truth, predicted = truth[truth >= 0], predicted[truth >= 0]
    if not len(truth):
        return None
    labels, both = np.unique([truth, predicted], return_inverse=True)
    true, said = (np.bincount(each, minlength=len(labels)) for each in both.reshape(2, -1))
    hits = np.bincount(both.ravel()[: len(truth)], truth == predicted, len(labels))
    precision, recall = (float((hits / each.clip(min=1)).mean()) for each in (said, true))
    f1 = 2 * precision * recall / (precision + recall or 1)
    return Scores(float(hits.sum() / len(truth)), precision, recall, f1)


@dataclass(frozen=True)
class Result:
    """None where the model has no such head, or there is nothing to compare with."""

    model: str
    classes: Scores | None
    teacher: Scores | None  # Articles, against TF-IDF.
    articles: Scores | None  # Articles, against people's labels.
    confusion: list[list[int]]  # A row per known class, a column per predicted one.


def result(model: str, predictions: Predictions, known: Known, teacher: Ints) -> Result:
    classes = by_teacher = by_people = None
    confusion = np.zeros((len(known.names),) * 2, int)
    if predictions.probabilities.shape[1]:
        truth = np.where(known.weights == 1, known.classes, -1)
        classes = scores(truth, said := predictions.probabilities.argmax(axis=1))
        np.add.at(confusion, (truth[truth >= 0], said[truth >= 0]), 1)
    if predictions.articles.shape[1]:
        best = predictions.articles[:, 0]
        by_teacher, by_people = scores(teacher, best), scores(known.articles, best)
    return Result(model, classes, by_teacher, by_people, confusion.tolist())


@dataclass(frozen=True)
class Evaluation:
    results: list[Result]  # The last is the default tracker, or the project's own.
    classes: list[str]
    dialogues: int  # Held out.
    turns: int
    labelled: dict[str, int]  # How many of those turns have a "class", and an "article".
    note: str = ""

    @property
    def _parts(self) -> list[str]:
        return [part for part in _PARTS if any(getattr(each, part) for each in self.results)]

    @property
    def summary(self) -> str:
        last = self.results[-1]
        held = f"{counted(self.dialogues, 'held-out dialogue')} ({counted(self.turns, 'turn')})"
        teacher = " TF-IDF is agreement with the thesis's teacher." * ("teacher" in self._parts)
        has_several = bool(last.classes) and len(self.results) > 1
        confusion = f" The confusion matrix is that of {last.model}." * has_several
        scored = {kind: count for kind, count in self.labelled.items() if count}
        labels = " and ".join(counted(n, f"{kind} label") for kind, n in scored.items())
        few = " That is too few to rely on: label more turns." * (
            0 < min(scored.values(), default=0) < ENOUGH
        )
        measures = f"Percent, on {f'{labels} in ' * bool(labels)}{held}.{few}"
        return (
            f"{measures} Precision and recall are means over the "
            f"labels.{teacher}{confusion}{self.note}"
        )

    def table(self) -> tuple[list[str], list[list[Any]]]:
        """The thesis's table 6.6, then the same against people's articles, without empty parts."""
        parts, none = self._parts, [None] * len(Scores._fields)
        names = [_PARTS[part].lower().replace("-", "_") for part in parts]
        return ["model", *(f"{name}_{each}" for name in names for each in Scores._fields)], [
            [each.model, *(value for part in parts for value in getattr(each, part) or none)]
            for each in self.results
        ]

    def shown(self) -> tuple[list[str], list[list[str]]]:
        heads = [
            h
            for part in self._parts
            for h in (f"{_PARTS[part]} accuracy", "Precision", "Recall", "F1")
        ]
        return ["Model", *heads], [
            [model, *("-" if value is None else f"{100 * value:.1f}" for value in values)]
            for model, *values in self.table()[1]
        ]


def hold_out(turns: Turns, known: Known, seed: int) -> tuple[Bools, Bools]:
    """A fifth of the dialogues to test on, and a fifth to validate on. Each gets its labels."""
    rng, parts = np.random.default_rng(seed), np.zeros(len(turns.ids), int)
    has = [(known.classes >= 0) & (known.weights == 1), known.articles >= 0]
    with_class, with_article = (np.bincount(turns.owners, each, len(parts)) > 0 for each in has)
    kinds = np.where(with_class, 2, with_article)
    for kind in range(3):
        own = rng.permutation(np.flatnonzero(kinds == kind))
        size = max(1, round(_HELD_OUT * len(own))) * (len(own) > 1 - (kind == 1))
        parts[own[:size]] = 1
        parts[own[size : 2 * size * (len(own) > 2)]] = 2
    return parts[turns.owners] == 1, parts[turns.owners] == 2


def at_random(count: int, classes: int, articles: int, rng: np.random.Generator) -> Predictions:
    drawn = rng.integers(max(articles, 1), size=(count, min(articles, 1)))
    return Predictions(
        rng.random((count, classes)), drawn, np.zeros(drawn.shape), np.ones(count, bool)
    )
