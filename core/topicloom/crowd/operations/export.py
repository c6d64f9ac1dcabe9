"""A round's tables."""

from typing import Any

from topicloom.crowd.operations import bare, judging, sheets
from topicloom.crowd.operations.bare import Table
from topicloom.crowd.rounds import Review
from topicloom.crowd.scores import Findings
from topicloom.crowd.settings import PROPORTIONS
from topicloom.formats.operations.export import beside
from topicloom.records import CODES, Interval, Round
from topicloom.store import rounds
from topicloom.store.database import Store


def judgment_table(store: Store, round: Round) -> Table:
    items = rounds.items(store, round.id)
    shown = judging.shown(store, round, items)
    by_id = {item.id: (item, each.text) for item, each in zip(items, shown, strict=True)}
    names = [each.name for each in round.categories]

    def cells(judgment: rounds.Judgment) -> list[Any]:
        item, text = by_id[judgment.item]
        if round.kind == PROPORTIONS:
            shares = dict(zip(sheets.offered(round, item), judgment.value, strict=True))
            answer = [shares.get(at) for at in range(len(names))]
        elif round.kind == CODES:
            answer = [
                "; ".join(c.name for c in round.categories if c.topic in (judgment.value or [0]))
            ]
        else:
            answer = [names[judgment.value]]
        return [item.key, judgment.annotator, *answer, text, judgment.seconds, judgment.time]

    columns = beside(["item", "annotator"], names if round.kind == PROPORTIONS else ["label"])
    return beside(columns, ["text", "seconds", "time"]), (
        cells(each) for each in rounds.judgments(store, round.id) if each.value is not None
    )


def consensus_table(review: Review) -> Table:
    """A round of coding also gives the codes that stand, after its coders' shares."""
    columns, rows = bare.consensus_table(review.consensus)
    if review.round.kind != CODES:
        return columns, rows
    return beside(columns, ["codes", "state", "text"]), (
        [*row, "; ".join(found.codes), found.state, item.text]
        for row, found, item in zip(rows, review.standing, review.items, strict=True)
    )


def study_table(found: Findings) -> Table:
    def cells(interval: Interval | None) -> list[float | None]:
        return [round(v, 4) for v in vars(interval).values()] if interval else [None] * 3

    ends = [name + end for name in ("accuracy", "plurality") for end in ("", "_low", "_high")]
    return ["run", "tasks", "answers", *ends, "chance"], (
        [
            s.name,
            s.tasks,
            s.answers,
            *cells(s.accuracy),
            *cells(s.plurality),
            round(found.chance, 4),
        ]
        for s in found.scores
    )
