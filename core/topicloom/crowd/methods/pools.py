"""Averaging proportions (Augustin 2020, sections 3.1, 3.2 and 4.4.3)."""

import numpy as np
import scipy

from topicloom.arrays import Floats, normalised
from topicloom.crowd.judgments import Estimate, Judgments
from topicloom.crowd.task import Task


def uniform(task: Task) -> Estimate:
    return Estimate(normalised(np.ones_like(task.judgments.known)))


def sum_rule(task: Task) -> Estimate:
    return Estimate(normalised(task.judgments.tally()))


def linear(task: Task) -> Estimate:
    return Estimate(normalised(task.judgments.tally(task.weights)), weights=task.weights)


def product_rule(task: Task) -> Estimate:
    return Estimate(scipy.special.softmax(_logarithms(task).tally(), axis=1))


def logarithmic(task: Task) -> Estimate:
    judgments, weights = task.judgments, task.weights
    weights = weights / judgments.per_item(weights)[judgments.items]
    return Estimate(
        scipy.special.softmax(_logarithms(task).tally(weights), axis=1), weights=weights
    )


def _logarithms(task: Task) -> Judgments:
    """Without the floor, one person's zero would veto a category."""
    given = task.judgments
    values = np.log(np.maximum(given.values, np.float32(task.settings.floor)))
    return Judgments(given.items, given.people, values, given.known, given.person_count)


def median(task: Task) -> Estimate:
    """Of each category apart. Where every median is zero, the mean stands in."""
    judgments = task.judgments
    judged = np.flatnonzero(judgments.coverage)
    counts = judgments.coverage[judged]
    starts = counts.cumsum() - counts
    medians: Floats = np.zeros_like(judgments.known)
    for column, values in enumerate(judgments.values.T):
        ordered = values[np.lexsort((values, judgments.items))]
        medians[judged, column] = (
            ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]
        )
    return Estimate(normalised(np.where(medians.any(axis=1)[:, None], medians, judgments.tally())))
