"""Who gives proportions honestly: whose answers rise and fall with the others' consensus."""

import numpy as np
import scipy

from topicloom.algebra import dots
from topicloom.arrays import Bools, Floats
from topicloom.crowd import camps
from topicloom.crowd.judgments import CONSTANT, MISLED, UNRELATED, Judgments, Screening
from topicloom.jobs import Job

_ROUNDS, _SETTLED = 30, 1e-3
_VARIANCE_EVERY = 6  # It costs most, and changes least.
_SPREAD = 0.15  # Of honest people's correlations.
_LEAST_RATE = 0.2
_FEWEST_CONSTANT, _FEWEST_FLAGGED = 5, 10
_IGNORED = 1e-6


def others(judgments: Judgments, weights: Floats, mean: Floats, pull: float) -> Floats:
    """For each judgment, the weighted mean of the item's other judgments, pulled to `mean`."""
    sums = judgments.tally(weights) + np.float32(pull) * mean
    found = sums.take(judgments.items, axis=0)
    found -= judgments.values * weights[:, None]
    rest = (judgments.per_item(weights)[judgments.items] - weights).clip(min=0)
    found /= (rest + np.float32(pull))[:, None]
    known = np.flatnonzero(judgments.is_known[judgments.items])
    found[known] = judgments.known[judgments.items[known]]
    return found


def screen(judgments: Judgments, job: Job) -> Screening:
    constant, misled = _constant(judgments), camps.misled(judgments)
    barred = constant | misled
    compared = judgments.per_person(judgments.comparable)
    mean = judgments.values.mean(axis=0, dtype=np.float64).astype(np.float32)
    own = _centred(judgments, judgments.values.astype(np.float32))
    own_size = _sizes(judgments, own)
    weights, prevalence, typical = np.where(barred, _IGNORED, 1), 0.5, 0.5
    for turn in range(_ROUNDS):
        job.progress("Weighing the annotators", turn / _ROUNDS)
        each = weights.astype(np.float32)[judgments.people]
        rest = _centred(judgments, others(judgments, each, mean, 1))
        sizes = own_size * _sizes(judgments, rest)
        defined = (sizes > 1e-10) & (compared > 1)
        sizes = np.where(defined, sizes, np.inf)
        fit = judgments.per_person(dots(own, rest)) / np.sqrt(sizes)
        if turn % _VARIANCE_EVERY == 0:
            # How much the correlation would vary if this person's answers were shuffled.
            shuffled = _trace(judgments, own, rest) / (np.maximum(compared - 1, 1) * sizes)
            variance = np.where(defined, shuffled.clip(min=1e-4), 1e6)
        evidence = np.where(barred, -20, _log_odds(fit, variance, typical) * defined)
        honest = scipy.special.expit(evidence + scipy.special.logit(prevalence))
        prevalence = max(_LEAST_RATE, (honest.sum() + 1) / (len(honest) + 2))
        say = honest / (variance + _SPREAD**2)
        typical = min(max(_LEAST_RATE, float(np.average(fit, weights=say))), 0.999)
        wanted = np.where(barred, _IGNORED, (honest / honest.max()).clip(min=_IGNORED))
        if np.abs(wanted - weights).max() < _SETTLED:
            break
        weights = (weights + wanted) / 2
    unrelated = (honest < 0.5) & (evidence < -np.log(3)) & (compared >= _FEWEST_FLAGGED)
    reasons = np.select([constant, misled, unrelated], [CONSTANT, MISLED, UNRELATED], "")
    # The expected correlation: what an honest person's would be, times the chance of honesty.
    shrunk = (fit * _SPREAD**2 + typical * variance) / (_SPREAD**2 + variance)
    reliability = honest * shrunk.clip(0, 1)
    return Screening(reliability, wanted.astype(np.float32), reasons.tolist())


def _log_odds(fit: Floats, variance: Floats, typical: float) -> Floats:
    """Of this correlation coming from an honest person, against a random one."""
    capped = np.minimum(fit, typical)
    spread = variance * (1 - typical**2) ** 2 + _SPREAD**2
    gain = capped.clip(min=0) ** 2 / variance - (capped - typical) ** 2 / spread
    return np.asarray((np.log(variance / spread) + gain) / 2)


def _centred(judgments: Judgments, rows: Floats) -> Floats:
    """In place, about each person's mean. What cannot be compared counts for nothing."""
    alone = np.flatnonzero(~judgments.comparable)
    rows[alone] = 0
    counts = judgments.per_person(judgments.comparable).clip(min=1)
    rows -= (judgments.per_person(rows) / counts[:, None]).repeat(judgments.workload, axis=0)
    rows[alone] = 0
    return rows


def _sizes(judgments: Judgments, rows: Floats) -> Floats:
    return judgments.per_person(dots(rows, rows)).astype(np.float64)


def _trace(judgments: Judgments, own: Floats, rest: Floats) -> Floats:
    """Each person's tr(U'U C'C)."""
    total = np.zeros(judgments.person_count)
    for column in range(judgments.width):
        first, second = (judgments.per_person(m * m[:, column, None]) for m in (own, rest))
        total += (first * second).sum(axis=1)
    return total


def _constant(judgments: Judgments) -> Bools:
    """Those who repeat one answer, on items that the others tell apart from it."""
    values, people = judgments.values, judgments.people
    firsts = (judgments.workload.cumsum() - judgments.workload)[people]
    varied = judgments.per_person(np.abs(values - values[firsts]).max(axis=1) > 1e-6)
    suspects = (varied == 0) & (judgments.workload >= _FEWEST_CONSTANT)
    if not suspects.any():
        return np.asarray(suspects)
    weights = np.where(suspects, _IGNORED, 1).astype(np.float32)[people]
    gaps = np.linalg.norm(values - others(judgments, weights, values[0] * 0, 1e-9), axis=1)
    witnessed = (judgments.per_item(weights) >= 1) | judgments.is_known
    return np.asarray(suspects & (judgments.per_person(gaps * witnessed[judgments.items]) > 1))
