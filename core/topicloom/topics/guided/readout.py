"""From topics for neighbourhoods to shares for texts, old and new."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topicloom.algebra import Report, blocks, dots, unit
from topicloom.arrays import Array, Floats, Ints, Sparse, normalised
from topicloom.topics.fitting import leaning
from topicloom.topics.guided.space import CANDIDATES, NEIGHBOURS, Space

_OWN = 0.5
_RESTORED = 0.5
# Calibrates confidence. Many faint rivals add up, so more topics need a steeper scale.
_SHARPNESS, _SHARPNESS_PER_LOG_TOPICS = 2.8, 0.42
_WRONG = 0.05
_BINDING = 6.0
_STRANGENESS = 6.0


def text_shares(space: Space, posterior: Floats, report: Report) -> Floats:
    """A linear classifier trained on the neighbourhoods overrules them at their edges."""
    hoods = space.neighbourhoods
    mean = hoods.sizes @ posterior / hoods.sizes.sum()
    weights = space.ridge @ (posterior - mean)
    # Regression shrinks small topics most, and could erase them. This gives some of it back.
    fitted = (posterior * (space.sums @ weights + np.outer(hoods.sizes, mean))).sum(axis=0)
    gains = (fitted / (hoods.sizes @ posterior + 1e-6)).clip(min=0.02) ** np.float32(-_RESTORED)
    scores = np.empty((len(space.features), len(mean)), np.float32)
    for rows in blocks(len(scores), report, 20_000):
        linear = (space.features[rows] @ weights + mean) * gains
        scores[rows] = linear / linear.max(axis=1, keepdims=True)
        scores[rows] += _OWN * posterior[hoods.membership[rows]]
    shares = np.empty_like(scores)
    scale = np.float32((_SHARPNESS + _SHARPNESS_PER_LOG_TOPICS * np.log(len(mean))) / 2)
    for rows in blocks(len(scores), report, 20_000):
        shares[rows] = softmax((scores[rows] + space.graph[rows] @ scores) * scale, axis=1)
    return shares


def doubts_about(shares: Floats, votes: Ints) -> Floats:
    # Squared, because an answer has already pulled the shares towards itself.
    first, second = (normalised(shares[ends] ** 2) for ends in votes[:, :2].T)
    same = dots(first, second).clip(1e-3, 1 - 1e-3)
    lean = leaning(votes)
    support = np.where(lean >= 0, same, 1 - same)
    wrong = 0.5 - (0.5 - _WRONG) * np.abs(lean)
    doubts: Floats = wrong * (1 - support) / (wrong * (1 - support) + (1 - wrong) * support)
    return doubts.astype(np.float32)


def bind_answered_texts(shares: Floats, votes: Ints) -> None:
    """Let each answer pull on its own two texts, by belief propagation."""
    texts, ends = np.unique(votes[:, :2].T.ravel(), return_inverse=True)
    count = len(votes)
    factor = np.tile(np.expm1(_BINDING * leaning(votes)), 2).astype(np.float32)[:, None]
    gather = sparse.csr_array(
        (np.ones(2 * count, np.float32), (ends, np.arange(2 * count))), (len(texts), 2 * count)
    )
    prior = np.log(shares[texts] + np.float32(1e-9))
    received = np.zeros((2 * count, shares.shape[1]), np.float32)
    for _ in range(4):
        sent = softmax((prior + gather @ received)[ends] - received, axis=1)
        received = np.log1p(factor * np.roll(sent, count, axis=0))
    shares[texts] = softmax(prior + gather @ received, axis=1)


def fill_empty_topics(shares: Floats) -> None:
    """Give each topic that leads nowhere the text in which it comes closest."""
    labels = shares.argmax(axis=1)
    sizes = np.bincount(labels, minlength=shares.shape[1])
    if sizes.all():
        return
    top = shares.max(axis=1)
    for topic in np.flatnonzero(sizes == 0):
        text = np.where(sizes[labels] > 1, shares[:, topic] / top, -1).argmax()
        sizes[labels[text]] -= 1
        sizes[topic], labels[text] = 1, topic
        shares[text, topic] = top[text] * 1.05
        shares[text] /= shares[text].sum()


def predict(space: Space, proportions: Floats, embeddings: Array, counts: Sparse) -> Floats:
    """Average the shares of the nearest known texts. `counts` uses the space's words."""
    result = np.empty((len(embeddings), proportions.shape[1]), np.float32)
    counts = sparse.csr_array(counts)
    neighbours, usual = min(NEIGHBOURS, len(proportions)), _usual_distance(space)
    for rows in blocks(len(result), _unwatched, 20_000):
        features = space.projection(embeddings[rows], counts[rows])
        found = space.index.search(features, neighbours, CANDIDATES, _unwatched)
        found = np.where(found < 0, found[:, :1], found)
        queries, part = unit(embeddings[rows]), result[rows]
        for few in blocks(len(found), _unwatched, 256):
            distances = 1 - dots(unit(space.embeddings[found[few]]), queries[few, None])
            # So steep that a known text gets its own shares, though encoders round differently.
            weights = (distances.clip(min=0) + 0.01) ** -3
            part[few] = normalised(np.einsum("tn,tnk->tk", weights, proportions[found[few]]))
            # A text that is unlike every known one gets little confidence.
            trust = np.exp(-_STRANGENESS * (distances.min(axis=1) - usual).clip(min=0))[:, None]
            part[few] = trust * part[few] + (1 - trust) / part.shape[1]
    return result


def _usual_distance(space: Space) -> float:
    """Nine in ten known texts have a neighbour as near as this."""
    rows = np.arange(0, len(space.features), len(space.features) // 500 + 1)
    nearest = []
    for row, others in zip(rows, space.graph[rows].tolil().rows, strict=True):
        neighbours = unit(space.embeddings[[other for other in others if other != row]])
        nearest.append(1 - (neighbours @ unit(space.embeddings[row])).max())
    return float(np.quantile(nearest, 0.9))


def _unwatched(done: float) -> None:
    pass
