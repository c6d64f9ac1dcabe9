"""The pairs whose answers would settle the most."""

import numpy as np

from topicloom.algebra import dots
from topicloom.arrays import Array, Floats, Ints
from topicloom.topics.fitting import Evidence
from topicloom.topics.guided.memory import Memory

_CANDIDATES = 4000
_NOISE = 0.15
_SIZE_POWER = 0.25  # Large neighbourhoods matter more, but small ones may hide a whole topic.
_KERNEL_POWER = 0.2  # Flattens the stakes, so that one large dispute does not take every question.


def propose(
    state: dict[str, Array],
    evidence: Evidence,
    asked: set[tuple[int, int]],
    count: int,
    rng: np.random.Generator,
) -> list[tuple[int, int]]:
    """Up to `count` pairs of rows, lower row first, none of them in `asked`."""
    memory = Memory.of(state)
    if memory is None:
        return []
    chains, membership = memory.chains, memory.membership
    earlier = np.array([*asked], np.int64).reshape(-1, 2)
    earlier = earlier[(earlier < len(membership)).all(axis=1)]
    earlier = np.unique(np.vstack([earlier, np.sort(evidence.votes[:, :2], axis=1)]), axis=0)
    shown = np.bincount(earlier.ravel(), minlength=len(membership))
    sizes = np.bincount(membership, minlength=chains.shape[1])
    weights = sizes / sizes.mean()
    first, second = _disputed(chains, weights, membership[earlier], rng)
    answers = (chains[:, first] == chains[:, second]).T.astype(np.float32)
    answers -= answers.mean(axis=1, keepdims=True)

    # Treat the chains as a Gaussian, and take the answer that most shrinks its spread.
    stakes = _disagreement(chains, weights)
    spread = np.eye(len(chains), dtype=np.float32) / len(chains)
    appeal = (weights[first] * weights[second]) ** _SIZE_POWER
    pairs: list[tuple[int, int]] = []
    while len(pairs) < count and appeal.any():
        effects = answers @ spread
        variances = dots(effects, answers) + _NOISE
        best = (appeal * (dots(effects @ stakes, effects).clip(min=0) + 1e-9) / variances).argmax()
        appeal[best] = 0
        ends = [first[best], second[best]]
        a, b = sorted(int(texts[shown[texts].argmin()]) for texts in memory.speakers[ends])
        if (a, b) in asked:
            continue
        pairs.append((a, b))
        shown[[a, b]] += 1
        spread -= np.outer(effects[best], effects[best]) / variances[best]
        for end in ends:
            appeal[(first == end) | (second == end)] *= 0.5
    return pairs


def _disputed(
    chains: Ints, weights: Floats, earlier: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Pairs of neighbourhoods, not yet asked, that some chains join and others part."""
    joined = np.zeros((len(weights), len(weights)), np.uint8)
    for labels in chains:
        joined += labels[:, None] == labels
    joined[earlier[:, 0], earlier[:, 1]] = joined[earlier[:, 1], earlier[:, 0]] = 0
    first, second = np.nonzero(np.triu((joined > 0) & (joined < len(chains)), 1))
    same = joined[first, second] / len(chains)
    promise = same * (1 - same) * (weights[first] * weights[second]) ** _SIZE_POWER
    promise *= np.sqrt(rng.random(len(same)))
    if len(promise) <= _CANDIDATES:
        return first, second
    kept = np.argpartition(-promise, _CANDIDATES)[:_CANDIDATES]
    return first[kept], second[kept]


def _disagreement(chains: Ints, weights: Floats) -> Floats:
    """For each two chains, how much of the corpus they place alike, beyond what is usual."""
    alike = (chains[:, None] == chains) @ weights
    centring = np.eye(len(chains)) - 1 / len(chains)
    values, vectors = np.linalg.eigh(centring @ alike @ centring)
    flattened = (vectors * values.clip(min=0) ** _KERNEL_POWER) @ vectors.T
    stakes: Floats = flattened.astype(np.float32)
    return stakes
