"""Sentences as encoders read them, and what every encoder offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from topicloom.arrays import Array, Floats, Ints
from topicloom.jobs import Job
from topicloom.text.corpus import Corpus, prepare
from topicloom.text.sentences import sentence_spans

type State = dict[str, Array]

_PASSAGE = 25


@dataclass(frozen=True)
class Lexicon:
    """How an encoder's sentences were cut into words. New ones must be cut alike."""

    languages: list[str]
    stop_word_edits: Mapping[str, bool]
    stems: list[str] | None = None  # None takes the sentences' own.


@dataclass(frozen=True, eq=False)
class Sentences:
    texts: list[str]
    owners: Ints  # Each one's document.
    spans: Ints
    corpus: Corpus

    @staticmethod
    def of(documents: Sequence[str], lexicon: Lexicon, job: Job) -> Sentences:
        job.progress("Finding sentences")
        spans = sentence_spans(documents, lexicon.languages[0], job)
        found: Array = np.fromiter(spans, np.dtype((np.int32, 3)))
        texts = [" ".join(documents[owner][start:end].split()) for owner, start, end in found]
        return Sentences(texts, found[:, 0], found[:, 1:], _words(texts, lexicon, job))

    def recut(self, lexicon: Lexicon, job: Job) -> Sentences:
        return Sentences(self.texts, self.owners, self.spans, _words(self.texts, lexicon, job))

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def passages(self) -> Ints:
        """A number for each run of sentences that is likely to keep to one subject."""
        within = np.arange(len(self)) - np.searchsorted(self.owners, self.owners)
        return np.asarray(np.cumsum(within % _PASSAGE == 0) - 1)

    @cached_property
    def word_counts(self) -> Ints:
        spaced = np.array([text.count(" ") + 1 for text in self.texts])
        return np.asarray(np.maximum(spaced, self.corpus.lengths))


def _words(texts: list[str], lexicon: Lexicon, job: Job) -> Corpus:
    return prepare(texts, lexicon.stop_word_edits, job, lexicon.languages, lexicon.stems)


class Encoder(Protocol):
    def learn(self, sentences: Sentences, rng: np.random.Generator, job: Job) -> State:
        """All that it needs to encode any sentence, as arrays."""

    def vectors(self, state: State, sentences: Sentences, job: Job) -> Floats: ...
