"""Rename, merge, split, delete and move. Each changes only what it says, and is one undo step.

All but renaming store a new run and leave anchors, which hold the change through later fits.
"""

from collections.abc import Sequence

import numpy as np

from topicloom.arrays import Floats, Ints, normalised
from topicloom.coding.operations import given
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import codes, runs, steering, texts
from topicloom.topics import halving, identity
from topicloom.topics.fitting import Evidence, Fitted
from topicloom.topics.operations import engines, saving
from topicloom.topics.operations.fit import evidence_for
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.run import Run
from topicloom.topics.settings import MOST_TOPICS
from topicloom.wording import checked_name

_ANCHORS = 40
_WORTH_HOLDING = 0.1  # The share of a deleted topic's texts that went to one other topic.


def rename(shelf: Shelf, topic_id: int, name: str) -> None:
    run = shelf.required().named(shelf.store)
    topic = run.topic(topic_id)
    others = [other.name for other in run.topics if other is not topic]
    steering.rename(shelf.store, topic.id, checked_name(name, "topic", others))


def merge(shelf: Shelf, topic_ids: Sequence[int], job: Job) -> Run:
    draft = _Draft(shelf, job)
    columns = list(dict.fromkeys(map(draft.run.column_of, topic_ids)))
    if not 2 <= len(columns) < len(draft.ids):
        raise TopicloomError("Choose two or more topics to merge, and leave at least one other.")
    kept, *gone = ids = [draft.ids[column] for column in columns]
    if lost := [code.name for code in codes.listed(shelf.store) if code.topic in gone]:
        raise TopicloomError(
            f"“{lost[0]}” is a code. Merge into it, or take it out of the codebook first."
        )
    for column in columns:
        draft.anchor(draft.members(column), column)
    draft.anchors[np.isin(draft.anchors[:, 1], gone), 1] = kept
    names = steering.names(shelf.store)
    draft.renamed = dict.fromkeys(gone, "") | {
        kept: next((names[i] for i in ids if i in names), "")
    }
    # Two runners-up together must not take a text from its own topic.
    outside = ~np.isin(draft.shares.argmax(axis=1), columns)
    ceiling = np.where(outside, 0.99 * draft.shares.max(axis=1), 1)
    draft.shares[:, columns[0]] = np.minimum(draft.shares[:, columns].sum(axis=1), ceiling)
    draft.shares = normalised(np.delete(draft.shares, columns[1:], axis=1))
    draft.ids = [id for id in draft.ids if id not in gone]
    return draft.save("Merge topics")


def split(shelf: Shelf, topic_id: int, job: Job) -> Run:
    draft = _Draft(shelf, job)
    column, shares = draft.run.column_of(topic_id), draft.shares
    if len(draft.ids) >= MOST_TOPICS:
        raise TopicloomError(f"A project can have {MOST_TOPICS} topics. Merge some first.")
    members = draft.members(column)
    odds = (
        halving.lean(draft.engine.vectors[members], draft.rng)
        if len(members) > 1
        else members * 0.0
    )
    if not (odds > 0).any() or (odds > 0).all():
        raise TopicloomError(
            f"The texts of “{draft.run.topic(topic_id).name}” are too few or too alike to split. "
            "Move single texts instead."
        )
    # Each text's own half stays ahead of its other topics, so that no text leaves.
    rival = np.delete(shares[members], column, axis=1).max(axis=1) / shares[members, column]
    own = np.maximum(1 / (1 + np.exp(-np.abs(odds))), rival + 0.01).clip(0.51, 1)
    leaving = np.full(len(shares), (odds > 0).mean())
    leaving[members] = np.where(odds > 0, own, 1 - own)
    draft.shares = np.column_stack([shares, shares[:, column] * leaving]).astype(np.float32)
    draft.shares[:, column] *= 1 - leaving
    used = {*draft.used_ids, *steering.names(shelf.store), *draft.anchors[:, 1].tolist()}
    draft.ids.append(identity.free_id(used))
    draft.anchors = draft.anchors[(draft.anchors[:, 1] != topic_id) | (draft.anchors[:, 2] == 1)]
    draft.anchors[np.isin(draft.anchors[:, 0], draft.numbers[members[odds > 0]]), 1] = draft.ids[-1]
    draft.anchor(members[odds <= 0], column)
    draft.anchor(members[odds > 0], len(draft.ids) - 1)
    return draft.save("Split topic")


