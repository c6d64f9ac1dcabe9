"""Finding a group that agrees with itself and not with the known answers.

Agreement alone cannot tell people who copy one false list from an honest crowd. Nor can each
person's few known items. So the crowd is split in two, and the camps are tested as wholes.
"""

import numpy as np

from topicloom.arrays import Bools, Floats, normalised
from topicloom.crowd.judgments import Judgments

_MOST_CAMPS = 3
_POWER_STEPS, _REFINEMENTS = 15, 5
_MOST_ALIKE = 0.5  # Two honest halves of a crowd correlate more than this.
_CLOSE_KNIT = 0.3  # Its members' squared distance to each other, against that to the other camp.
_WRONG = 0.25  # A mean distance from the known answers.
_NEARLY = 0.7
_FEWEST_SHARED = 5


def misled(judgments: Judgments) -> Bools:
    found = np.zeros(judgments.person_count, bool)
    for _ in range(_MOST_CAMPS if judgments.is_known.any() else 0):
        camp = _false_camp(judgments.only(~found))
        if not camp.any():
            break
        found |= camp
    return found


def _false_camp(judgments: Judgments) -> Bools:
    side, nobody = _split(judgments), np.zeros(judgments.person_count, bool)
    camps = [judgments.only(side == sign) for sign in (1, -1)]
    shared = (camps[0].coverage > 0) & (camps[1].coverage > 0)
    tested = shared & judgments.is_known
    if not tested.any() or shared.sum() < _FEWEST_SHARED:
        return nobody
    means = [normalised(camp.tally()) for camp in camps]
    if _correlation(*(mean[shared] for mean in means)) > _MOST_ALIKE:
        return nobody
    errors = [np.linalg.norm((mean - judgments.known)[tested], axis=1).mean() for mean in means]
    # People who are alike and wrong are the likelier cheats, even if the rest err as much.
    for one in np.argsort(errors)[::-1]:
        camp, is_wrong = camps[one], errors[one] > max(_WRONG, _NEARLY * errors[1 - one])
        company = camp.coverage[camp.items]
        rows = (company > 1) & shared[camp.items]
        inside = (camp.distances(means[one])[rows] * company[rows] / (company[rows] - 1)).sum()
        outside = camp.distances(means[1 - one])[rows].sum()
        if is_wrong and rows.sum() >= 2 * _FEWEST_SHARED and inside < _CLOSE_KNIT * outside:
            return np.asarray(side == (1, -1)[one])
    return nobody


def _correlation(a: Floats, b: Floats) -> float:
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    return float((a * b).sum() / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))


def _split(judgments: Judgments) -> Floats:
    """1 or -1 for each person's camp, and 0 for one who shares no item."""
    people, items = judgments.people, judgments.items
    mean = normalised(judgments.tally())
    deviation = judgments.distances(mean)
    # The leading direction in which people depart from the mean together, by power iteration.
    side = np.random.default_rng(0).standard_normal(judgments.person_count)
    for step in range(_POWER_STEPS + _REFINEMENTS):
        weights = side[people]
        pull = judgments.tally(weights) - mean * judgments.per_item(weights)[:, None]
        along = judgments.overlap(pull) - (mean * pull).sum(axis=1)[items]
        echo = judgments.per_person((along - weights * deviation) * judgments.comparable)
        echo /= np.maximum(judgments.workload, 1)
        # Keeping part of the last step leads to the largest eigenvalue, not the most negative.
        side = echo / (np.abs(echo).max() + 1e-12) + 0.3 * side / (np.abs(side).max() + 1e-12)
        if step >= _POWER_STEPS:
            side = np.sign(side)
    return np.asarray(side * (judgments.per_person(judgments.coverage[items] > 1) > 0))
