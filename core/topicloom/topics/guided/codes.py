"""A codebook as evidence: what the coded texts and the descriptions say of every other text."""

import numpy as np
from scipy.special import softmax

from topicloom.algebra import Report, blocks, unit
from topicloom.arrays import Floats, largest, normalised
from topicloom.topics.fitting import Coding
from topicloom.topics.guided.space import Space, smooth_over

_SMOOTHINGS, _OWN, _NEAREST = 4, np.float32(0.7), 10
_RIDGE, _MOST_TAUGHT = 0.05, 2000
_ROUNDS, _SHARPNESS, _FIRST = 4, 12, 0.45
_PULL, _SURE = 8.0, 0.6
_SAY, _ANSWERS_TO_HALVE = 20, 100


def _scaled(scores: Floats) -> Floats:
    """So that a text's best code usually leads its mean by 1."""
    centred = scores - scores.mean(axis=1, keepdims=True)
    return np.asarray(centred / max(float(centred.max(axis=1).mean()), 1e-6), np.float32)


def first_scores(space: Space, coding: Coding, rng: np.random.Generator, report: Report) -> Floats:
    """Kernel ridge regression on each text's features, beside those of its surroundings."""
    features, smooth = space.features, space.features.copy()
    for _ in range(_SMOOTHINGS):
        smooth_over(space.graph, smooth, report)
        unit(smooth, out=smooth)
    # Rare codes keep all of their texts.
    rarity = coding.given @ (1 / coding.given.sum(axis=0).clip(min=1))
    taught = largest(rarity * rng.random(len(rarity)), _MOST_TAUGHT)
    rows, own = coding.texts[taught], np.zeros((0, features.shape[1]), np.float32)
    if len(coding.described):
        own = space.projection(coding.embeddings, coding.counts)
    around = [smooth[largest(features @ each, _NEAREST)].mean(axis=0) for each in own]
    points = np.hstack(
        [unit(np.vstack([smooth[rows], *around])), _OWN * np.vstack([features[rows], own])]
    )
    targets = np.vstack([coding.given[taught], np.eye(len(coding.columns))[coding.described]])

    def kernel(others: Floats) -> Floats:
        return np.asarray(np.exp(others @ points.T / (1 + _OWN**2) - 1))

    weights = np.linalg.solve(kernel(points) + _RIDGE * np.eye(len(points)), targets).astype(
        np.float32
    )
    scores = np.empty((len(features), targets.shape[1]), np.float32)
    for part in blocks(len(scores), report):
        scores[part] = kernel(np.hstack([smooth[part], _OWN * features[part]])) @ weights
    return scores


def field(space: Space, coding: Coding, scores: Floats, topics: int) -> Floats:
    """Each code pulls on the neighbourhoods of its surest texts. The rest are free to differ."""
    hoods, found = space.neighbourhoods, np.zeros((topics, len(space.neighbourhoods)), np.float32)
    best, most = scores.argmax(axis=1), max(1, round(_SURE * len(scores) / topics))
    for code, column in enumerate(coding.columns):
        own = np.flatnonzero(best == code)
        sure = own[largest(scores[own, code], most)]
        found[column] = np.bincount(hoods.membership[sure], minlength=len(hoods))
    found *= _PULL / hoods.sizes.mean()
    texts, codes = np.nonzero(coding.given)
    np.add.at(found, (coding.columns[codes], hoods.membership[coding.texts[texts]]), 3)
    return found


def share_out(space: Space, coding: Coding, first: Floats, shares: Floats, answers: int) -> None:
    """Divide each text's coded share among the codes, by a classifier that all texts train."""
    if len(coding.columns) < 2:
        return
    features, coded = space.features, shares[:, coding.columns]
    mass, scatter = coded.sum(axis=1, keepdims=True), features.T @ features
    scores = first = _scaled(first)
    for _ in range(_ROUNDS):
        belief = softmax(_SHARPNESS * scores, axis=1) * mass
        belief[coding.texts] = coding.given
        sizes = belief.sum(axis=0) + np.float32(1e-3)
        means = belief.T @ features / sizes[:, None]
        within = (scatter - (means.T * sizes) @ means) / len(features)
        within += np.eye(len(within)) * max(np.trace(within) / len(within), 1e-6)
        weights = np.linalg.solve(within, means.T).astype(np.float32)
        scores = _scaled(features @ weights - (means * weights.T).sum(axis=1) / 2)
        scores = (1 - _FIRST) * scores + _FIRST * first
        scores = (scores + space.graph @ scores) / 2
    # Answers to pairs reach only the chains, so those count for more as the answers come.
    say = _SAY / (1 + answers / _ANSWERS_TO_HALVE)
    blend = (np.log(normalised(coded) + 1e-6) + say * scores) / (1 + say / 8)
    shares[:, coding.columns] = mass * softmax(blend, axis=1)