def delete(shelf: Shelf, topic_id: int, job: Job) -> Run:
    draft = _Draft(shelf, job)
    column, name = draft.run.column_of(topic_id), draft.run.topic(topic_id).name
    if len(draft.ids) <= 2:
        raise TopicloomError("There must be two topics. Split another first.")
    if topic_id in [code.topic for code in codes.listed(shelf.store)]:
        raise TopicloomError(f"“{name}” is a code. Take it out of the codebook first.")
    members = draft.members(column)
    # A text that has no other share goes to the most similar topic.
    draft.shares[members] += 1e-6 * (1 + draft.run.similarity[column])
    draft.shares = normalised(np.delete(draft.shares, column, axis=1))
    draft.ids.remove(topic_id)
    draft.anchors, draft.renamed = draft.anchors[draft.anchors[:, 1] != topic_id], {topic_id: ""}
    homes = draft.shares[members].argmax(axis=1)
    for home in np.flatnonzero(np.bincount(homes) >= _WORTH_HOLDING * len(members)).tolist():
        draft.anchor(members[homes == home], home)
    return draft.save("Delete topic")


def move(shelf: Shelf, text_ids: Sequence[str], topic_id: int, job: Job) -> Run:
    if isinstance(text_ids, str):
        text_ids = [text_ids]
    draft = _Draft(shelf, job)
    topic = draft.run.topic(topic_id)
    numbers: Ints = np.array([texts.by_id(shelf.store, id).number for id in text_ids], np.int64)
    rows = engines.rows_of(draft.engine, numbers)
    if (rows < 0).any():
        raise TopicloomError(
            f"The text “{text_ids[int(rows.argmin())]}” has nothing that the model can read, or is "
            "newer than the topics. Leave it out, or fit again first."
        )
    coded = given.coded(shelf, draft.run.settings.get("codes"), job)
    is_code = topic.id in [code.topic for code in coded.book]
    for id, number in zip(text_ids, numbers.tolist(), strict=True):
        own = coded.given.get(number)
        if own is not None and (own or is_code) and topic.id not in own:
            raise TopicloomError(
                f"Someone has coded the text “{id}”. Change its code instead: "
                f"right-click it in Texts, or use “codes --give”."
            )
    numbers = draft.numbers[np.unique(rows)]
    placed = np.column_stack([numbers, np.full((len(numbers), 2), [topic.id, 1])])
    draft.anchors = np.vstack([draft.anchors[~np.isin(draft.anchors[:, 0], numbers)], placed])
    return draft.save("Move texts")


class _Draft:
    """The current run and its anchors, open for editing."""

    def __init__(self, shelf: Shelf, job: Job) -> None:
        self._shelf, self._job, self._last = shelf, job, shelf.required()
        self.run = self._last.named(shelf.store)
        self.engine = engines.engine_of(shelf, self._last, job)
        self.numbers = self.engine.material.numbers[self.engine.rows]
        self.shares: Floats = self._last.run.proportions[self.engine.rows]
        self.ids = [topic.id for topic in self.run.topics]
        self.used_ids: list[int] = self._last.summary["used_ids"]
        self._anchored = steering.anchors(shelf.store)
        self.anchors = self._anchored.copy()
        self.renamed: dict[int, str] = {}
        self.rng = np.random.default_rng([self.run.seed, self._last.summary["generation"]])

    def members(self, column: int) -> Ints:
        return np.flatnonzero(self._last.run.columns[self.engine.rows] == column)

    def anchor(self, rows: Ints, column: int) -> None:
        """Anchor a sample of the surer half of these texts."""
        surer = rows[np.argsort(-self.shares[rows, column], kind="stable")[: (len(rows) + 1) // 2]]
        numbers = np.setdiff1d(
            self.numbers[self.rng.permutation(surer)[:_ANCHORS]], self.anchors[:, 0]
        )
        added = np.column_stack([numbers, np.full((len(numbers), 2), [self.ids[column], 0])])
        self.anchors = np.vstack([self.anchors, added])

    def save(self, undo_label: str) -> Run:
        last, old = self._last, self._last.record
        anchors = evidence_for(self.engine, Evidence().votes, self.anchors, self.ids)[0].anchors
        outcome = saving.Outcome(
            Fitted(self.shares, {}),
            fixed=dict(enumerate(self.ids)),
            moved=anchors[anchors[:, 2] == 1, :2],
            revision=old.revision,
            facts={key: last.summary[key] for key in ("answers", "doubted")}
            | {"generation": last.summary["generation"] + 1},
            also=steering.change(self._anchored, self.anchors, self.renamed),
            coded=given.coded(self._shelf, old.settings.get("codes"), self._job),
        )
        record = runs.Record(old.model, old.settings, old.seed)
        return saving.save(self._shelf, self.engine, record, outcome, last, undo_label, self._job)
