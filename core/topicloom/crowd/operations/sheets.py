"""A project's judgments, gathered for aggregation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any

import numpy as np

from topicloom.arrays import Floats, Ints, normalised, numbered
from topicloom.crowd.consensus import Sheet
from topicloom.crowd.judgments import Judgments
from topicloom.crowd.settings import LABELS, PROPORTIONS, STUDY
from topicloom.records import CODES, Round
from topicloom.store import people, rounds
from topicloom.store.database import Store
from topicloom.store.rounds import StoredItem


def paces(timed: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    found = defaultdict(list)
    for name, seconds in timed:
        if seconds is not None:
            found[name].append(seconds)
    return {name: median(each) for name, each in found.items()}


def offered(round: Round, item: StoredItem) -> list[int]:
    return list(item.details.get("offered") or range(len(round.categories)))


def _as_shares(round: Round, value: Any, width: int) -> Floats:
    if round.kind == CODES:
        chosen = np.isin([each.topic or 0 for each in round.categories], value) * 1.0
        chosen[-1] = not chosen.any()
        return normalised(chosen)
    return np.array(value if round.kind == PROPORTIONS else np.arange(width) == value, float)


def of_round(store: Store, round: Round, items: Sequence[StoredItem]) -> Sheet:
    places = {item.id: at for at, item in enumerate(items)}
    given = [
        j for j in rounds.judgments(store, round.id) if j.value is not None and j.item in places
    ]
    who, names = numbered(each.annotator for each in given)
    width = len(offered(round, items[0])) if items else len(round.categories)
    known: Floats = np.zeros((len(items), width))
    for at, item in enumerate(items):
        if item.known is not None:
            known[at] = _as_shares(round, item.known, width)
    values: Ints | Floats = np.array(
        [each.value for each in given if round.kind in (LABELS, STUDY)], np.int64
    )
    if round.kind in (PROPORTIONS, CODES):
        values = np.array([_as_shares(round, j.value, width) for j in given], np.float32).reshape(
            -1, width
        )
    judged = np.array([places[each.item] for each in given], np.int64)
    is_partial = round.kind != STUDY and width < len(round.categories)
    return Sheet(
        [item.key for item in items],
        names,
        [each.name for each in round.categories],
        Judgments.of(
            judged,
            who,
            values,
            known,
        ),
        np.array([offered(round, item) for item in items]) if is_partial else None,
        paces((each.annotator, each.seconds) for each in given),
        people.left_out(store),
    )
