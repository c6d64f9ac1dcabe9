"""Confusion matrices for proportions (Augustin 2020, chapter 4).

The thesis's equation 4.2 shares each hidden draw among all annotators. Its results need a draw of
their own for each, as here. Expected counts replace sampling, which only adds noise.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import scipy

from topicloom.algebra import draw
from topicloom.arrays import Floats, normalised
from topicloom.crowd.judgments import Estimate, Judgments
from topicloom.crowd.methods import confusion
from topicloom.crowd.task import Task

_ROUNDS, _SETTLED = 50, 1e-4  # As many as the thesis runs. Far more fit noise.
_RIGHT, _WRONG = 101.0, 1.0


def mbcc(task: Task) -> Estimate:
    judgments, width = task.judgments, task.judgments.width
    counts = judgments.values.astype(np.float64) * task.settings.samples
    right, wrong = task.settings.right or _RIGHT, task.settings.wrong or _WRONG
    prior = np.where(np.eye(width, dtype=bool), float(right), wrong)
    matrices = np.tile(prior, (judgments.person_count, 1, 1))
    spans = list(pairwise([0, *judgments.workload.cumsum().tolist()]))
    sizes = 1 + judgments.tally().astype(np.float64) * task.settings.samples
    for turn in range(_ROUNDS):
        task.job.progress("Finding the consensus", turn / _ROUNDS)
        mixes, before = judgments.anchored(_expected(sizes)) + 1e-12, normalised(sizes)
        sizes = np.ones_like(sizes)
        for person, (rates, span) in enumerate(zip(_expected(matrices), spans, strict=True)):
            items = judgments.items[slice(*span)]
            mix = mixes[items]
            ratio = counts[slice(*span)] / (mix @ rates)
            sizes[items] += mix * (ratio @ rates.T)
            matrices[person] = prior + rates * (mix.T @ ratio)
        if np.abs(normalised(sizes) - before).max() < _SETTLED:
            break
    # Equation 4.8, turned so that 1 is the identity matrix.
    deviation = np.linalg.norm(normalised(matrices) - np.eye(width), axis=2).mean(axis=1)
    return Estimate(normalised(sizes), 1 - deviation / np.sqrt(2))


def _expected(counts: Floats) -> Floats:
    """exp E[log p] of Dirichlet rows."""
    return np.asarray(
        np.exp(
            scipy.special.digamma(counts)
            - scipy.special.digamma(counts.sum(axis=-1, keepdims=True))
        )
    )


def ibcc(task: Task) -> Estimate:
    """IBCC reads one label, drawn from each pie, and takes each item to have one category."""
    given = task.judgments
    labels = draw(given.values.astype(np.float32), task.rng())
    drawn = Judgments(given.items, given.people, labels, given.known, given.person_count)
    return confusion.variational(replace(task, judgments=drawn))
