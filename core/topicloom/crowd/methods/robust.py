"""The default for proportions: a mean of the honest, in which outlying answers count less."""

import numpy as np

from topicloom.algebra import dots
from topicloom.arrays import Floats, normalised
from topicloom.crowd.honesty import others
from topicloom.crowd.judgments import Estimate
from topicloom.crowd.task import Task

_ROUNDS, _SETTLED = 20, 1e-3
_PRIOR_ITEMS = 5
_FEWEST_TO_SHRINK = 5


def robust(task: Task) -> Estimate:
    judgments, honest = task.judgments, task.weights
    values = judgments.values
    mean = normalised(judgments.tally(honest).sum(axis=0, dtype=np.float64)).astype(np.float32)
    # How far each judgment has an honest witness.
    rest = (judgments.per_item(honest)[judgments.items] - honest).clip(0, 1)
    witness = np.where(judgments.is_known[judgments.items], np.float32(1), rest)
    witnessed = judgments.per_person(witness)
    weights, say = honest, honest * witness
    for turn in range(_ROUNDS):
        task.job.progress("Finding the consensus", turn / _ROUNDS)
        theirs = others(judgments, weights, mean, 0.001)
        gaps = dots(apart := values - theirs, apart)
        usual = max(float(say @ gaps) / max(float(say.sum()), 1e-9), 1e-6)
        own = (judgments.per_person(gaps * witness) + _PRIOR_ITEMS * usual) / (
            witnessed + _PRIOR_ITEMS
        )
        own = own[judgments.people]
        # Student's t weights, with a scale for each person.
        weights, before = honest * (usual / own) * 3 / (2 + gaps / own), weights
        if np.abs(weights - before).mean() < _SETTLED * weights.mean():
            break
    shrinkage = _shrinkage(values - mean, theirs - mean, say)
    return Estimate(normalised(judgments.tally(weights) + shrinkage * mean), weights=weights)


def _shrinkage(own: Floats, theirs: Floats, say: Floats) -> float:
    """How many judgments the overall mean is worth: more where people's answers are noisy."""
    signal, total = float(say @ dots(own, theirs)), float(say @ dots(own, own))
    if say.sum() < _FEWEST_TO_SHRINK or total < 1e-9:
        return 0
    return float(np.clip((total - signal) / max(2 * signal, 1e-9), 0, 1))
