"""Classes for someone who has none: the subjects that last from one turn to the next."""

from functools import partial

import numpy as np

from topicloom.algebra import Report, dots, leading_axes, sample_of, summing, unit
from topicloom.arrays import Floats, Ints
from topicloom.dialogue.turns import Turns
from topicloom.jobs import Job
from topicloom.text.corpus import Stems, prepare
from topicloom.text.keywords import keywords
from topicloom.text.naming import suggest_names

_AXES, _BLEND = 24, 0.6
_MOST_POINTS, _EXAMPLES = 4000, 150
_LAGS = (1, 2, 3, 4)
_USUAL_COUNT = 8  # Too many are easier to merge than too few to split, and each has a number key.
_STARTS, _ROUNDS = 8, 15


def _lasting(turns: Turns, vectors: Floats) -> Floats:
    """Turns without their manner (asking, thanking), which changes with every turn."""
    points = unit(vectors - vectors.mean(axis=0, dtype=np.float32))
    pairs = {lag: np.flatnonzero(turns.owners[lag:] == turns.owners[:-lag]) for lag in _LAGS}
    # A reply shares its question's manner, so only turns further apart show what lasts.
    lasting = 0.02 * points.T @ points
    for lag in _LAGS[1:]:
        lasting += points[pairs[lag]].T @ points[pairs[lag] + lag]
    points = points @ leading_axes(lasting + lasting.T, _AXES)
    blended = points.copy()
    for lag in _LAGS[:2]:
        blended[pairs[lag]] += _BLEND**lag * points[pairs[lag] + lag]
        blended[pairs[lag] + lag] += _BLEND**lag * points[pairs[lag]]
    return unit(blended)


def _centres(points: Floats, count: int, rng: np.random.Generator, report: Report) -> Floats:
    tries = []
    for done in range(_STARTS):
        report(done / _STARTS)
        centres = points[rng.permutation(len(points))[:count]]
        for _ in range(_ROUNDS):
            centres = unit(summing((points @ centres.T).argmax(axis=1), count) @ points)
        tries.append(centres)
    return max(tries, key=lambda centres: float((points @ centres.T).max(axis=1).sum()))


def find(
    turns: Turns, vectors: Floats, count: int | None, languages: list[str],
    rng: np.random.Generator, job: Job,
) -> dict[str, Ints]:  # fmt: skip
    """Each class's name and the rows of its examples, the largest class first."""
    rows = sample_of(len(turns), _MOST_POINTS, rng)
    points = _lasting(turns, vectors)[rows]
    count = min(count or int(np.clip(len(turns) ** 0.5 / 2, 2, _USUAL_COUNT)), len(rows))
    centres = _centres(points, count, rng, partial(job.progress, "Finding classes"))
    groups = (points @ centres.T).argmax(axis=1)
    found, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    typical, examples = dots(points, centres[found][groups]), []
    order = np.argsort(-sizes, kind="stable")
    for group in order:
        own = np.flatnonzero(groups == group)
        own = own[typical[own] >= np.quantile(typical[own], 0.25)]
        examples.append(rows[own[sample_of(len(own), _EXAMPLES, rng)]])
    corpus = prepare([turns.texts[row] for row in rows], {}, job, languages)
    weights = keywords(summing(groups, len(found)), corpus.counts, 30)
    names = suggest_names(
        [[turns.texts[row] for row in each] for each in examples],
        [{corpus.stems[word]: weight for word, weight in weights[at].items()} for at in order],
        Stems(languages, {}),
    )
    return dict(zip(names, examples, strict=True))
