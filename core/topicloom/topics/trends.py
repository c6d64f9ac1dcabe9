"""Topic shares within groups of texts, and within whole calendar periods."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from topicloom.arrays import Floats, Ints, normalised
from topicloom.cells import natural_order
from topicloom.records import PERIODS
from topicloom.topics.identity import crossings

_MOST_GROUPS = 100
_MOST_PERIODS = 36
EMPTY = "(empty)"


@dataclass(frozen=True)
class Breakdown:
    labels: list[str]
    counts: Ints  # A row per label, and a column per topic.
    left_out: int = 0  # Texts with no readable date.
    period: str | None = None

    @property
    def shares(self) -> Floats:
        return normalised(self.counts)


def by_group(values: Sequence[str], columns: Ints, topics: int) -> Breakdown:
    sizes = Counter(values)
    labels = sorted((value for value, _ in sizes.most_common(_MOST_GROUPS)), key=natural_order)
    place = {label: index for index, label in enumerate(labels)}
    groups = np.array([place.get(value, len(labels)) for value in values])
    labels = [label or EMPTY for label in labels]
    if len(sizes) > len(labels):
        labels.append(f"({len(sizes) - len(labels):,} other values)")
    return Breakdown(labels, crossings(groups, columns, (len(labels), topics)))


def by_period(
    days: Sequence[date | None], columns: Ints, topics: int, period: str | None
) -> Breakdown:
    """Every period from the one that holds the first date to the one that holds the last."""
    dated = np.array([day is not None for day in days])
    ordinals = np.array([day.toordinal() for day in days if day])
    months = np.array([day.year * 12 + day.month - 1 for day in days if day])
    # Day 1 of the calendar is a Monday, which is where an ISO week starts.
    scales = [ordinals, (ordinals - 1) // 7, months, months // 3, months // 12]
    indices = dict(zip(PERIODS, scales, strict=True))
    period = period or next((p for p in PERIODS if np.ptp(indices[p]) < _MOST_PERIODS), "year")
    first, last = int(indices[period].min()), int(indices[period].max())
    labels = [_label(period, index) for index in range(first, last + 1)]
    counts = crossings(indices[period] - first, columns[dated], (len(labels), topics))
    return Breakdown(labels, counts, int((~dated).sum()), period)


def _label(period: str, index: int) -> str:
    if period in ("day", "week"):
        return date.fromordinal(index if period == "day" else index * 7 + 1).isoformat()
    if period == "month":
        return f"{index // 12}-{index % 12 + 1:02}"
    return f"{index // 4} Q{index % 4 + 1}" if period == "quarter" else str(index)
