"""One sweep of collapsed Gibbs sampling (Griffiths and Steyvers 2004).

Within a batch, only the topic totals pass from one token to the next. So every token's topic is
first proposed under a bound on the totals, with no branch and no wait, and then accepted or
redrawn under the true totals. Rejection sampling makes that an exact Gibbs step.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy import float32, int64, uint64

from topicloom.arrays import Array
from topicloom.topics.sampler.lanes import (
    WIDTH,
    count_up_to,
    larger,
    load,
    repeat,
    repeat_last,
    running_sum,
    store,
)
from topicloom.topics.sampler.schedule import TILE


class Bench(NamedTuple):
    """One thread's counts and scratch space. Rows are padded to whole lanes."""

    word_counts: Array
    totals: Array
    text_counts: Array
    real: Array  # 1 for a topic, 0 for padding.
    one_hot: Array  # Read from `width - k`, it is 1 at topic k.
    bounds: Array
    sums: Array
    topic_at: Array  # The search runs down each lane before it moves to the next.
    proposals: Array
    random: Array


def padded(topics: int) -> int:
    return -(-topics // WIDTH) * WIDTH


def _aligned(size: int) -> Array:
    spare = np.zeros(size + WIDTH, float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:size]


def new_bench(vocabulary: int, topics: int, rng: np.random.Generator) -> Bench:
    width = padded(topics)
    lane, block = np.divmod(np.arange(width), width // WIDTH)
    rows = {"word_counts": vocabulary, "text_counts": TILE, "one_hot": 2}
    rows |= dict.fromkeys(["totals", "real", "bounds", "sums"], 1)
    bench = Bench(
        # One cell more, which a proposal that runs off the end of a row can read.
        **{name: _aligned(count * width + 1) for name, count in rows.items()},
        topic_at=np.append(block * WIDTH + lane, width).astype(np.uint32),
        proposals=np.zeros(TILE, np.uint32),
        random=rng.integers(0, 2**64, 1, uint64),
    )
    bench.real[:topics] = bench.one_hot[width] = 1
    return bench


@njit(inline="always")  # type: ignore[untyped-decorator]
def _next(random: Any) -> Any:
    return random * uint64(6364136223846793005) + uint64(1442695040888963407)


@njit(inline="always")  # type: ignore[untyped-decorator]
def _uniform(random: Any) -> Any:
    return float32(np.int32(random >> uint64(40))) * float32(2.0**-24)


@njit(inline="always")  # type: ignore[untyped-decorator]
def _propose(
    bench: Bench, width: int, text: int, word: int, old: int, alpha: Any, beta: Any, uniform: Any
) -> Any:
    weights = repeat(float32(0))
    for at in range(0, width, WIDTH):
        own = load(bench.one_hot, width - old + at)
        in_text = load(bench.text_counts, text + at) - own + alpha
        in_word = load(bench.word_counts, word + at) - own + beta
        weights = weights + in_text * in_word * load(bench.bounds, at)
        store(bench.sums, at, weights)
    running = running_sum(weights)
    limits = repeat_last(running) * repeat(uniform) - (running - weights)
    passed = 0
    for at in range(0, width, WIDTH):
        passed += count_up_to(load(bench.sums, at), limits)
    return bench.topic_at[uint64(passed)]


# Without reference counting, which would cost more than the arithmetic. It allocates nothing.
@njit(nogil=True, cache=True, error_model="numpy", _nrt=False)  # type: ignore[untyped-decorator]
def sweep(
    bench: Bench,
    tiles: tuple[int, int],
    steps: tuple[Array, Array, Array, Array],
    held: tuple[Array, Array, Array],
    topics: Array,
    priors: tuple[Any, Any, Any],
) -> None:
    """Redraw `topics` for a range of tiles. Held tokens (votes, anchors) count only in a text."""
    words, slots, batch_starts, tile_starts = steps
    held_starts, held_slots, held_topics = held
    alpha, beta, all_beta = repeat(priors[0]), repeat(priors[1]), priors[2]
    word_counts, totals, text_counts = bench.word_counts, bench.totals, bench.text_counts
    width, one, zeros = len(totals) - 1, float32(1), repeat(float32(0))
    row, random = uint64(width), bench.random[0]
    for tile in range(tiles[0], tiles[1]):
        first, last = tile_starts[tile], tile_starts[tile + 1]
        for at in range(0, TILE * width, WIDTH):
            store(text_counts, at, zeros)
        for step in range(uint64(batch_starts[first]), uint64(batch_starts[last])):
            text_counts[slots[step] * row + topics[step]] += one
        for step in range(held_starts[tile], held_starts[tile + 1]):
            text_counts[held_slots[step] * width + held_topics[step]] += one
        for batch in range(first, last):
            start, end = uint64(batch_starts[batch]), uint64(batch_starts[batch + 1])
            for at in range(0, width, WIDTH):
                least = larger(load(totals, at) - repeat(float32(end - start)), zeros)
                store(bench.bounds, at, load(bench.real, at) / (least + repeat(all_beta)))
            for step in range(start, end):
                random = _next(random)
                text, word = int64(slots[step] * row), int64(words[step] * row)
                bench.proposals[step - start] = _propose(
                    bench, width, text, word, int64(topics[step]), alpha, beta, _uniform(random)
                )
            for step in range(start, end):
                text, word = int64(slots[step] * row), int64(words[step] * row)
                old, new = topics[step], bench.proposals[step - start]
                totals[old] -= one
                while True:
                    random = _next(random)
                    excess = bench.bounds[new] * (totals[new] + all_beta)
                    # Rounding can propose padding, whose bound is 0.
                    if _uniform(random) * excess < one and excess > 0:
                        break
                    random = _next(random)
                    new = _propose(
                        bench, width, text, word, int64(old), alpha, beta, _uniform(random)
                    )
                totals[new] += one
                text_counts[uint64(text) + old] -= one
                text_counts[uint64(text) + new] += one
                word_counts[uint64(word) + old] -= one
                word_counts[uint64(word) + new] += one
                topics[step] = new
    bench.random[0] = random


@njit(nogil=True, cache=True)  # type: ignore[untyped-decorator]
def pool(agreed: Array, copies: tuple[Array, ...]) -> None:
    """Add up what each thread changed, and hand the sum back to all (Newman et al. 2009)."""
    others = repeat(float32(len(copies) - 1))
    for at in range(0, len(agreed) - 1, WIDTH):
        counts = load(copies[0], at) - others * load(agreed, at)
        for index in range(1, len(copies)):
            counts = counts + load(copies[index], at)
        store(agreed, at, counts)
        for index in range(len(copies)):
            store(copies[index], at, counts)
