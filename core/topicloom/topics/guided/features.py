"""One vector per text, from its sentence embedding and its words."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicloom.algebra import (
    Report,
    blocks,
    leading_axes,
    part_of,
    sample_of,
    singular_axes,
    unit,
)
from topicloom.arrays import Array, Floats, Sparse
from topicloom.topics.guided.neighbours import Index, without_selves

_MEANING_WIDTH, _WORD_WIDTH, _WIDTH = 256, 128, 192
_WORD_WEIGHT = np.float32(0.5)
_SAMPLE = 10_000  # Texts enough to estimate a covariance.
_VOCABULARY = 20_000


@dataclass(frozen=True)
class _Reader:
    """Puts side by side a text's embedding, the company its words keep, and its TF-IDF axes."""

    mean: Floats
    axes: Floats
    weighing: Sparse  # From word counts to the commonest words, each scaled by its rarity.
    company: Floats  # For each word, the direction of the texts that use it.
    company_scale: Floats
    word_axes: Floats

    def read(self, embeddings: Array, counts: Sparse, seen: bool) -> Floats:
        meaning = unit(embeddings - self.mean) @ self.axes
        words = _tf_idf(counts, self.weighing)
        company = words @ self.company
        if seen:
            # Without this, a text's rare words would only echo its own embedding.
            echo = words.power(2) @ self.company_scale
            company -= echo[:, None] * meaning[:, :_WORD_WIDTH]
        # The floor keeps rounding error from being scaled up where nothing is left.
        company /= np.maximum(np.linalg.norm(company, axis=1, keepdims=True), 0.05)
        topical = unit(words @ self.word_axes)
        return unit(np.hstack([meaning, _WORD_WEIGHT * company, _WORD_WEIGHT * topical]))


@dataclass(frozen=True)
class Projection:
    """Gives new texts features in the same space."""

    reader: _Reader
    mean: Floats
    axes: Floats

    def __call__(self, embeddings: Array, counts: Sparse, seen: bool = False) -> Floats:
        return unit((self.reader.read(embeddings, counts, seen) - self.mean) @ self.axes)


def features_of(
    embeddings: Array, counts: Sparse, rng: np.random.Generator, report: Report
) -> tuple[Floats, Projection]:
    sample = sample_of(len(embeddings), _SAMPLE, rng)
    reader = _reader(embeddings, counts, sample, rng, part_of(report, 0, 0.4))
    wide = reader.read(embeddings[sample], counts[sample], seen=True)
    report(0.45)
    mean = wide.mean(axis=0)
    wide -= mean
    axes = leading_axes(wide.T @ wide, _WIDTH)
    axes = axes @ _stretch(unit(wide @ axes), rng, part_of(report, 0.5, 0.75))
    projection = Projection(reader, mean, axes)
    features = np.empty((len(embeddings), axes.shape[1]), np.float32)
    for rows in blocks(len(features), part_of(report, 0.75, 1)):
        features[rows] = projection(embeddings[rows], counts[rows], seen=True)
    # A text exactly at the mean has no direction, so it gets an arbitrary one.
    features[np.abs(features).max(axis=1) < 1e-3, 0] = 1
    return features, projection


def _tf_idf(counts: Sparse, weighing: Sparse) -> Sparse:
    damped = sparse.csr_array(counts, dtype=np.float32, copy=True)
    damped.eliminate_zeros()
    damped.data = 1 + np.log(damped.data)
    words = damped @ weighing
    lengths = np.sqrt(words.power(2).sum(axis=1))
    words.data /= np.repeat(lengths, np.diff(words.indptr))
    return words


def _reader(
    embeddings: Array, counts: Sparse, sample: Array, rng: np.random.Generator, report: Report
) -> _Reader:
    texts = len(embeddings)
    some = embeddings[sample].astype(np.float32)
    mean = some.mean(axis=0)
    some = unit(some - mean)
    axes = leading_axes(some.T @ some, _MEANING_WIDTH)
    report(0.1)

    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    kept = np.argsort(-frequency, kind="stable")[: min(_VOCABULARY, (frequency > 1).sum())]
    rarity = (1 + np.log((1 + texts) / (1 + frequency[kept]))).astype(np.float32)
    weighing = sparse.csr_array(
        (rarity, (kept, np.arange(len(kept)))), shape=(counts.shape[1], len(kept))
    )

    narrow = np.ascontiguousarray(axes[:, :_WORD_WIDTH])
    company = np.zeros((len(kept), narrow.shape[1]), np.float32)
    for rows in blocks(texts, part_of(report, 0.1, 0.5)):
        company += _tf_idf(counts[rows], weighing).T @ (unit(embeddings[rows] - mean) @ narrow)
    scale = 1 / (1 + np.linalg.norm(company, axis=1))

    # A sample this large still meets most words several times.
    words = _tf_idf(counts[sample_of(texts, 3 * _SAMPLE, rng)], weighing)
    word_axes = singular_axes(words, _WORD_WIDTH, rng, part_of(report, 0.5, 1))
    return _Reader(mean, axes, weighing, company * scale[:, None], scale, word_axes)


def _stretch(points: Floats, rng: np.random.Generator, report: Report) -> Floats:
    """A map that lengthens the directions along which a text predicts its neighbours.

    Those carry the subject. The others mostly carry wording.
    """
    count, width = points.shape
    identity = np.eye(width, dtype=np.float32)
    if count < 2 * width:
        return identity
    index = Index(points, rng, part_of(report, 0, 0.2))
    found = index.search(points, 11, 500, part_of(report, 0.2, 1))
    around = np.zeros_like(points)
    for column in without_selves(found, np.arange(count)).T:
        around += points[column]
    scatter = points.T @ points
    regression = np.linalg.solve(scatter + count / 8000 * identity, points.T @ around)
    shared = regression @ regression.T
    shared *= np.trace(scatter) / max(np.sum(shared * scatter), 1e-9)
    values, vectors = np.linalg.eigh(identity + shared)
    stretch = (vectors * np.sqrt(values)).astype(np.float32)
    result: Floats = stretch @ leading_axes(stretch.T @ scatter @ stretch, width)
    return result
