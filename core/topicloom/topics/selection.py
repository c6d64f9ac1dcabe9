"""The three ways that Yang et al. (2016, sections 5 and 6) choose pairs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from topicloom.arrays import Floats, Ints, Sparse
from topicloom.cells import as_text
from topicloom.text.tokens import fold

Pairs = Iterator[tuple[int, int]]

_HASHTAG = re.compile(r"(?<!\w)#([^\W\d]\w+)")
_KEYWORDS = 200


def variances(proportions: Floats, lengths: Ints, alpha: float, votes: Ints) -> Floats:
    """The summed variance of each text's shares under its Dirichlet posterior."""
    concentrations = lengths + float(alpha * proportions.shape[1])
    ends, cast = votes[:, :2].ravel(), votes[:, 2:].sum(axis=1).repeat(2)
    np.add.at(concentrations, ends[ends >= 0], cast[ends >= 0])
    return np.asarray((1 - np.einsum("ik,ik->i", proportions, proportions)) / (concentrations + 1))


def weighted(weights: Floats, draws: int, rng: np.random.Generator) -> Pairs:
    """Both texts of each pair are drawn in proportion to their weight."""
    sums = np.cumsum(weights.clip(min=0), dtype=np.float64)
    if sums[-1] > 0:
        yield from np.searchsorted(sums, rng.random((draws, 2)) * sums[-1], "right").tolist()


def within(groups: Sequence[Ints], draws: int, rng: np.random.Generator) -> Pairs:
    """Uniform over the pairs that share a group; then each such pair in turn, to miss none."""
    pairs = np.array([len(group) * (len(group) - 1) for group in groups], float)
    if pairs.sum():
        for index in rng.choice(len(groups), draws, p=pairs / pairs.sum()):
            a, b = rng.choice(groups[index], 2, replace=False).tolist()
            yield a, b
    for group in groups:
        yield from combinations(group.tolist(), 2)


def tags_in(cell: Any) -> set[str]:
    parts = map(as_text, cell) if isinstance(cell, list) else re.split("[,;|#<>]", as_text(cell))
    return {fold(part).strip("[]'\"# ") for part in parts} - {""}


def hashtags_in(text: str) -> set[str]:
    return set(map(fold, _HASHTAG.findall(text)))


def tag_groups(tags: Iterable[set[str]]) -> list[Ints]:
    rows: dict[str, list[int]] = {}
    for row, own in enumerate(tags):
        for tag in own:
            rows.setdefault(tag, []).append(row)
    return [np.array(rows[tag]) for tag in sorted(rows) if len(rows[tag]) > 1]


def keyword_groups(counts: Sparse) -> list[Ints]:
    by_word = counts.tocsc()
    frequent = np.argsort(-np.diff(by_word.indptr), kind="stable")[:_KEYWORDS]
    return [by_word.indices[by_word.indptr[word] : by_word.indptr[word + 1]] for word in frequent]
