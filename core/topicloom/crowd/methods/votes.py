"""Counting single labels (Augustin 2020, equations 3.3, 3.5 and 3.7)."""

import numpy as np

from topicloom.arrays import Floats, normalised
from topicloom.crowd.judgments import Estimate
from topicloom.crowd.task import Task


def plurality(task: Task) -> Estimate:
    return _untied(task.judgments.tally())


def threshold(task: Task) -> Estimate:
    """A label wins with over half of the votes, and at least the threshold's share."""
    shares = normalised(task.judgments.tally())
    best = shares.max(axis=1)
    return Estimate(shares, undecided=(best <= 0.5) | (best < task.settings.threshold - 1e-6))


def weighted(task: Task) -> Estimate:
    return _untied(task.judgments.tally(task.weights))


def _untied(tally: Floats) -> Estimate:
    shares = normalised(tally)
    leaders = np.isclose(shares, shares.max(axis=1, keepdims=True)).sum(axis=1)
    return Estimate(shares, undecided=leaders > 1)
