"""How well each article matches a turn, by meaning and by words."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicloom.algebra import blocks
from topicloom.arrays import Array, Floats, Sparse
from topicloom.jobs import Job
from topicloom.text.corpus import Vocabulary, prepare

State = dict[str, Array]

LEAD, READ = 600, 2000  # How many characters of an article are encoded, and how many indexed.
_TITLE_SHARE = 0.4
_K1, _B = 1.2, 0.75
_MOST_CITING = 5000
_PARTS = ("data", "indices", "indptr")


class Matches(NamedTuple):
    """A row per turn and a column per article."""

    cosines: Floats
    words: Sparse  # BM25.
    titles: Sparse  # The share of the title that the turn has, by its words' rarity.


def lead(title: str, text: str) -> str:
    return f"{title}. {text[:LEAD]}"


def joined_vectors(leads: Floats, titles: Floats) -> Floats:
    vectors = np.empty(leads.shape, np.float32)
    for rows in blocks(len(vectors), lambda _: None):
        vectors[rows] = leads[rows] * np.float32(1 - _TITLE_SHARE)
        vectors[rows] += titles[rows] * np.float32(_TITLE_SHARE)
    return vectors


def index_words(
    titles: Sequence[str], texts: Sequence[str], languages: list[str], job: Job
) -> State:
    whole = [f"{title} {text}" for title, text in zip(titles, texts, strict=True)]
    corpus = prepare(whole, {}, job, languages, rare_words=True)
    counts, total = corpus.counts, len(titles)
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log1p((total - spread + 0.5) / (spread + 0.5)).astype(np.float32)
    named = Vocabulary(corpus.stems, languages).present(titles, job)
    state: State = {"fame": _fame(counts[:: -(-total // _MOST_CITING)].sign(), named, job)}
    named.data = rarity[named.indices]
    named.data /= named.sum(axis=1).repeat(np.diff(named.indptr))
    relative = (corpus.lengths / max(corpus.lengths.mean(), 1)).astype(np.float32)
    damping = (_K1 * (1 - _B + _B * relative)).repeat(np.diff(counts.indptr))
    counts.data = rarity[counts.indices] * counts.data * (_K1 + 1) / (counts.data + damping)
    for name, matrix in (("words", counts), ("titles", named)):
        job.check()
        by_stem = matrix.T.tocsr()
        kinds = zip(_PARTS, (np.float16, np.int32, np.int32), strict=True)
        state |= {f"{name} {part}": getattr(by_stem, part).astype(kind) for part, kind in kinds}
    return state | {"stems": np.frombuffer("".join(f"{s}\n" for s in corpus.stems).encode(), "u1")}


def _fame(citing: Sparse, named: Sparse, job: Job) -> Floats:
    """People talk about what many articles mention: "Football" more than "Football in Peru"."""
    by_stem, counts = citing.T.tocsr(), np.zeros(named.shape[0])
    for rows in blocks(len(counts), partial(job.progress, "Relating articles"), 1000):
        own = named[rows]
        shared = (own @ by_stem).tocoo()
        whole = shared.data == np.diff(own.indptr)[shared.row]
        counts[rows] = np.bincount(shared.row[whole], minlength=own.shape[0])
    return np.log1p(counts).astype(np.float32)


class Index:
    def __init__(self, vectors: Floats, words: State, languages: list[str]) -> None:
        stems = words["stems"].tobytes().decode().split("\n")[:-1]
        self.vectors, self.fame = vectors, words["fame"]
        self._vocabulary = Vocabulary(stems, languages)

        def matrix(name: str) -> Sparse:
            data, *rest = (words[f"{name} {part}"] for part in _PARTS)
            return sparse.csr_array((data.astype(np.float32), *rest), (len(stems), len(vectors)))

        self._words, self._titles = matrix("words"), matrix("titles")

    def __len__(self) -> int:
        return len(self.vectors)

    def matches(self, texts: Sequence[str], vectors: Floats) -> Matches:
        present = self._vocabulary.present(texts, Job())
        return Matches(vectors @ self.vectors.T, present @ self._words, present @ self._titles)
