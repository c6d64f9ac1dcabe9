"""Training a tracker, and keeping it up to date. Only what a change touches is learned again."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from topicloom.dialogue import default, evaluation
from topicloom.dialogue.classes import finding
from topicloom.dialogue.default import State
from topicloom.dialogue.operations import contents, stored, thesis
from topicloom.dialogue.operations.contents import Contents
from topicloom.dialogue.operations.encoding import Encoding
from topicloom.dialogue.operations.stored import StoredTracker
from topicloom.dialogue.settings import THESIS_ONLY, TrackerSettings
from topicloom.dialogue.turns import Known, Tracker
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.records import TRACKER
from topicloom.store import labels, runs
from topicloom.text.encoders import catalogue
from topicloom.text.language import languages_of
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import state_arrays


def checked(given: dict[str, Any]) -> TrackerSettings:
    settings = TrackerSettings.checked(TRACKER, given)
    for name in THESIS_ONLY if settings.network == "default" else ():
        if getattr(settings, name) != getattr(TrackerSettings, name):
            raise TopicloomError(f"“{name}” is for the thesis's networks. Choose one (--network).")
    return settings


def encoding_for(shelf: Shelf, settings: TrackerSettings, job: Job) -> Encoding:
    now = contents.now(shelf, job)
    if not now.last_import:
        raise TopicloomError("This project has no dialogues. Import some first (--kind dialogues).")
    languages = languages_of(now.transcript.turns.texts or now.articles.titles, job)
    return Encoding(shelf, now, catalogue.choose(settings.encoder, languages), languages)


def fit(shelf: Shelf, seed: int, given: dict[str, Any], job: Job) -> None:
    settings, seed, last = checked(given), SEED.checked(seed), stored.current(shelf)
    encoding = encoding_for(shelf, settings, job)
    same = last is not None and (last.settings, last.record.seed) == (settings, seed)
    settled = encoding.contents.has_own_classes or (same and encoding.contents.names)
    wants_classes = settings.network == "default" or "D" in settings.heads
    if wants_classes and not settled:
        _find_classes(encoding, settings.topics, seed, job)
        encoding = replace(encoding, contents=contents.now(shelf, job))
    if last and same:
        update(shelf, job)
    else:
        facts = {"encoder": encoding.name, "languages": encoding.languages}
        _train(encoding, runs.Record(TRACKER, asdict(settings), seed, summary=facts), last, job)


def _find_classes(encoding: Encoding, count: int | None, seed: int, job: Job) -> None:
    turns, transcript = encoding.turns, encoding.contents.transcript
    if not len(turns):
        return
    rng, numbers = np.random.default_rng(seed), transcript.numbers[transcript.turns.audible]
    found = finding.find(turns, encoding.vectors(job), count, encoding.languages, rng, job)
    job.check()
    with encoding.shelf.store.write("Find classes") as db:
        labels.drop_suggested(db)
        taken = {name.casefold() for name in labels.load(encoding.shelf.store).names.values()}
        for name, rows in found.items():
            if name.casefold() not in taken:
                labels.add_class(db, name, numbers[rows].tolist())


def _digest(*parts: Any) -> str:
    digest = hashlib.blake2b(digest_size=12)
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        digest.update(part.astype("<f4").tobytes() if is_array else json.dumps(part).encode())
    return digest.hexdigest()


def _revision(now: Contents) -> str:
    known = now.known
    lists = [now.imports, now.articles.imports, now.labels.names]
    return _digest(lists, known.classes, known.weights, known.articles, known.corrected)


def is_behind(shelf: Shelf, last: StoredTracker, job: Job) -> bool:
    return _revision(contents.now(shelf, job)) != last.record.revision


def _encoding_of(shelf: Shelf, last: StoredTracker, read: Contents) -> Encoding:
    return Encoding(shelf, read, last.summary["encoder"], last.summary["languages"])


def update(shelf: Shelf, job: Job) -> None:
    last, now = stored.required(shelf), contents.now(shelf, job)
    if _revision(now) != last.record.revision:
        _train(_encoding_of(shelf, last, now), last.record, last, job)


def default_parts(
    encoding: Encoding, kept: Any, known: Known, seed: int, last: StoredTracker | None, job: Job
) -> dict[str, State]:
    """By key. `kept` picks the turns to learn from."""
    now, parts = encoding.contents, dict[str, State]()
    turns, source = encoding.turns.only(kept), [now.imports, encoding.name, encoding.languages]

    def part(make: Callable[[], State], *inputs: Any) -> State:
        key = _digest(source, *inputs)
        parts[key] = (last and last.part(key)) or make()
        return parts[key]

    vectors = encoding.vectors(job)[kept]
    part(
        lambda: default.learn_classes(turns, vectors, known, encoding.embed, seed, job),
        [seed, known.names], known.classes, known.weights,
    )  # fmt: skip
    if index := encoding.index(job):
        glanced = part(lambda: default.glance(turns, vectors, index, job), now.articles.imports)
        part(
            lambda: default.learn_articles(turns, vectors, known, index, glanced, job),
            now.articles.imports, known.articles, known.corrected,
        )  # fmt: skip
    return parts


def _thesis_state(
    encoding: Encoding, known: Known, settings: TrackerSettings, seed: int, job: Job
) -> State:
    turns = encoding.turns
    material = thesis.material(encoding, turns.texts, settings, seed, job)
    from topicloom.dialogue.thesis import networks

    validating, _ = evaluation.hold_out(turns, known, seed)
    state = networks.learn(turns, known, validating, material, settings, seed, job)
    return state | networks.Thesis(settings.network, state).follow(turns, None, job)[0].arrays()


def _train(encoding: Encoding, record: runs.Record, last: StoredTracker | None, job: Job) -> None:
    now, settings, shelf = encoding.contents, TrackerSettings(**record.settings), encoding.shelf
    audible = now.transcript.turns.audible
    known = now.known.only(audible)
    if settings.network == "default":
        parts = default_parts(
            encoding, np.ones(len(known.classes), bool), known, record.seed, last, job
        )
    else:
        parts = {"network": _thesis_state(encoding, known, settings, record.seed, job)}
    summary = record.summary | {
        "class_ids": list(now.labels.names),
        "classes": now.names,
        "parts": {key: list(part) for key, part in parts.items()},
    }
    record = replace(record, revision=_revision(now), last_import=now.last_import, summary=summary)
    arrays = {"numbers": now.transcript.numbers, "sources": np.cumsum(audible) - 1}
    for part in parts.values():
        arrays |= state_arrays(part)
    run_id, fit_id = runs.stage(shelf.store, record, arrays, job)
    job.check()
    runs.publish(shelf.store, run_id, "Train tracker")
    made = StoredTracker(run_id, replace(record, fit_id=fit_id), arrays)
    shelf.keep(TRACKER, run_id, lambda: made, Job())


def follower(shelf: Shelf, last: StoredTracker, job: Job) -> Tracker:
    """The stored tracker, ready for new turns."""

    def load() -> Tracker:
        if last.settings.network != "default":
            thesis.load(job)
            from topicloom.dialogue.thesis.networks import Thesis

            return Thesis(last.settings.network, last.state)
        encoding = _encoding_of(shelf, last, contents.now(shelf, job, last.record.last_import))
        encoding.embed(["…"], job)  # So that the first turn does not wait for the encoder.
        index, vectors = encoding.index(job), encoding.vectors(job)
        return default.Default(last.state, encoding.turns, vectors, index, encoding.embed)

    return shelf.keep("follower", last.id, load, job)
