"""Which words stand out in a text, and in a group of texts."""

import numpy as np

from topicloom.arrays import Floats, Sparse, largest, normalised


def rarities(counts: Sparse) -> Floats:
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log1p(counts.shape[0] / np.maximum(spread, 1)), np.float32)


def word_vectors(counts: Sparse, rarity: Floats | None = None) -> Sparse:
    """TF-IDF rows of unit length."""
    vectors = counts.copy()
    rarity = rarities(counts) if rarity is None else rarity
    vectors.data = (np.sqrt(counts.data) * rarity[counts.indices]).astype(np.float32)
    lengths = np.sqrt(vectors.multiply(vectors).sum(axis=1))
    vectors.data /= lengths.repeat(np.diff(counts.indptr))
    return vectors


def keywords(members: Sparse, counts: Sparse, most: int) -> list[dict[int, float]]:
    """For each row of `members`, its texts' words by p log(p / p overall), the heaviest first."""
    overall = normalised(counts.sum(axis=0)) + 1e-12
    in_groups, found = members.tocsr() @ counts, []
    for group in range(in_groups.shape[0]):
        own = slice(*in_groups.indptr[group : group + 2])
        numbers, within = in_groups.indices[own], normalised(in_groups.data[own])
        weights = within * np.log(within / overall[numbers])
        best = largest(weights, most)
        found.append(dict(zip(numbers[best].tolist(), weights[best].tolist(), strict=True)))
    return found
