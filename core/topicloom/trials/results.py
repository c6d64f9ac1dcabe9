"""What trials find, as scripts, commands and the window see it. Nothing heavy loads here."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from topicloom.records import Interval, RunInfo


class Measure(NamedTuple):
    title: str
    style: str
    meaning: str


MEASURES = {
    "perplexity": Measure(
        "Perplexity",
        ",.0f",
        "How surprised the model is by unseen texts. Lower is better. Only for models of words.",
    ),
    "pmi": Measure(
        "PMI",
        ".2f",
        (
            "How often a topic’s top words meet in unseen texts. Higher is better; short "
            "texts give less than 0."
        ),
    ),
    "npmi": Measure("NPMI", ".2f", "PMI on a scale from −1 (never together) to 1 (always)."),
    "squared_error": Measure(
        "Pair error",
        ".3f",
        "The error in predicting the quality check’s answers (see Pairs). Lower is better.",
    ),
    "diversity": Measure(
        "Diversity", ".0%", "The share of distinct words among all topics’ top ten."
    ),
    "stability": Measure(
        "Stability", ".0%", "The share of texts that keep their topic under another seed."
    ),
    "accuracy": Measure(
        "Accuracy", ".0%", "The share of texts whose topic matches the chosen column, one to one."
    ),
    "nmi": Measure(
        "NMI", ".2f", "How much topics and that column tell about each other, from 0 to 1."
    ),
}
NOT_APPLICABLE = "n/a"
TOPIC_COUNTS, ALPHAS = (5, 10, 15, 20, 30, 40, 60, 80), (0.01, 0.1, 2.0)
ARMS = (
    ("guided", "informative"), ("guided", "uniform"),
    ("clda", "variance"), ("clda", "tag"), ("clda", "uniform"), ("rtm", "tag"),
)  # fmt: skip


@dataclass(frozen=True)
class Scored:
    run: RunInfo
    measures: dict[str, float | None]  # None does not apply. One that is absent is not known.

    def shown(self, name: str) -> str:
        value = self.measures.get(name)
        absent = NOT_APPLICABLE if name in self.measures else "–"
        return absent if value is None else format(value, MEASURES[name].style)

    def row(self) -> dict[str, Any]:
        run = self.run
        facts = {"run": run.number, "name": run.name, "model": run.model, "topics": run.topics}
        facts |= {"seed": run.seed, "settings": run.described, "seconds": run.seconds}
        found = {k: NOT_APPLICABLE if v is None else round(v, 4) for k, v in self.measures.items()}
        return facts | {name: found.get(name) for name in MEASURES}


@dataclass(frozen=True)
class Curves:
    across: str
    measure: str
    lines: dict[str, dict[int, Interval]]
    done: int
    total: int
    advice: str = ""
    best: dict[str, Any] | None = None  # The settings that a search recommends.

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "line": name,
                self.across: x,
                self.measure: round(y.value, 4),
                "low": round(y.low, 4),
                "high": round(y.high, 4),
            }
            for name, points in self.lines.items()
            for x, y in points.items()
        ]


def repeated(gap: float) -> str:
    if not gap:
        return "The run was repeated, with exactly the same result."
    return f"The run was repeated, and a share differs by {gap:.2%}. Another computer can do that."
