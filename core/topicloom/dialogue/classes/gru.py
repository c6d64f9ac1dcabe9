"""A gated recurrent network (GRU) in numpy, so that the default needs no torch."""

from dataclasses import dataclass
from math import prod

import numpy as np
import scipy

from topicloom.algebra import Report
from topicloom.arrays import Array, Floats, Ints, Sparse
from topicloom.dialogue.turns import steps

UNITS, _WORD_SIZE = 128, 64
_DROPOUT, _WORD_DROPOUT, _SMOOTHING = 0.3, 0.2, 0.05
_RATE, _DECAY, _WARM_UP = 1e-2, 0.1, 0.3
_UPDATES, _FEWEST_EPOCHS, _MOST_EPOCHS = 200, 3, 40


@dataclass(frozen=True)
class Inputs:
    vectors: Floats
    words: Sparse
    voices: Floats


class Network:
    def __init__(self, inputs: Inputs, classes: int, flat: Floats | None = None) -> None:
        """All weights are views of `flat`, so that one step of the optimiser moves them all."""
        width = inputs.vectors.shape[1] + _WORD_SIZE + inputs.voices.shape[1] + 1
        shapes = [
            (inputs.words.shape[1], _WORD_SIZE),
            (width, 3 * UNITS),
            (UNITS, 3 * UNITS),
            (UNITS, classes),
            (classes,),
        ]
        ends = np.cumsum([prod(shape) for shape in shapes])
        self.flat = np.zeros(ends[-1], np.float32) if flat is None else flat
        parts = map(np.reshape, np.split(self.flat, ends[:-1]), shapes, strict=True)
        self.lexicon, self.reading, self.recurrent, self.output, self.bias = parts

    def _joined(self, inputs: Inputs, rows: Ints, words: Sparse) -> Floats:
        vectors = inputs.vectors[rows].astype(self.flat.dtype)
        vectors *= 0.5 * vectors.shape[1] ** 0.5
        ones = np.ones((len(rows), 1), vectors.dtype)
        return np.hstack([words @ self.lexicon, vectors, inputs.voices[rows], ones])

    def _step(self, read: Floats, state: Floats) -> tuple[Floats, ...]:
        recalled = state @ self.recurrent
        gates = scipy.special.expit(read[:, :-UNITS] + recalled[:, :-UNITS])
        reset, keep, past = gates[:, :UNITS], gates[:, UNITS:], recalled[:, -UNITS:]
        new = np.tanh(read[:, -UNITS:] + reset * past)
        return new + keep * (state - new), state, reset, keep, past, new

    def follow(
        self, inputs: Inputs, firsts: Ints, lengths: Ints, carried: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """Scores for every row of these runs of turns, and the state after the longest run."""
        scores = np.zeros((len(inputs.voices), len(self.bias)), self.flat.dtype)
        state = np.zeros((len(firsts), UNITS), scores.dtype) if carried is None else carried
        for rows in steps(firsts, lengths):
            read = self._joined(inputs, rows, inputs.words[rows]) @ self.reading
            state = self._step(read, state[: len(rows)])[0]
            scores[rows] = state @ self.output + self.bias
        return scores, state

    def gradient(
        self, inputs: Inputs, by_step: list[Ints], classes: Ints, weights: Floats,
        rng: np.random.Generator,
    ) -> tuple[float, Floats]:  # fmt: skip
        """The loss on a batch, and its gradient by backpropagation through time."""
        rows, cuts = np.concatenate(by_step), np.cumsum([len(each) for each in by_step])[:-1]
        words = inputs.words[rows]
        words.data = words.data * _mask(rng, words.data.shape, _WORD_DROPOUT)
        joined = self._joined(inputs, rows, words)
        shown = _mask(rng, joined.shape, _DROPOUT)
        shown[:, -1 - inputs.voices.shape[1] :] = 1
        joined *= shown
        trace, state = [], np.zeros((len(by_step[0]), UNITS), joined.dtype)
        for read in np.split(joined @ self.reading, cuts):
            trace.append(self._step(read, state[: len(read)]))
            state = trace[-1][0]
        kept = _mask(rng, (len(rows), UNITS), _DROPOUT)
        states = np.vstack([each[0] for each in trace]) * kept
        chances, count = (
            scipy.special.softmax(states @ self.output + self.bias, axis=1),
            len(self.bias),
        )
        wanted = (1 - _SMOOTHING) * np.eye(count)[classes[rows]] + _SMOOTHING / count
        share = (weights[rows] / weights[rows].sum())[:, None]
        errors = ((chances - wanted) * share).astype(joined.dtype)
        of_read, of_recalled = self._back(trace, np.split(errors @ self.output.T * kept, cuts))
        parts = (
            words.T @ (of_read @ self.reading[:_WORD_SIZE].T * shown[:, :_WORD_SIZE]),
            joined.T @ of_read,
            np.vstack([each[1] for each in trace]).T @ of_recalled,
            states.T @ errors,
            errors.sum(axis=0),
        )
        loss = -(share * wanted * np.log(chances + 1e-30)).sum()
        return float(loss), np.concatenate([part.ravel() for part in parts])

    def _back(self, trace: list[tuple[Floats, ...]], pulls: list[Floats]) -> tuple[Floats, Floats]:
        of_read, of_recalled, later = [], [], pulls[-1][:0]
        for (_, state, reset, keep, past, new), pull in zip(trace[::-1], pulls[::-1], strict=True):
            pull[: len(later)] += later
            of_new = pull * (1 - keep) * (1 - new * new)
            gates = of_new * past * reset * (1 - reset), pull * (state - new) * keep * (1 - keep)
            of_read.append(np.hstack([*gates, of_new]))
            of_recalled.append(np.hstack([*gates, of_new * reset]))
            later = pull * keep + of_recalled[-1] @ self.recurrent.T
        return np.vstack(of_read[::-1]), np.vstack(of_recalled[::-1])


def _mask(rng: np.random.Generator, shape: tuple[int, ...], dropped: float) -> Array:
    draws = np.frombuffer(rng.bytes(prod(shape)), np.uint8).reshape(shape)
    return (draws >= round(256 * dropped)) * np.float32(1 / (1 - dropped))


def train(
    network: Network, inputs: Inputs, pieces: tuple[Ints, Ints], classes: Ints, weights: Floats,
    rng: np.random.Generator, report: Report,
) -> None:  # fmt: skip
    """AdamW on one cycle. Little data gets more epochs of smaller batches."""
    flat, (firsts, lengths) = network.flat, pieces
    flat[:] = rng.uniform(-1, 1, len(flat)) * UNITS**-0.5
    size = int(np.clip(lengths.sum() // 500, 8, 32) * 14 / max(lengths.mean(), 1)) + 1
    batches = -(-len(firsts) // size)
    total = batches * int(np.clip(_UPDATES / batches, _FEWEST_EPOCHS, _MOST_EPOCHS))
    mean, square, waiting = np.zeros_like(flat), np.zeros_like(flat), list[Ints]()
    for done in range(1, total + 1):
        report((done - 1) / total)
        waiting = waiting or np.array_split(rng.permutation(len(firsts)), batches)
        batch = waiting.pop()
        by_step = list(steps(firsts[batch], lengths[batch]))
        _, gradient = network.gradient(inputs, by_step, classes, weights, rng)
        phase = np.interp(done / (total + 1), (0, _WARM_UP, 1), (-1, 0, 1))
        rate = float(_RATE * (1 + np.cos(np.pi * phase)) / 2)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient * gradient - square)
        flat *= 1 - rate * _DECAY
        flat -= rate * (1 - 0.99**done) ** 0.5 / (1 - 0.9**done) * mean / (np.sqrt(square) + 1e-8)
