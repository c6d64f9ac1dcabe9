"""Evidence for each article builds up over turns, and fades when the subject changes."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy

from topicloom.algebra import Report, blocks
from topicloom.arrays import Array, Bools, Floats, Ints, Sparse, largest, normalised
from topicloom.dialogue.articles.index import Index, Matches
from topicloom.dialogue.articles.memory import Memory
from topicloom.dialogue.turns import TOP_ARTICLES, Turns
from topicloom.jobs import Job


class Weights(NamedTuple):
    cosine: float
    close: float  # For the part of a cosine above _CLOSE.
    words: float
    title: float
    whole_title: float
    fame: float
    reminder: float = 0
    discussed: float = 0
    mentioned: float = 0


_ALONE = Weights(6, 10, 0.05, 1, 3, 0.5)
_REMINDED = Weights(5.2, 8.7, 0.065, 1.7, 0.75, 0.84, 35, 1.1, -1.5)
_CLOSE, _WHOLE = 0.25, 0.99
_KEEP, _KEEP_BY_BEST, _KEEP_BY_BELIEVED, _KEEP_BY_SURPRISE = 2.2, -0.07, -0.3, -1.95
_CORRECTION = 6
_RAREST, _BOOST = 8.0, 1.25  # The weights suit collections whose rarest word has an IDF of 8.
_RECALL, _PLENTY = 0.6, 6.0  # So that a subject stops fitting two or three turns after it is left.
_FITS, _FITS_BY_COUNT = 1.35, 0.12  # Among more articles, one matches better by chance.
_CALIBRATION = np.array([0.3, 0.35, -0.62])
_RUNNERS_UP = 0.75
_CELLS = 2_000_000


class Followed(NamedTuple):
    articles: Ints
    shares: Floats
    support: Floats  # The best article's evidence in a recent turn, on average.
    mentions: Ints  # Dialogues, over the articles whose whole title they say.


def _cells(matrix: Sparse) -> tuple[Ints, Ints]:
    """Where its values stand. Making another sparse matrix would slow a live turn down."""
    return np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr)), matrix.indices


def _evidence(matches: Matches, weights: Weights) -> Floats:
    cosines, words, titles = matches
    evidence: Floats = weights.cosine * cosines + weights.close * np.maximum(cosines - _CLOSE, 0)
    evidence[_cells(words)] += weights.words * words.data
    said = weights.title * titles.data + weights.whole_title * (titles.data > _WHOLE)
    evidence[_cells(titles)] += said
    return evidence


def _word_boost(articles: int) -> float:
    """Among few articles no word is rare, so BM25 is small, though chance matches are fewer."""
    return float(max(1, _RAREST / np.log1p(articles / 1.5)) ** _BOOST)


def _chances(scores: Floats) -> Floats:
    # The floor keeps clear of denormal numbers, which are slow.
    return normalised(np.exp(np.maximum(scores - scores.max(), -30)))


def _kept(evidence: Floats, belief: Floats, usual: Floats) -> float:
    """The share of earlier evidence that stays. Little, if a fresh start explains the turn best."""
    likelihoods = _chances(evidence)
    surprise = max(0.0, float(np.log(usual @ likelihoods) - np.log(belief @ likelihoods)))
    said = _KEEP_BY_BEST * evidence.max() + _KEEP_BY_BELIEVED * (belief @ evidence)
    return float(scipy.special.expit(_KEEP + said + _KEEP_BY_SURPRISE * surprise))


class ArticleModel:
    def __init__(
        self, index: Index, memory: Memory | None = None, calibration: Floats = _CALIBRATION
    ) -> None:
        self._index, self._memory, self._calibration = index, memory, calibration
        weights = _REMINDED if memory else _ALONE
        self._weights = weights._replace(words=weights.words * _word_boost(len(index)))

    def _prior(self, dialogue: str) -> Floats:
        weights, prior = self._weights, self._weights.fame * self._index.fame
        if self._memory:
            discussed, mentioned = self._memory.counts(dialogue)
            prior = prior + weights.discussed * discussed + weights.mentioned * mentioned
        return prior.astype(np.float32)

    def _rows(
        self, turns: Turns, vectors: Floats, report: Report, mentions: list[Ints]
    ) -> Iterator[Floats]:
        for rows in blocks(len(turns), report, int(np.clip(_CELLS // len(self._index), 32, 256))):
            own, owners = vectors[rows].astype(np.float32), turns.owners[rows]
            matches = self._index.matches(turns.texts[rows], own)
            evidence, (turn, article) = _evidence(matches, self._weights), _cells(matches.titles)
            mentions.append(np.stack([owners[turn], article])[:, matches.titles.data > _WHOLE])
            if self._memory:
                found = self._memory.reminders([turns.ids[at] for at in owners], own)
                evidence[_cells(found)] += self._weights.reminder * found.data
            yield from evidence

    def trace(
        self, turns: Turns, vectors: Floats, job: Job, carried: Any = None,
        corrected: Ints | None = None,
    ) -> tuple[Followed, Any]:  # fmt: skip
        """After a turn whose article was corrected, the dialogue goes on from that article."""
        shape, mentions = (len(turns), min(TOP_ARTICLES, len(self._index))), [np.zeros((2, 0), int)]
        articles, shares = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        support = np.zeros(len(turns), np.float32)
        report = partial(
            job.progress, "Comparing dialogues" if self._memory else "Matching articles"
        )
        for row, evidence in enumerate(self._rows(turns, vectors, report, mentions)):
            if carried is None or (row and turns.opens[row]):
                prior = self._prior(turns.ids[turns.owners[row]])
                built, recent, usual = evidence, np.minimum(evidence, _PLENTY), _chances(prior)
            else:
                built, recent, prior, usual, belief = carried
                built = _kept(evidence, belief, usual) * built + evidence
                recent = _RECALL * recent + (1 - _RECALL) * np.minimum(evidence, _PLENTY)
            scores = built + prior
            best, belief = largest(scores, shape[1]), _chances(scores)
            articles[row], shares[row] = best, belief[best]
            support[row] = max(recent[best[0]], evidence[best[0]] * _RECALL)
            if corrected is not None and (chosen := corrected[row]) >= 0:
                built[chosen], prior[chosen] = built.max() + _CORRECTION, prior.max()
                recent[chosen], belief = _PLENTY, _chances(built + prior)
            carried = built, recent, prior, usual, belief
        return Followed(articles, shares, support, np.unique(np.hstack(mentions), axis=1)), carried

    def judged(self, followed: Followed) -> tuple[Ints, Floats, Bools]:
        """The articles, the chance that each is the right one, and whether the best fits."""
        best, shares = (
            scipy.special.expit(_signs(followed) @ self._calibration)[:, None],
            followed.shares,
        )
        # The others share most of what the best one leaves, and never overtake it.
        rest = np.minimum(_RUNNERS_UP * (1 - best) * normalised(shares[:, 1:] ** 0.4), 0.9 * best)
        fits = followed.support >= _FITS + _FITS_BY_COUNT * np.log(len(self._index))
        return followed.articles, np.hstack([best, rest]).astype(np.float32), fits


def _signs(followed: Followed) -> Floats:
    sure = scipy.special.logit(followed.shares[:, 0].astype(float).clip(0.001, 0.999))
    return np.stack([sure, np.log(followed.support.clip(min=0.5)), np.ones(len(sure))], axis=1)


def calibrate(followed: Followed, known: Ints) -> Array:
    """Move the usual calibration towards what the user's own labels show."""
    signs = _signs(followed)[known >= 0]
    sides = np.where(followed.articles[:, 0] == known, 1, -1)[known >= 0]

    def loss(weights: Floats) -> float:
        misfit = np.logaddexp(0, -sides * (signs @ weights)).sum()
        return float(misfit + 10 * ((weights - _CALIBRATION) ** 2).sum())

    return np.asarray(scipy.optimize.minimize(loss, _CALIBRATION).x)
