"""Answers to pairs as judgments, and what a topic model hears of them."""

import numpy as np

from topicloom.arrays import Ints, numbered
from topicloom.crowd import skill
from topicloom.crowd.consensus import Sheet
from topicloom.crowd.judgments import Judgments
from topicloom.crowd.operations.sheets import paces
from topicloom.jobs import Job
from topicloom.records import VOTES
from topicloom.store import answers, people
from topicloom.store.database import Store

SIDES = ["Same", "Different"]

type Key = tuple[int, int]


def _gathered(
    rows: list[answers.Vote], known: dict[Key, bool]
) -> tuple[Judgments, list[Key], list[str]]:
    """An even split of votes takes no side, so it says nothing about its annotator."""
    _, keys = numbered([*(row.pair for row in rows), *known])
    places = {key: at for at, key in enumerate(keys)}
    rows = [row for row in rows if row.same != row.different]
    who, names = numbered(row.annotator for row in rows)
    truth = np.zeros((len(keys), 2))
    for key, same in known.items():
        truth[places[key], int(not same)] = 1
    items = np.array([places[row.pair] for row in rows], np.int64)
    sides = np.array([row.different > row.same for row in rows], np.int64)
    return Judgments.of(items, who, sides, truth), keys, names


def sheet(store: Store) -> tuple[Sheet, list[Key]]:
    rows = answers.given(store)
    judgments, keys, names = _gathered(rows, answers.known(store))
    ids = answers.ids(store)
    items = [f"{ids[a]} | {ids[b]}" for a, b in keys]
    pace = paces((row.annotator, row.seconds) for row in rows)
    return Sheet(items, names, SIDES, judgments, None, pace, people.left_out(store)), keys


def votes(store: Store) -> Ints:
    """A row per pair, oldest first: two numbers, then the votes for each side.

    People's votes are averaged by reliability. They then shrink if even the most reliable of them
    is less so than the best annotator, so one person's pass unchanged.
    """
    out, known = people.left_out(store), answers.known(store)
    rows = [row for row in answers.given(store) if row.annotator not in out]
    judgments, keys, names = _gathered(rows, known)
    trust = (
        dict(zip(names, skill.screen(judgments, Job()).weights, strict=True)) if names[1:] else {}
    )
    weights = np.array([trust.get(row.annotator, 1.0) for row in rows])
    items, _ = numbered(row.pair for row in rows)
    cast = np.array([(row.same, row.different) for row in rows], float).reshape(-1, 2)
    sums, best = np.zeros((len(keys), 2)), np.zeros(len(keys))
    np.add.at(sums, items, cast * weights[:, None])
    np.maximum.at(best, items, weights)
    sums *= (best / np.bincount(items, weights, len(keys)).clip(min=1e-12))[:, None]
    sums[judgments.is_known] = VOTES * judgments.known[judgments.is_known]
    found = np.column_stack([np.array(keys).reshape(-1, 2), np.floor(sums + 0.5 + 1e-6)])
    return np.asarray(found[found[:, 2:].any(axis=1)], np.int64)
