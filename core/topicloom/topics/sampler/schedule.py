"""The order in which the sampler visits tokens.

Texts of like length form tiles. A tile's tokens are cut into batches in which no text and no word
comes twice, so the processor can work on a whole batch at once without changing the result.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from topicloom.arrays import Array, Ints

TILE = 32


class Schedule(NamedTuple):
    order: Array  # The corpus's token at each step.
    words: Array
    slots: Array  # Each step's text, counted within its tile.
    batch_starts: Array  # In steps.
    tile_starts: Array  # In batches.
    seats: Array  # Each text's tile * TILE + slot.


def plan(starts: Ints, tokens: Ints, vocabulary: int) -> Schedule:
    by_length = np.argsort(-np.diff(starts), kind="stable")
    order = np.empty(len(tokens), np.int64)
    slots = np.empty(len(tokens), np.uint8)
    batch_starts = np.empty(len(tokens) + 1, np.int64)
    tile_starts = np.empty(-(-len(by_length) // TILE) + 1, np.int64)
    last_batch = np.full(TILE + vocabulary, -1)
    _cut(starts, tokens, by_length, last_batch, order, slots, batch_starts, tile_starts)
    batch_starts = batch_starts[: tile_starts[-1] + 1].copy()
    words = tokens[order].astype(np.uint32)
    return Schedule(order, words, slots, batch_starts, tile_starts, np.argsort(by_length))


@njit(nogil=True, cache=True)  # type: ignore[untyped-decorator]
def _cut(
    starts: Array,
    tokens: Array,
    by_length: Array,
    last_batch: Array,  # The batch that each slot, then each word, was last seen in.
    order: Array,
    slots: Array,
    batch_starts: Array,
    tile_starts: Array,
) -> None:
    step, batch = 0, -1
    for tile in range(len(tile_starts) - 1):
        tile_starts[tile] = batch + 1
        texts = by_length[tile * TILE : (tile + 1) * TILE]
        for position in range(starts[texts[0] + 1] - starts[texts[0]]):
            for slot in range(len(texts)):
                token = starts[texts[slot]] + position
                if token >= starts[texts[slot] + 1]:
                    break
                word = TILE + tokens[token]
                if position + slot == 0 or last_batch[slot] == batch or last_batch[word] == batch:
                    batch += 1
                    batch_starts[batch] = step
                last_batch[slot] = last_batch[word] = batch
                order[step], slots[step] = token, slot
                step += 1
    tile_starts[-1] = batch + 1
    batch_starts[batch + 1] = step
