"""What each topic is about: its words, and its typical and borderline texts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicloom.arrays import Floats, Ints, Sparse, largest
from topicloom.text.keywords import keywords

_WORDS = 30
_TEXTS = 12
_EXAMPLES = 200


@dataclass(frozen=True)
class Description:
    words: dict[int, float]  # Word number: weight, the heaviest first.
    typical: Ints
    borderline: Ints
    examples: Ints  # Spread over the more typical half.


def describe(
    counts: Sparse, vectors: Sparse | Floats, proportions: Floats
) -> tuple[list[Description], Floats]:
    """Also gives the cosine between topics. Rows are distinct texts, and `vectors` unit length."""
    rows, columns = np.arange(len(proportions)), proportions.argmax(axis=1)
    shares = proportions[rows, columns]
    members = sparse.csr_array((shares, (columns, rows)), shape=proportions.shape[::-1])
    centres = members @ vectors
    centres = centres.toarray() if sparse.issparse(centres) else centres
    centres = centres / (np.linalg.norm(centres, axis=1, keepdims=True) + np.float32(1e-12))
    typicality = shares * (vectors @ centres.T)[rows, columns]
    found = []
    for column, words in enumerate(keywords(members, counts, _WORDS)):
        texts = members.indices[slice(*members.indptr[column : column + 2])]
        ranked = texts[np.argsort(-typicality[texts], kind="stable")]
        half = ranked[: max(_EXAMPLES // 4, len(ranked) // 2)]
        found.append(
            Description(
                words,
                ranked[:_TEXTS],
                texts[largest(-shares[texts], min(_TEXTS, (len(texts) + 1) // 2))],
                half[:: len(half) // _EXAMPLES + 1],
            )
        )
    return found, centres @ centres.T
