"""The chart of each result that has one."""

from topicloom import charts
from topicloom.arrays import normalised
from topicloom.charts import Bar
from topicloom.colours import topic_colour
from topicloom.crowd.consensus import Consensus
from topicloom.crowd.scores import Findings
from topicloom.dialogue.tracking import Tracking
from topicloom.topics.run import Run
from topicloom.topics.trends import Breakdown
from topicloom.wording import counted, one_line, percent


def topics(run: Run) -> str:
    rows = [
        Bar(f"{t.id}  {t.name}", t.share, f"{percent(t.share)} ({t.size:,})", topic_colour(t.id))
        for t in sorted(run.topics, key=lambda topic: -topic.size)
    ]
    return charts.bars("Texts in each topic", rows)


def shares(run: Run, found: Breakdown, column: str | None) -> str:
    names = [f"{topic.id}  {topic.name}" for topic in run.topics]
    if found.period:
        series = [(name, topic_colour(t.id)) for name, t in zip(names, run.topics, strict=True)]
        return charts.trends(
            f"Share of each {found.period}’s texts", series, found.labels, found.shares
        )
    groups = [
        f"{one_line(name, 15)} ({n:,})"
        for name, n in zip(found.labels, found.counts.sum(axis=1), strict=True)
    ]
    return charts.heat(f"Topics by {column}", names, groups, found.shares.T)


def transitions(tracking: Tracking) -> str:
    names, found = tracking.classes, normalised(tracking.transitions())
    return charts.heat("From each class (rows) to the next (columns)", names, names, found)


def classes(tracking: Tracking) -> str:
    counts = tracking.counts(tracking.best_classes)
    rows = [
        Bar(name, n / max(sum(counts), 1), counted(n, "turn"), topic_colour(at))
        for at, (name, n) in enumerate(zip(tracking.classes, counts, strict=True), 1)
    ]
    return charts.bars("Turns in each class", rows)


def study(name: str, found: Findings) -> str:
    rows = [
        Bar(
            s.name,
            s.accuracy.value if s.accuracy else 0,
            str(s.accuracy or "No answers"),
            "#86abff",
            s.accuracy,
        )
        for s in found.scores
    ]
    return charts.bars(f"{name}: right answers, where guessing gives {found.chance:.0%}", rows)


def annotators(found: Consensus) -> str:
    rows = [
        Bar(each.name, each.reliability, f"{each.reliability:.0%}" + ", flagged" * each.flagged)
        for each in sorted(found.annotators, key=lambda each: -each.reliability)
    ]
    return charts.bars("Reliability", rows)
