"""Searches and simulations. Each publishes its curves as they fill in."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from topicloom.errors import TopicloomError, require_choice
from topicloom.jobs import Job
from topicloom.options import Option
from topicloom.records import STRATEGIES
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.settings import MODELS, WORD_MODEL, settings_for
from topicloom.trials.metrics import mean_of
from topicloom.trials.operations import running
from topicloom.trials.results import TOPIC_COUNTS, Curves

if TYPE_CHECKING:
    from topicloom.trials.tasks import Fold, Session

_TEXTS_PER_TOPIC = 4


def _within(name: str, value: Any, least: float, most: float) -> Any:
    return Option(name, least, type(least), "", "", least, most).checked(value)


def search(
    shelf: Shelf,
    topics: Sequence[int] | None,
    alphas: Sequence[float],
    folds: int,
    iterations: int,
    job: Job,
) -> Curves:
    folds, given = _within("folds", folds, 2, 20), running.ground(shelf, job)
    from topicloom.trials import tasks

    counts = topics or [k for k in TOPIC_COUNTS if k * _TEXTS_PER_TOPIC <= len(given.corpus)]
    grid = [
        settings_for(WORD_MODEL, {"topics": count, "alpha": alpha, "iterations": iterations})
        for alpha, count in product(sorted(set(alphas)), sorted(set(counts)))
    ]
    if not grid:
        raise TopicloomError("Give at least one alpha to try.")
    # A fold at a time, so that every curve shows early and then sharpens.
    every = [tasks.Fold(WORD_MODEL, s, fold, fold, folds) for fold in range(folds) for s in grid]
    for done in running.each(shelf, tasks.validate, given, every, "Searching", job):
        job.frame(partial(_search_curves, every, done))
    return _search_curves(every, done)


def _search_curves(every: list[Fold], done: dict[Fold, float]) -> Curves:
    scores: dict[tuple[int, float], list[float]] = defaultdict(list)
    for task in filter(done.__contains__, every):
        scores[task.settings.topics or 0, vars(task.settings)["alpha"]].append(done[task])
    lines: dict[str, Any] = defaultdict(dict)
    for (count, alpha), values in sorted(scores.items()):
        lines[f"Alpha {alpha:g}"][count] = mean_of(values)
    found = "topics", "perplexity", dict(lines), len(done), len(every)
    if len(done) < len(every):
        return Curves(*found)
    lowest = np.array(min(scores.values(), key=sum))

    def is_as_good(values: list[float]) -> bool:
        gaps = values - lowest
        return bool(gaps.mean() <= gaps.std(ddof=1) / len(gaps) ** 0.5)

    count, alpha = min(
        filter(lambda k: is_as_good(scores[k]), scores), key=lambda k: (k[0], sum(scores[k]))
    )
    counts = {count for count, _ in scores}
    edge = " That is the most that were tried, so more may predict better still." * (
        count == max(counts) > min(counts)
    )
    advice = (
        f"Use {count} topics with alpha {alpha:g}: the fewest that predict unseen texts about as "
        f"well as the best.{edge} Fewer can be easier to read."
    )
    return Curves(*found, advice, {"topics": count, "alpha": alpha})


def simulate(
    shelf: Shelf,
    column: str,
    arms: Sequence[tuple[str, str]],
    answers: int,
    error: float,
    repeats: int,
    job: Job,
) -> Curves:
    answers, error = _within("answers", answers, 1, 5000), _within("error", error, 0.0, 0.5)
    repeats = _within("repeats", repeats, 1, 100)
    for model, strategy in arms:
        require_choice("model", model, MODELS)
        require_choice(
            f"strategy for {model} called", strategy, list(STRATEGIES)[model != "guided" :]
        )
    if not arms:
        raise TopicloomError("Choose at least one model to simulate.")
    given = running.ground(shelf, job, "auto" if "guided" in dict(arms) else None, column)
    from topicloom.trials import tasks

    count = len(np.unique(given.labels[given.labels >= 0]))
    every = [
        tasks.Session(model, settings_for(model, {"topics": count}), seed, strategy, answers, error)
        for seed in range(repeats)
        for model, strategy in dict.fromkeys(map(tuple, arms))
    ]
    steps = [*range(0, answers, tasks.AT_ONCE), answers]
    for done in running.each(shelf, tasks.simulate, given, every, "Simulating", job):
        job.frame(partial(_simulation_curves, every, done, steps))
    return _simulation_curves(every, done, steps)


def _simulation_curves(
    every: list[Session], done: dict[Session, list[float]], steps: list[int]
) -> Curves:
    runs = defaultdict(list)
    for task in filter(done.__contains__, every):
        runs[f"{task.model}, {task.strategy}"].append(done[task])
    lines = {
        name: dict(zip(steps, map(mean_of, zip(*each, strict=True)), strict=True))
        for name, each in runs.items()
    }
    advice = ""
    if len(done) == len(every):
        best = max(lines, key=lambda name: lines[name][steps[-1]].value)
        start, end = (lines[best][at].value for at in (0, steps[-1]))
        advice = (
            f"After {steps[-1]:,} answers, “{best}” leads with {end:.0%}, from {start:.0%} "
            f"at first."
        )
        rivals = [each[steps[-1]] for name, each in lines.items() if name != best]
        if not rivals:
            advice = f"“{best}” goes from {start:.0%} to {end:.0%} in {steps[-1]:,} answers."
        elif max(each.high for each in rivals) >= lines[best][steps[-1]].low or len(runs[best]) < 2:
            advice = (
                f"After {steps[-1]:,} answers there is no clear leader. “{best}” goes from "
                f"{start:.0%} to {end:.0%}, and these repeats cannot tell it from the next."
            )
    return Curves("answers", "accuracy", lines, len(done), len(every), advice)


def experiments(
    shelf: Shelf, column: str, pairs: int, repeats: int, iterations: int, job: Job
) -> list[dict[str, Any]]:
    pairs, repeats = _within("pairs", pairs, 1, 2000), _within("repeats", repeats, 2, 100)
    given = running.ground(shelf, job, "auto", column)
    from topicloom.trials import paper

    count = len(np.unique(given.labels[given.labels >= 0]))
    every = [paper.Repeat(count, pairs, iterations, seed) for seed in range(repeats)]
    *_, done = running.each(shelf, paper.run, given, every, "Running the experiments", job)
    rows = []
    for arm in zip(*map(done.__getitem__, every), strict=True):
        row = {"experiment": arm[0][0], "arm": arm[0][1]}
        for name in arm[0][2]:
            values = [figures[name] for *_, figures in arm]
            found = None if None in values else mean_of(values)
            row |= {
                name: found and found.value,
                f"{name}_margin": found and found.high - found.value,
            }
        rows.append(row)
    return rows
