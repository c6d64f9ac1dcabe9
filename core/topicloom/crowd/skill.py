"""Who gives single labels well: each person's kappa with the others, who are weighted by theirs."""

import numpy as np
from scipy import sparse

from topicloom.arrays import Bools, Floats
from topicloom.crowd import camps
from topicloom.crowd.judgments import CONSTANT, MISLED, UNRELATED, Judgments, Screening
from topicloom.jobs import Job

_ROUNDS = 8
_PRIOR_ITEMS = 5
_FEWEST_FLAGGED = 10
_KNOWN_WEIGHT = 2
_FLOOR = 1e-3


def screen(judgments: Judgments, job: Job) -> Screening:
    misled = camps.misled(judgments)
    compared = judgments.per_person(judgments.comparable)
    weights = np.where(misled, _FLOOR, 1.0)
    for turn in range(_ROUNDS):
        job.progress("Weighing the annotators", turn / _ROUNDS)
        kappa, room = _kappas(judgments, weights)
        # With answers that are nearly all alike, many items say little.
        evidence = compared * np.minimum(1, 2 * room)
        say = weights * evidence
        typical = float(np.average(kappa, weights=say)) if say.any() else 1.0
        shrunk = (evidence * kappa + _PRIOR_ITEMS * max(typical, 0.1)) / (evidence + _PRIOR_ITEMS)
        # The log-odds of being right, which is the best weight for a vote.
        odds = np.arctanh(shrunk.clip(_FLOOR, 0.95)) * np.where(misled, _FLOOR, 1)
        weights = odds / odds.max()
    doubt = 1.64 / np.sqrt(np.maximum(evidence, 1))
    poor = (compared >= _FEWEST_FLAGGED) & (kappa < 0.15) & (kappa + doubt < typical)
    constant = repeaters(judgments) & (compared >= _FEWEST_FLAGGED) & (room * compared >= 4)
    reasons = np.select([constant, misled, poor], [CONSTANT, MISLED, UNRELATED], "")
    weights = np.where(reasons == "", weights, weights * _FLOOR)
    return Screening(shrunk.clip(0, 1), weights / weights.max(), reasons.tolist())


def repeaters(judgments: Judgments) -> Bools:
    firsts = (judgments.workload.cumsum() - judgments.workload)[judgments.people]
    varied = judgments.per_person(judgments.values != judgments.values[firsts])
    return np.asarray((varied == 0) & (judgments.workload >= _FEWEST_FLAGGED))


def _kappas(judgments: Judgments, weights: Floats) -> tuple[Floats, Floats]:
    """Each person's kappa, and how much disagreement chance would give them."""
    items, people, labels = judgments.items, judgments.people, judgments.values
    is_known = judgments.is_known[items]
    own = np.where(is_known, 0, weights[people])
    tally = judgments.anchored(judgments.tally(own))
    rest = tally.sum(axis=1)[items] - own
    # An item counts as far as someone trusted has judged it too.
    say = np.where(is_known, _KNOWN_WEIGHT, rest.clip(0, 0.5) * 2) * judgments.comparable
    scale = say / np.maximum(rest, 1e-6)
    total = np.maximum(judgments.per_person(say), 1e-9)
    agreed = judgments.per_person((judgments.overlap(tally) - own) * scale) / total

    def by_label(amounts: Floats) -> Floats:
        shape = judgments.person_count, judgments.width
        return np.asarray(sparse.coo_array((amounts, (people, labels)), shape).toarray())

    shape = judgments.person_count, judgments.item_count
    theirs = sparse.coo_array((scale, (people, items)), shape) @ tally - by_label(own * scale)
    chance = (by_label(say) * theirs).sum(axis=1) / total**2
    room = (1 - chance).clip(0, 1)
    return ((agreed - chance) / np.maximum(room, 1e-3)).clip(-1, 1), room
