"""Finding topics in some of the texts. The result is a run that never becomes the current one."""

import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from topicloom.arrays import Ints
from topicloom.errors import TopicloomError, require_choice
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.store import runs
from topicloom.topics.fitting import Evidence
from topicloom.topics.operations import browse, engines, fit, saving
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.run import Run
from topicloom.topics.settings import settings_for
from topicloom.wording import counted


def _selected(shelf: Shelf, within: Mapping[str, Any], job: Job) -> tuple[Ints, str]:
    for name in within:
        require_choice("filter", name, ("search", "topic", "where", "numbers"))
    search, topic, where = (
        within.get("search") or "",
        within.get("topic"),
        within.get("where") or {},
    )
    numbers = browse.find(shelf, search, topic, where, job)
    if within.get("numbers") is not None:
        numbers = np.intersect1d(numbers, within["numbers"])
    parts = [f"{name} = {value}" for name, value in where.items()] + [f"“{search}”"] * bool(search)
    if topic:
        parts.append(shelf.required().named(shelf.store).topic(topic).name)
    if not len(numbers):
        raise TopicloomError("No text matches this selection. Widen it.")
    return numbers, ", ".join(parts) or counted(len(numbers), "chosen text")


def fit_part(
    shelf: Shelf, model: str, seed: int, given: dict[str, Any], within: Mapping[str, Any], job: Job
) -> Run:
    began, settings, seed = time.monotonic(), settings_for(model, given), SEED.checked(seed)
    if given.get("codes"):
        raise TopicloomError(
            "The codebook belongs to the main run. Leave out the codes or the filter."
        )
    numbers, title = _selected(shelf, within, job)
    basis = replace(Basis.now(shelf.store), only=numbers.tolist())
    engine, votes = (
        engines.engine_for(shelf, basis, settings, seed, job),
        fit.votes_for(shelf, model),
    )
    engines.require_enough(engine, settings.topics)
    evidence, used = fit.evidence_for(engine, votes, Evidence().anchors, [])
    fitted = engine.fit(settings.topics, evidence, None, np.random.default_rng([seed, 0]))
    facts = {"generation": 0, "answers": len(used), "doubted": [], "asked_topics": settings.topics}
    facts["seconds"] = round(time.monotonic() - began, 2)
    outcome = saving.Outcome(fitted, {}, evidence.anchors[:, :2], "", facts, evidence=evidence)
    record = runs.Record(model, asdict(settings), seed, part=title)
    return saving.save(shelf, engine, record, outcome, None, "Find topics in a selection", job)
