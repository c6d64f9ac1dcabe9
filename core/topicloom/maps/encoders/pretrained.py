"""A pretrained encoder's vector, joined with where the sentence's words lie in this corpus."""

from collections.abc import Callable
from functools import partial

import numpy as np

from topicloom.algebra import blocks, sample_of, singular_axes, summing, unit
from topicloom.arrays import Floats, numbered
from topicloom.jobs import Job
from topicloom.maps.encoders.sentences import Sentences, State
from topicloom.text.keywords import rarities, word_vectors

_AXES = 64
_WORD_WEIGHT = np.float32(0.7)
_MOST_PASSAGES = 30_000


class Pretrained:
    def __init__(self, embed: Callable[[list[str]], Floats]) -> None:
        self._embed = embed

    def learn(self, sentences: Sentences, rng: np.random.Generator, job: Job) -> State:
        # Words that share passages share a subject, though they seldom share a sentence.
        counts, passages = sentences.corpus.counts, sentences.passages
        joined = summing(passages, passages[-1] + 1).tocsr()
        words = word_vectors(joined[sample_of(joined.shape[0], _MOST_PASSAGES, rng)] @ counts)
        axes = singular_axes(words, _AXES, rng, partial(job.progress, "Relating words"))
        return {"rarity": rarities(counts), "axes": axes.astype(np.float16)}

    def vectors(self, state: State, sentences: Sentences, job: Job) -> Floats:
        distinct, texts = numbered(sentences.texts)
        embeddings, axes = self._embed(texts), state["axes"].astype(np.float32)
        width = embeddings.shape[1]
        result = np.empty((len(sentences), width + axes.shape[1]), np.float16)
        for rows in blocks(len(result), partial(job.progress, "Reading sentences")):
            words = word_vectors(sentences.corpus.counts[rows], state["rarity"])
            result[rows, :width] = embeddings[distinct[rows]]
            result[rows, width:] = _WORD_WEIGHT * unit(words @ axes)
        return result
