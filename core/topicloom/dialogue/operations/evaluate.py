"""Training on some of the project's dialogues and testing on the others. Nothing is stored."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from topicloom.dialogue import evaluation
from topicloom.dialogue.default import Default
from topicloom.dialogue.evaluation import Evaluation
from topicloom.dialogue.operations import fit, stored, thesis
from topicloom.dialogue.settings import HEADS, NETWORKS, TrackerSettings
from topicloom.dialogue.turns import Predictions, Tracker, predict
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.records import TRACKER
from topicloom.topics.operations.shelf import Shelf


class _Trial:
    def __init__(self, shelf: Shelf, settings: TrackerSettings, seed: int, job: Job) -> None:
        self.encoding = fit.encoding_for(shelf, settings, job)
        self._settings, self._seed, self._job = settings, seed, job
        turns, known = self.encoding.contents.transcript.turns, self.encoding.contents.known
        testing, validating = evaluation.hold_out(turns, known, seed)
        self.tested, self.truth = turns.only(testing), known.only(testing)
        self._kept, taught = ~testing[turns.audible], ~testing & turns.audible
        self._turns, self._known = turns.only(taught), known.only(taught)
        self._validating = validating[taught]
        self._material: Any = None
        self.teacher = np.full(len(self.tested), -1)

    @property
    def has_classes(self) -> bool:
        return bool((self.truth.weights == 1).any())

    def default(self) -> Predictions:
        encoding, job, vectors = self.encoding, self._job, self.encoding.vectors(self._job)
        parts = fit.default_parts(encoding, self._kept, self._known, self._seed, None, job)
        state = {name: array for part in parts.values() for name, array in part.items()}
        tracker = Default(
            state,
            self._turns,
            vectors[self._kept],
            encoding.index(job),
            lambda *_: vectors[~self._kept],
        )
        return predict(tracker, self.tested, job)

    def network(self, kind: str, heads: str) -> Predictions:
        settings, job = replace(self._settings, network=kind, heads=heads), self._job
        if self._material is None:
            self._material = thesis.material(
                self.encoding, self._turns.texts, settings, self._seed, job
            )
            self.teacher = self._material.teacher(self.tested.texts)
        from topicloom.dialogue.thesis import networks

        state = networks.learn(
            self._turns, self._known, self._validating, self._material, settings, self._seed, job
        )
        tracker: Tracker = networks.Thesis(kind, state)
        return predict(tracker, self.tested, job)


def evaluate(shelf: Shelf, whole_table: bool, given: dict[str, Any], job: Job) -> Evaluation:
    last = stored.current(shelf)
    given = (last.record.settings | {"seed": last.record.seed} if last else {}) | given
    seed = SEED.checked(given.pop("seed", 0))
    settings = TrackerSettings.checked(TRACKER, given)
    trial = _Trial(shelf, settings, seed, job)
    names, articles = trial.truth.names, len(trial.encoding.contents.articles.titles)
    tasks = "D" * trial.has_classes + "T" * bool(articles and len(trial.tested))
    if not (tasks if whole_table else trial.has_classes or (trial.truth.articles >= 0).any()):
        raise TopicloomError(
            "There is nothing to measure against yet. Label turns in at least two dialogues, so "
            "that one can be held out."
        )
    predicted: dict[str, Predictions] = {}
    rng = np.random.default_rng(seed)
    wanted = [heads for heads in HEADS if whole_table and set(heads) - {"+"} <= set(tasks)]
    for heads, kind in product(wanted, ("Random", *NETWORKS)):
        if kind != "Random":
            predicted[f"{kind} ({heads})"] = trial.network(kind, heads)
        elif heads != "D+T":
            sizes = (len(names), 0) if heads == "D" else (0, articles)
            predicted[f"Random ({heads})"] = evaluation.at_random(len(trial.tested), *sizes, rng)
    if whole_table or settings.network == "default":
        predicted["Default"] = trial.default()
    else:
        title = f"{settings.network} ({settings.heads})"
        predicted[title] = trial.network(settings.network, settings.heads)
    results = [evaluation.result(*each, trial.truth, trial.teacher) for each in predicted.items()]
    lacking = {"D": " The T networks need articles.", "T": " The D networks need labelled turns."}
    note = lacking.get(tasks, "") * whole_table
    labelled = {
        "class": int((trial.truth.weights == 1).sum()),
        "article": int((trial.truth.articles >= 0).sum()),
    }
    return Evaluation(results, names, len(trial.tested.ids), len(trial.tested), labelled, note)
