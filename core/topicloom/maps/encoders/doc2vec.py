"""doc2vec (Le and Mikolov 2014) in its bag-of-words form, trained on passages with gensim."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from gensim.models.doc2vec import Doc2Vec as Model
from gensim.models.doc2vec_inner import train_document_dbow

from topicloom.algebra import blocks, unit
from topicloom.arrays import Array, Floats, Ints
from topicloom.jobs import Job
from topicloom.maps.encoders.sentences import Sentences, State

_WIDTH = 100
_EPOCHS = 20
_FIRST_RATE, _LAST_RATE = 0.05, 0.001
_INFERENCE_RATES, _REPEATS = (0.05, 0.02, 0.005), 4


def _model(frequencies: Ints) -> Any:
    model = Model(dm=0, vector_size=_WIDTH, min_count=0, sample=1e-3, sorted_vocab=0, workers=1)
    model.build_vocab_from_freq(dict(enumerate(frequencies.clip(min=1).tolist())))
    return model


def _trainer(model: Any, vectors: Array, learning: bool) -> Any:
    # gensim's own loops cannot be cancelled, and seed a new text from Python's salted hash.
    return partial(
        train_document_dbow,
        model,
        work=np.zeros(_WIDTH, np.float32),
        learn_words=False,
        learn_hidden=learning,
        doctag_vectors=vectors,
        doctags_lockf=np.ones(1, np.float32),
    )


def _cut(tokens: Ints, starts: Ints) -> Iterator[list[int]]:
    return (part.tolist() for part in np.split(tokens, starts[1:-1]))


class Doc2Vec:
    def learn(self, sentences: Sentences, rng: np.random.Generator, job: Job) -> State:
        corpus = sentences.corpus
        firsts = np.unique(sentences.passages, return_index=True)[1]
        passages = list(_cut(corpus.tokens, corpus.starts[np.r_[firsts, len(corpus)]]))
        frequencies = np.bincount(corpus.tokens, minlength=len(corpus.stems))
        model = _model(frequencies)
        model.random = np.random.RandomState(rng.integers(2**31))
        vectors = (rng.random((len(passages), _WIDTH), np.float32) - 0.5) / _WIDTH
        train = _trainer(model, vectors, learning=True)
        for epoch, rate in enumerate(np.linspace(_FIRST_RATE, _LAST_RATE, _EPOCHS)):
            for done, passage in enumerate(rng.permutation(len(passages)).tolist()):
                job.progress("Training doc2vec", (epoch + done / len(passages)) / _EPOCHS)
                train(passages[passage], [passage], rate)
        return {"frequencies": frequencies, "outputs": model.syn1neg.astype(np.float16)}

    def vectors(self, state: State, sentences: Sentences, job: Job) -> Floats:
        model, corpus = _model(state["frequencies"]), sentences.corpus
        model.syn1neg = state["outputs"].astype(np.float32)
        vectors = np.zeros((len(sentences), _WIDTH), np.float32)
        infer = _trainer(model, vectors, learning=False)
        for rows in blocks(len(vectors), partial(job.progress, "Reading sentences"), 200):
            for row in range(rows.start, rows.stop):
                words = corpus.tokens[corpus.starts[row] : corpus.starts[row + 1]].tolist()
                model.random.seed(0)  # So that a sentence always gets the same vector.
                for rate in _INFERENCE_RATES:
                    infer(words * _REPEATS, [row], rate)
        return unit(vectors)
