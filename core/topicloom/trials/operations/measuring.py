"""The measures of a project's runs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import combinations, product

import numpy as np

from topicloom.arrays import positions
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import RunInfo
from topicloom.store import checks, fits, results, texts
from topicloom.topics.operations import catalogue, fit
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored
from topicloom.topics.settings import DEFAULT_MODEL, settings_for
from topicloom.trials import metrics
from topicloom.trials.operations import running
from topicloom.trials.results import Scored

_SEEDS, _FOLDS = 3, 5

type Figures = dict[str, float | None]


def scored(shelf: Shelf, info: RunInfo, against: str | None, refit: bool, job: Job) -> Scored:
    """Without `refit`, only what is quick or was measured before."""
    stored, key = catalogue.stored(shelf, info.run_id), f"run {info.run_id}"
    run, found = stored.named(shelf.store), results.recall(shelf.store, [key]).get(key, {})
    if stored.record.part or len(stored.evidence.anchors):
        # Fitting its settings again would measure some other model.
        found = dict.fromkeys(("perplexity", "pmi", "npmi", "stability"))
    if refit and not found:
        found = _by_refitting(shelf, stored, job)
        with suppress(TopicloomError):
            results.keep(shelf.store, key, found)
    found |= {"diversity": metrics.diversity([topic.words for topic in run.topics])}
    found |= {"perplexity": None} if run.encoder else {}
    if against:
        labels = running.labels_in(shelf, against, job)[
            positions(texts.numbers(shelf.store), run.numbers)
        ]
        found |= {
            "accuracy": metrics.accuracy(labels, run.columns),
            "nmi": metrics.nmi(labels, run.columns),
        }
    return Scored(info, found | _on_checks(shelf, stored))


def _on_checks(shelf: Shelf, stored: Stored) -> Figures:
    """Weighted as if the pairs had been drawn evenly, as the paper's were."""
    rows = np.array(checks.answered(shelf.store, len(stored.run.numbers))).reshape(-1, 4)
    if not len(rows) or stored.record.part:
        return {}
    a, b = stored.model_proportions()[positions(stored.run.numbers, rows[:, :2].astype(np.int64)).T]
    errors = (metrics.similarity(a, b, stored.state.get("link_weights")) - rows[:, 2]) ** 2
    return {"squared_error": float(np.average(errors, weights=1 / rows[:, 3]))}


def _by_refitting(shelf: Shelf, stored: Stored, job: Job) -> Figures:
    """A run has seen every text, so its settings are fitted again with some held out."""
    run = stored.run
    given = running.ground(shelf, job, run.encoder, basis=Basis(**stored.summary["basis"]))
    from topicloom.trials import tasks

    settings = settings_for(run.model, run.settings | {"topics": len(run.topics)})
    folds = [tasks.Fold(run.model, settings, run.seed + n, 0, _FOLDS) for n in range(_SEEDS)]
    *_, done = running.each(shelf, tasks.measure, given, folds, "Measuring", job)
    found: Figures = {}
    for name in ("perplexity", "pmi", "npmi"):
        values = [done[fold][name] for fold in folds]
        found[name] = None if None in values else float(np.mean(values))
    pairs = combinations((np.array(done[fold]["columns"]) for fold in folds), 2)
    return found | {"stability": float(np.mean([metrics.accuracy(a, b) for a, b in pairs]))}


def fitted(
    shelf: Shelf, models: Sequence[str], counts: Sequence[int | None], job: Job
) -> list[RunInfo]:
    """A run for each model and count, made unless it exists. The current run stays current."""
    before = next((each for each in fits.listed(shelf.store) if each.is_current), None)
    wanted = [
        (model, settings_for(model, {"topics": count}))
        for model, count in product(models or [DEFAULT_MODEL], [*counts] or [None])
    ]
    numbers = []
    try:
        for model, settings in wanted:
            same = [
                each for each in fits.listed(shelf.store)
                if (each.model, each.settings, each.seed) == (model, asdict(settings), 0)
                and not each.part
                and not fit.is_behind(shelf, catalogue.stored(shelf, each.run_id))
            ]  # fmt: skip
            if not same:
                fit.fit(shelf, model, 0, asdict(settings), job)
            numbers.append((same[0] if same else catalogue.find(shelf, None)).number)
    finally:
        if before and not catalogue.find(shelf, before).is_current:
            fits.choose(shelf.store, before.number)
    return [catalogue.find(shelf, number) for number in dict.fromkeys(numbers)]
