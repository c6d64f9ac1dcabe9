"""The class model that suits how much is labelled, with confidences fitted to held-out labels."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import scipy

from topicloom.algebra import Report, part_of, unit
from topicloom.arrays import Array, Floats, Ints, Sparse, largest, positions
from topicloom.dialogue import words
from topicloom.dialogue.classes import gru, linear
from topicloom.dialogue.turns import Known, Turns, windows
from topicloom.jobs import Job

State = dict[str, Array]

_LABELS_FOR_NETWORKS, _PLENTY = 200, 5000
_WINDOW, _VOCABULARY = 40, 4000
_SCALES, _USUAL_SCALE = (3, 5, 7, 10, 14), 7
_MOST_FOLDS = 5


def learn(
    turns: Turns, vectors: Floats, known: Known, names: Floats, rng: np.random.Generator, job: Job
) -> State:
    report = partial(job.progress, "Learning the classes")
    state: State = {"centre": vectors.mean(axis=0, dtype=np.float32)}
    taught = np.isin(turns.owners, turns.owners[known.classes >= 0])
    turns, vectors, known = turns.only(taught), vectors[taught], known.only(taught)
    points, names = unit(vectors - state["centre"]), unit(names - names.mean(axis=0))
    labels = np.where(known.weights == 1, known.classes, -1)
    state["moves"] = linear.transitions(labels, turns.starts, len(names))
    total = np.count_nonzero(labels >= 0)
    # With plenty of labels, three networks that each hold out a tenth are enough.
    count, members = (10, 3) if total >= _PLENTY else (_MOST_FOLDS, _MOST_FOLDS)
    pieces, piece_folds, folds = _folds(turns, known, count, rng)
    held = (labels >= 0) & (folds < members) & (piece_folds.max(initial=0) > 0)
    scores = np.zeros((len(turns), len(names)), np.float32)
    for fold in np.unique(folds[held]):
        report(0)
        fitted = linear.regress(points, known.classes, known.weights * (folds != fold), names)
        scores[folds == fold] = points[folds == fold] @ fitted
    scale, opinion = _best_scale(scores, turns.starts, state["moves"], labels, held)
    state["linear"] = scale * linear.regress(points, known.classes, known.weights, names)
    opinions = [opinion]
    if total >= _LABELS_FOR_NETWORKS and held.any() and len(names) > 1:
        bags = words.bags(turns.texts, job)
        state["words"] = _common_words(bags)
        inputs = _inputs(turns, points, bags, state["words"])
        state["networks"], scores = _networks(
            inputs, pieces, piece_folds, members, known, rng, report
        )
        opinions.append(scipy.special.log_softmax(scores, axis=1))
    state["trust"] = _trust([each[held] for each in opinions], labels[held])
    return state


def _folds(
    turns: Turns, known: Known, count: int, rng: np.random.Generator
) -> tuple[tuple[Ints, Ints], Ints, Ints]:
    """The pieces with labels, their folds, and each row's. Dialogues stay whole if they can."""
    firsts, lengths = windows(turns.starts, _WINDOW)
    pieces = np.arange(len(firsts)).repeat(lengths)
    used = np.unique(pieces[known.classes >= 0])
    groups = turns.owners[firsts[used]] if len(turns.ids) >= count else np.arange(len(used))
    folds = np.full(len(firsts), count)
    folds[used] = rng.permutation(groups.max(initial=0) + 1)[groups] % count
    return (firsts[used], lengths[used]), folds[used], folds[pieces]


def _best_scale(
    scores: Floats, starts: Ints, moves: Floats, labels: Ints, held: Array
) -> tuple[float, Floats]:
    """How much one turn counts against the turns before it, and the log chances that it gives."""
    tried = {s: np.log(linear.filtered(s * scores, starts, moves) + 1e-6) for s in _SCALES}

    def loss(scale: int) -> float:
        return float(
            20 * np.log(scale / _USUAL_SCALE) ** 2 - tried[scale][held, labels[held]].sum()
        )

    return (best := min(_SCALES, key=loss)), tried[best]


def _common_words(bags: Sparse) -> Ints:
    buckets, counts = np.unique(bags.indices, return_counts=True)
    common = largest(counts, _VOCABULARY)
    return np.sort(buckets[common[counts[common] > 1]])


def _inputs(turns: Turns, vectors: Floats, bags: Sparse, vocabulary: Ints) -> gru.Inputs:
    columns = positions(vocabulary, bags.indices)
    parts = (columns >= 0).astype(np.float32), columns.clip(min=0), bags.indptr.copy()
    counted = type(bags)(parts, shape=(len(turns), max(len(vocabulary), 1)))
    counted.eliminate_zeros()
    return gru.Inputs(vectors, counted, turns.voices)


def _networks(
    inputs: gru.Inputs, pieces: tuple[Ints, Ints], folds: Ints, members: int, known: Known,
    rng: np.random.Generator, report: Report,
) -> tuple[Floats, Floats]:  # fmt: skip
    """Each network's weights, and the scores of the fold that it did not see."""
    (firsts, lengths), members = pieces, min(members, folds.max() + 1)
    networks = [gru.Network(inputs, len(known.names)) for _ in range(members)]
    scores = np.zeros((len(known.classes), len(known.names)), np.float32)
    for fold, network in enumerate(networks):
        own, step = folds == fold, part_of(report, fold / members, (fold + 1) / members)
        taught = firsts[~own], lengths[~own]
        gru.train(network, inputs, taught, known.classes, known.weights, rng, step)
        scores += network.follow(inputs, firsts[own], lengths[own])[0]
    return np.stack([network.flat for network in networks]).astype(np.float16), scores


def _trust(opinions: Sequence[Floats], labels: Ints) -> Floats:
    """A power for each model's chances. It starts low, since few labels miss much."""
    stacked, rows = np.stack(opinions, axis=-1).astype(float), np.arange(len(labels))
    usual = np.full(len(opinions), 0.6)

    def loss(powers: Floats) -> float:
        fit = (
            scipy.special.log_softmax(stacked @ powers, axis=1)[rows, labels].sum()
            if len(rows)
            else 0
        )
        return float(20 * ((powers - usual) ** 2).sum() - fit)

    return np.asarray(
        scipy.optimize.minimize(loss, usual, bounds=[(0.05, 4)] * len(usual)).x, np.float32
    )


class ClassModel:
    def __init__(self, state: State) -> None:
        self._state = state
        self._networks = list(state.get("networks", np.empty(0)).astype(np.float32))

    def follow(self, turns: Turns, vectors: Floats, carried: Any, job: Job) -> tuple[Floats, Any]:
        state = self._state
        belief, *states = carried or [None] * (1 + len(self._networks))
        points = unit(vectors - state["centre"])
        scores = points @ state["linear"]
        beliefs = linear.filtered(scores, turns.starts, state["moves"], belief)
        total, onward = state["trust"][0] * np.log(beliefs + 1e-6), [beliefs[-1]]
        if self._networks:
            inputs = _inputs(turns, points, words.bags(turns.texts, job), state["words"])
            for flat, before in zip(self._networks, states, strict=True):
                job.check()
                network = gru.Network(inputs, scores.shape[1], flat)
                own, after = network.follow(
                    inputs, turns.starts[:-1], np.diff(turns.starts), before
                )
                total += state["trust"][1] / len(states) * own
                onward.append(after)
        return scipy.special.softmax(total, axis=1), onward
