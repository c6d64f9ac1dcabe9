"""Checking quality with pairs that no model trains on."""

from collections.abc import Iterable

import numpy as np

from topicloom.arrays import positions
from topicloom.errors import TopicloomError
from topicloom.records import Check, Pair
from topicloom.store import answers, checks, texts
from topicloom.topics import quality
from topicloom.topics.operations import pairs
from topicloom.topics.operations.shelf import Shelf


def next_checks(shelf: Shelf, count: int, skip: Iterable[Pair]) -> list[Check]:
    pairs.require_count(count)
    store, stored = shelf.store, shelf.required()
    run, places = stored.run, pairs.originals(stored)
    asked = (
        answers.asked(store, None)
        | checks.asked(store)
        | set(answers.known(store))
        | pairs.keys_of(skip)
    )
    rng = np.random.default_rng([run.seed, len(asked), 1])
    found: list[Check] = []
    for a, b, chance in quality.draw_pairs(
        run.proportions[places], run.columns[places], run.similarity, 2 * count + 10, rng
    ):
        first, second = run.numbers[places[[a, b]]].tolist()
        key = min(first, second), max(first, second)
        if key not in asked and len(found) < count:
            asked.add(key)
            if len(both := texts.by_number(store, [first, second])) == 2:
                found.append(Check(both[0], both[1], chance, len(run.numbers)))
    return found


def answer(shelf: Shelf, check: Check, same: bool | None, annotator: str) -> None:
    if not isinstance(check, Check):
        raise TopicloomError("Only a pair from next_checks() can check quality.")
    if same is not None:
        pairs.require_yes_or_no(same)
    a, b = pairs.ends(shelf.store, check.a.id, check.b.id)
    said = None if same is None else bool(same)
    checks.put(shelf.store, a, b, annotator, said, check.chance, check.population)


def report(shelf: Shelf) -> quality.Quality:
    stored = shelf.required()
    run = stored.run
    rows = np.array(checks.answered(shelf.store, len(run.numbers))).reshape(-1, 4)
    a, b = run.columns[positions(run.numbers, rows[:, :2].astype(np.int64))].T
    together = quality.pairs_together(run.columns[pairs.originals(stored)])
    return quality.estimate((a == b) & (a >= 0), rows[:, 2] > 0, rows[:, 3], together)
