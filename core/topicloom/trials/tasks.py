"""The tasks of a search, a measurement and a simulation. Each returns plain JSON values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topicloom.arrays import Ints
from topicloom.jobs import Job
from topicloom.topics.fitting import Evidence
from topicloom.topics.settings import MODELS, Settings
from topicloom.trials import metrics
from topicloom.trials.learner import Ground, Learner, answered

AT_ONCE = 10
_STABILITY_TEXTS = 5000


@dataclass(frozen=True)
class Fold:
    model: str
    settings: Settings
    seed: int
    fold: int
    folds: int


@dataclass(frozen=True)
class Session:
    model: str
    settings: Settings
    seed: int
    strategy: str
    answers: int
    error: float


def split(ground: Ground, fold: int, folds: int, seed: int = 0) -> tuple[Ground, Ground]:
    is_unseen = np.random.default_rng(seed).permutation(len(ground.corpus)) % folds == fold
    return ground.part(np.flatnonzero(~is_unseen)), ground.part(np.flatnonzero(is_unseen))


def _trained(ground: Ground, task: Fold, job: Job) -> tuple[Learner, Ground]:
    seen, unseen = split(ground, task.fold, task.folds)
    learner = Learner(seen, task.settings, task.seed, job)
    learner.learn((seen.evidence if MODELS[task.model].learns else Evidence()).votes)
    return learner, unseen


def validate(ground: Ground, task: Fold, job: Job) -> float | None:
    learner, unseen = _trained(ground, task, job)
    return learner.perplexity(unseen.corpus)


def measure(ground: Ground, task: Fold, job: Job) -> dict[str, Any]:
    learner, unseen = _trained(ground, task, job)
    pmi, npmi = metrics.coherence(learner.top_words(), unseen.corpus.counts) or (None, None)
    some: Ints = learner.columns[:: len(learner.columns) // _STABILITY_TEXTS + 1]
    found = {"pmi": pmi, "npmi": npmi, "columns": some.tolist()}
    return found | {"perplexity": learner.perplexity(unseen.corpus)}


def simulate(ground: Ground, task: Session, job: Job) -> list[float]:
    """The accuracy at first, and after every few answers."""
    learner, votes = Learner(ground, task.settings, task.seed, job), Evidence().votes
    learner.learn(votes)
    found = [metrics.accuracy(ground.labels, learner.columns)]
    for done in range(0, task.answers, AT_ONCE):
        if MODELS[task.model].learns:
            pairs = learner.questions(task.strategy, min(AT_ONCE, task.answers - done))
            learner.learn(
                answered(pairs, ground.labels, learner.rng.random(len(pairs)) < task.error)
            )
        found.append(metrics.accuracy(ground.labels, learner.columns))
    return found
