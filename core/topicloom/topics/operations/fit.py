"""Fitting a model: afresh, or going on from the current run."""

import time
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from topicloom.arrays import Ints, positions
from topicloom.coding.operations import given
from topicloom.crowd.operations import guidance, pair_votes
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.store import runs, steering
from topicloom.topics.fitting import Evidence, Pies, Start
from topicloom.topics.operations import coding, engines, saving
from topicloom.topics.operations.engines import Engine
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored
from topicloom.topics.run import Run
from topicloom.topics.settings import DEFAULT_MODEL, MODELS, settings_for
from topicloom.topics.tally import Coded

_DOUBT = 0.5
_SLACK, _SPARE = 0.2, 2


def fit(shelf: Shelf, model: str, seed: int, asked: dict[str, Any], job: Job) -> Run:
    settings, seed = asdict(settings_for(model, asked)), SEED.checked(seed)
    last = shelf.current()
    if last and (last.record.model, last.record.seed) == (model, seed):
        # After a merge or a split, the number asked for and the number there are both mean "go on".
        earlier = asdict(settings_for(model, last.record.settings))
        if settings in (earlier, earlier | {"topics": len(last.model_ids)}):
            return _advance(shelf, last, job)
    return _run(shelf, runs.Record(model, settings, seed), last, job)


def refit(shelf: Shelf, job: Job) -> Run:
    return _advance(shelf, shelf.required(), job)


def is_behind(shelf: Shelf, stored: Stored) -> bool:
    model = stored.record.model
    now = Basis.now(shelf.store).revision(
        votes_for(shelf, model),
        _judged(shelf, model) + _coded(shelf, stored.record, Job()).revision,
    )
    return now != stored.record.revision


def _advance(shelf: Shelf, last: Stored, job: Job) -> Run:
    if is_behind(shelf, last):
        old = last.record
        record = runs.Record(
            old.model, old.settings, old.seed, fit_id=old.fit_id, parent_id=last.id
        )
        return _run(shelf, record, last, job)
    return last.named(shelf.store)


def votes_for(shelf: Shelf, model: str) -> Ints:
    return pair_votes.votes(shelf.store) if MODELS[model].learns else Evidence().votes


def _judged(shelf: Shelf, model: str) -> str:
    return guidance.revision(shelf.store) if model == DEFAULT_MODEL else ""


def _coded(shelf: Shelf, record: runs.Record, job: Job) -> Coded:
    is_guided = record.model == DEFAULT_MODEL
    return given.coded(shelf, record.settings.get("codes"), job) if is_guided else Coded([], {})


def _in_rows(engine: Engine, pies: Pies) -> Pies:
    rows, *examples = (engines.rows_of(engine, each) for each in (pies.texts, *pies.examples))
    kept = rows >= 0
    return Pies(rows[kept], pies.shares[kept], pies.offered[kept], [e[e >= 0] for e in examples])


def _run(shelf: Shelf, record: runs.Record, last: Stored | None, job: Job) -> Run:
    began = time.monotonic()
    basis, votes = Basis.now(shelf.store), votes_for(shelf, record.model)
    if column := record.settings.get("codes"):
        given.adopt(shelf, column, job)
    judged, coded = _judged(shelf, record.model), _coded(shelf, record, job)
    settings = settings_for(record.model, record.settings)
    engine = engines.engine_for(shelf, basis, settings, record.seed, job)
    anchors, topics = steering.anchors(shelf.store), settings.topics
    ids, start, generation = (
        sorted({*anchors[:, 1].tolist(), *(c.topic for c in coded.book)}),
        None,
        0,
    )
    # Many small found topics would take their texts from a few broad codes.
    implied = (
        None if topics or not coded.implied_topics else max(coded.implied_topics, len(ids) + _SPARE)
    )
    cap = implied if implied and implied < engine.natural_topics else None
    if last and record.parent_id:
        generation, had = last.summary["generation"] + 1, len(last.model_ids)
        wanted = cap or (implied and last.summary["asked_topics"] and engine.natural_topics)
        is_resized = wanted and abs(wanted - had) > max(1, _SLACK * wanted)
        if {code.topic for code in coded.book} <= set(last.model_ids) and not is_resized:
            ids, start = last.model_ids, start_from(engine, last)
            topics = (topics or wanted or None) and had
        else:
            # A new code starts the topics afresh, with room left for what no code covers.
            topics = topics and max(had, len(ids) + 1)
    topics = topics or cap
    engines.require_enough(engine, max(topics or 0, len(ids)))
    if topics and topics < len(ids):
        raise TopicloomError(
            f"Your codes, merges, splits and moves hold {len(ids)} topics in place, so "
            f"{topics} are too "
            f"few. Ask for at least {len(ids)}, or remove or release some."
        )
    evidence, used = evidence_for(engine, votes, anchors, ids)
    if judged:
        pies = guidance.pies(shelf.store, job)
        evidence = replace(evidence, pies=tuple(_in_rows(engine, each) for each in pies))
    if coded.book:
        evidence = replace(evidence, coding=coding.evidence(shelf, engine, coded, ids, job))
    fitted = engine.fit(topics, evidence, start, np.random.default_rng([record.seed, generation]))
    doubts = np.zeros(len(used)) if fitted.doubts is None else fitted.doubts
    doubted = [
        [*votes[used[at]].tolist(), float(doubts[at])] for at in np.flatnonzero(doubts > _DOUBT)
    ]
    spent = last.summary.get("seconds", 0) if last and record.parent_id else 0
    outcome = saving.Outcome(
        fitted,
        fixed={column: ids[column] for column in evidence.held.tolist()},
        moved=evidence.anchors[evidence.anchors[:, 2] == 1, :2],
        revision=basis.revision(votes, judged + coded.revision),
        facts={
            "generation": generation,
            "answers": len(votes),
            "doubted": doubted,
            "asked_topics": topics,
            "seconds": round(spent + time.monotonic() - began, 2),
        },
        evidence=evidence,
        coded=coded,
    )
    return saving.save(shelf, engine, record, outcome, last, "Find topics", job)


def evidence_for(
    engine: Engine, votes: Ints, anchors: Ints, ids: list[int]
) -> tuple[Evidence, Ints]:
    """Answers and anchors in the engine's rows and columns, and which of the votes it can use."""
    ends = engines.rows_of(engine, votes[:, :2])
    used = np.flatnonzero((ends.min(axis=1) >= 0) & (ends[:, 0] != ends[:, 1]))
    columns = [ids.index(id) if id in ids else -1 for id in anchors[:, 1].tolist()]
    held = np.column_stack([engines.rows_of(engine, anchors[:, 0]), columns, anchors[:, 2]])
    held = held.astype(np.int64)
    return Evidence(np.hstack([ends, votes[:, 2:]])[used], held[held.min(axis=1) >= 0]), used


def start_from(engine: Engine, last: Stored) -> Start:
    places = positions(last.run.numbers, engine.material.numbers[engine.rows])
    proportions = last.model_proportions()[places]
    proportions[(places < 0) | (last.run.columns[places] < 0)] = 0
    # The digest guards against a release that breaks or stems words differently.
    unchanged = last.summary["words_digest"] == engine.material.digest
    unchanged &= np.array_equal(
        last.arrays["rows"], positions(engine.rows, engine.material.originals)
    )
    return Start(
        proportions, last.state if unchanged and last.run.encoder == engine.encoder else {}
    )
