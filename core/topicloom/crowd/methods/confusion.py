"""Models that give each person a confusion matrix, and each item one true label.

Dawid and Skene (1979), and its Bayesian form IBCC (Kim and Ghahramani 2012), as derived in
Augustin (2020), sections 3.3 and 3.4.
"""

from collections.abc import Callable

import numpy as np
import scipy
from scipy import sparse

from topicloom.algebra import draw
from topicloom.arrays import Floats, normalised
from topicloom.crowd import camps, skill
from topicloom.crowd.judgments import CONSTANT, Estimate, Judgments
from topicloom.crowd.task import Task

_ROUNDS, _SETTLED = 100, 2e-4
_TINY = 1e-10
_ALIKE = 0.4


class _Answers:
    """Only the columns of the confusion matrices that are in use: a row per person and label."""

    def __init__(self, task: Task, judgments: Judgments) -> None:
        self.judgments, width = judgments, judgments.width
        keys = judgments.people * width + judgments.values.astype(np.intp)
        used = np.bincount(keys, minlength=1) > 0
        self.people, self.labels = np.divmod(np.flatnonzero(used), width)
        cells = judgments.items, (used.cumsum() - 1)[keys]
        shape = judgments.item_count, len(self.people)
        self._given = sparse.coo_array((np.ones(len(keys), np.float32), cells), shape).tocsr()
        owners = self.people, np.arange(len(self.people))
        self._owned = sparse.csr_array(
            (np.ones(shape[1], np.float32), owners), (judgments.person_count, shape[1])
        )
        right, wrong = task.settings.priors(width)
        self.prior = np.where(self.labels[:, None] == np.arange(width), right, wrong)
        self.prior_total = right + wrong * (width - 1)

    def counts(self, truth: Floats) -> Floats:
        return np.asarray(self._given.T @ truth)

    def totals(self, counts: Floats) -> Floats:
        return np.asarray(self._owned @ counts)

    def posterior(self, log_rates: Floats, log_prior: Floats) -> Floats:
        # Rows are short, so numpy is far quicker with the labels on the outer axis.
        scores = np.ascontiguousarray((self._given @ log_rates.astype(np.float32)).T)
        scores += log_prior.astype(np.float32)[:, None]
        scores -= scores.max(axis=0)
        np.exp(scores.clip(min=-60), out=scores)
        scores /= scores.sum(axis=0)
        return self.judgments.anchored(np.ascontiguousarray(scores.T))

    def sizes(self, truth: Floats) -> Floats:
        return np.asarray((self.judgments.coverage > 0).astype(np.float32) @ truth)

    def votes(self) -> Floats:
        return self.judgments.anchored(normalised(self.judgments.tally()))


def _answers(task: Task) -> _Answers:
    """Without copiers, who are not independent, or people who repeat one label, who break ties."""
    judgments = task.judgments
    ignored = camps.misled(judgments)
    if skill.repeaters(judgments).any():
        ignored |= np.equal(task.screening.reasons, CONSTANT)
    return _Answers(task, judgments.only(~ignored))


def _result(task: Task, answers: _Answers, truth: Floats) -> Estimate:
    counts = answers.judgments.coverage
    truth[counts == 0] = normalised(task.judgments.tally()[counts == 0]) if 0 in counts else 0
    # A hard item misleads many people at once, so each further judgment adds less than assumed.
    power = 1 / (1 + _ALIKE * (counts.clip(min=1) - 1))
    return Estimate(truth, tempered=normalised(truth ** power.astype(np.float32)[:, None]))


def _iterate(task: Task, step: Callable[[_Answers, Floats], Floats]) -> Estimate:
    answers = _answers(task)
    truth = answers.votes()
    for turn in range(_ROUNDS):
        task.job.progress("Finding the consensus", turn / _ROUNDS)
        truth, before = step(answers, truth), truth
        if np.abs(truth - before).sum() < _SETTLED * len(truth):
            break
    return _result(task, answers, truth)


def dawid_skene(task: Task) -> Estimate:
    def step(answers: _Answers, truth: Floats) -> Floats:
        counts = answers.counts(truth) + _TINY
        rates = counts / answers.totals(counts)[answers.people]
        return answers.posterior(np.log(rates), np.log(answers.sizes(truth) + _TINY))

    return _iterate(task, step)


def variational(task: Task) -> Estimate:
    def step(answers: _Answers, truth: Floats) -> Floats:
        counts = answers.counts(truth)
        totals = scipy.special.digamma(answers.totals(counts) + answers.prior_total)[answers.people]
        rates = scipy.special.digamma(counts + answers.prior) - totals
        return answers.posterior(rates, scipy.special.digamma(answers.sizes(truth) + 1))

    return _iterate(task, step)


def gibbs(task: Task) -> Estimate:
    """The first fifth of the sweeps is dropped, and the rest's conditionals are averaged."""
    answers, rng, sweeps = _answers(task), task.rng(), task.settings.iterations
    truth, unit = answers.votes(), np.eye(task.judgments.width, dtype=np.float32)
    unused = (answers.prior_total - answers.totals(answers.prior)).clip(min=0)
    total = np.zeros(truth.shape)
    for sweep in range(sweeps):
        task.job.progress("Finding the consensus", sweep / sweeps)
        drawn = unit[draw(truth, rng)]
        rates = rng.standard_gamma(answers.counts(drawn) + answers.prior) + _TINY
        rates /= (answers.totals(rates) + rng.standard_gamma(unused))[answers.people]
        sizes = rng.standard_gamma(answers.sizes(drawn) + 1)
        truth = answers.posterior(np.log(rates), np.log(sizes + _TINY))
        total += truth * (sweep >= sweeps // 5)
    return _result(task, answers, normalised(total))
