"""From a model's result to a stored run: ids, descriptions, names, and what changed."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from topicloom.arrays import Array, Floats, Ints, largest, normalised, positions
from topicloom.jobs import Job
from topicloom.store import runs, steering
from topicloom.text.corpus import Stems
from topicloom.text.naming import suggest_names
from topicloom.topics import identity
from topicloom.topics.describe import Description, describe
from topicloom.topics.fitting import Evidence, Fitted
from topicloom.topics.operations.engines import Engine
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored, evidence_arrays, packed, state_arrays
from topicloom.topics.run import Run, Topic
from topicloom.topics.tally import Coded

_SAME_NAME_OVERLAP = 0.7
_WORDS = 12
_FLOWS = 5


@dataclass(frozen=True)
class Outcome:
    fitted: Fitted
    fixed: dict[int, int]  # Columns whose topic id is settled.
    moved: Ints  # A row and a column for each text that a person has placed.
    revision: str
    facts: dict[str, Any]
    also: Callable[[Any], None] | None = None  # Writes that belong to the same undo step.
    evidence: Evidence | None = None  # Kept, so that the fit can be repeated.
    coded: Coded = field(default_factory=lambda: Coded([], {}))


def save(
    shelf: Shelf,
    engine: Engine,
    record: runs.Record,
    outcome: Outcome,
    last: Stored | None,
    undo_label: str,
    job: Job,
) -> Run:
    job.progress("Describing topics")
    material, store, proportions = engine.material, shelf.store, outcome.fitted.proportions
    count = proportions.shape[1]
    proportions[outcome.moved[:, 0]] = np.eye(count)[outcome.moved[:, 1]]
    own_rows = positions(engine.rows, material.originals)
    columns = np.where(own_rows < 0, -1, proportions.argmax(axis=1)[own_rows])
    old_topics, crossed = _compare(last, material.numbers, columns, count)
    overlap, names = identity.overlaps(crossed), steering.names(store)
    reserved = set(names) | set(steering.anchors(store)[:, 1].tolist())
    # A number that once meant another topic would mislead whoever compares two exports.
    used = set(last.summary["used_ids"] if last and outcome.facts["generation"] else ())
    reserved = set() if record.part else reserved | used
    old_ids = [topic.id for topic in old_topics]
    sizes = _sizes(columns, count)
    ids = identity.assign_ids(overlap, old_ids, sizes, outcome.fixed, reserved)
    # Added texts can change what a topic is about, too.
    alike = np.minimum(overlap, crossed / np.maximum(sizes, 1))
    kept_names = {
        ids[new]: old_topics[old].name
        for old, new in np.argwhere(alike >= _SAME_NAME_OVERLAP).tolist()
        if old_ids[old] == ids[new] and not material.basis.ignores_part_of(old_topics[old].name)
    }
    shares = packed(proportions.take(np.argsort(ids), axis=1))
    columns = np.where(own_rows < 0, -1, shares.argmax(axis=1)[own_rows]).astype(np.int16)
    by_text, order = shares[own_rows], sorted(ids)
    by_text[own_rows < 0] = 1
    shown = shares.astype(np.float32)
    # By text and not by row: people may code two identical texts differently.
    places = positions(material.numbers, np.array(list(outcome.coded.given), np.int64))
    is_found = ~np.isin(order, [code.topic for code in outcome.coded.book])
    for place, own in zip(places.tolist(), outcome.coded.given.values(), strict=True):
        given = [order.index(id) for id in own if id in ids]
        if place < 0 or not (given or (not own and own_rows[place] >= 0 and is_found.any())):
            continue
        # A text that no code fits keeps only its shares of the found topics.
        weights = np.isin(range(count), given) * 1.0 if given else (by_text[place] + 1.0) * is_found
        by_text[place] = packed(normalised(weights))
        columns[place] = given[0] if given else weights.argmax()
        if own_rows[place] >= 0:
            shown[own_rows[place]] = by_text[place]
    topics, similarity = _topics(engine, shown, columns, order, kept_names, names)
    arrays: dict[str, Array] = {
        "numbers": material.numbers.astype(np.uint32),
        "rows": own_rows.astype(np.int32),
        "lengths": material.corpus.lengths.clip(max=65535).astype(np.uint16),
        "shares": by_text,
        "columns": columns,
        "similarity": similarity,
    }
    arrays |= state_arrays(outcome.fitted.state) | evidence_arrays(outcome.evidence or Evidence())
    moves = crossed * np.not_equal.outer(old_ids, ids) * bool(record.parent_id)
    steps = last.summary["steps"] if last and outcome.facts["generation"] else []
    if not outcome.also:
        steps = [*steps, [outcome.facts["answers"], int(moves.sum()), outcome.fitted.unsettled]]
    summary = outcome.facts | {
        "basis": asdict(material.basis),
        "words_digest": material.digest,
        "languages": material.corpus.languages,
        "encoder": engine.encoder,
        "model_ids": ids,
        "used_ids": sorted(used | set(ids)),
        "topics": [vars(topic) for topic in topics],
        "steps": steps,
        "flows": _flows(moves, old_ids, ids),
    }
    record = replace(
        record, revision=outcome.revision, last_import=material.basis.imports[-1], summary=summary
    )
    run_id, fit_id = runs.stage(store, record, arrays, job)
    job.check()
    shelf.recent = stored = Stored(run_id, replace(record, fit_id=fit_id), arrays)
    runs.publish(store, run_id, undo_label, outcome.also)
    return stored.named(store)


def _sizes(columns: Ints, count: int) -> Ints:
    return np.bincount(columns[columns >= 0], minlength=count)


def _compare(
    last: Stored | None, numbers: Ints, columns: Ints, count: int
) -> tuple[list[Topic], Ints]:
    if last is None:
        return [], np.zeros((0, count), np.int64)
    run = last.run
    places = positions(run.numbers, numbers)
    before = np.where(places < 0, -1, run.columns[places])
    return run.topics, identity.crossings(before, columns, (len(run.topics), count))


def _flows(moves: Ints, old_ids: list[int], ids: list[int]) -> list[list[int]]:
    cells = [divmod(cell, len(ids)) for cell in largest(moves.ravel(), _FLOWS).tolist()]
    return [[old_ids[old], ids[new], int(moves[old, new])] for old, new in cells if moves[old, new]]


def _topics(
    engine: Engine,
    shares: Floats,
    columns: Ints,
    ids: list[int],
    kept_names: dict[int, str],
    given_names: dict[int, str],
) -> tuple[list[Topic], Floats]:
    material, corpus = engine.material, engine.material.corpus
    found, similarity = describe(corpus.counts[engine.rows], engine.vectors, shares)
    sizes, numbers = _sizes(columns, len(ids)), material.numbers[engine.rows]
    unnamed = {
        ids[c]: found[c] for c in np.argsort(-sizes, kind="stable") if ids[c] not in kept_names
    }
    names = kept_names | _suggest(engine, unnamed, [*kept_names.values(), *given_names.values()])
    topics = [
        Topic(
            id,
            names[id],
            size,
            size / int(sizes.sum()),
            corpus.spelled(each.words)[:_WORDS],
            numbers[each.typical].tolist(),
            numbers[each.borderline].tolist(),
        )
        for id, size, each in zip(ids, sizes.tolist(), found, strict=True)
    ]
    return topics, similarity.astype(np.float32)


def _suggest(engine: Engine, unnamed: dict[int, Description], taken: list[str]) -> dict[int, str]:
    if not unnamed:
        return {}
    material, corpus = engine.material, engine.material.corpus
    names = suggest_names(
        [[material.texts[row] for row in engine.rows[each.examples]] for each in unnamed.values()],
        [
            {corpus.stems[word]: weight for word, weight in each.words.items()}
            for each in unnamed.values()
        ],
        Stems(corpus.languages, material.basis.stop_word_edits),
        taken,
    )
    return dict(zip(unnamed, names, strict=True))
