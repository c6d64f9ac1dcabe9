"""A project's texts in the form that models read."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from topicloom.arrays import Ints
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import imports, preferences, texts
from topicloom.store.database import Store
from topicloom.text.cleaning import Cleaning
from topicloom.text.corpus import Corpus, prepare
from topicloom.text.tokens import words_of


@dataclass(frozen=True)
class Basis:
    """What decides the material."""

    imports: list[int]
    stop_word_edits: dict[str, bool]
    cleaned: dict[str, Any] = field(default_factory=dict)
    only: list[int] | None = None  # The numbers of a part's texts.

    @classmethod
    def now(cls, store: Store) -> Basis:
        return cls(
            [each.id for each in imports.visible(store)],
            preferences.stop_word_edits(store),
            preferences.recall(store, "cleaning") or {},
        )

    @cached_property
    def cleaning(self) -> Cleaning:
        return Cleaning(**self.cleaned)

    def ignores_part_of(self, name: str) -> bool:
        return any(self.stop_word_edits.get(word) for word in words_of(name))

    def revision(self, votes: Ints, more: str = "") -> str:
        content = json.dumps([self.imports, self.stop_word_edits, votes.tolist()]) + more
        content += json.dumps(self.cleaned) * (self.cleaning != Cleaning())
        return hashlib.blake2b(content.encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, eq=False)
class Material:
    basis: Basis
    numbers: Ints
    texts: list[str]
    originals: Ints  # For each text, the first that is identical to it.
    corpus: Corpus

    @cached_property
    def digest(self) -> str:
        """Equal digests mean the same texts, cut into the same words."""
        digest = hashlib.blake2b(digest_size=12)
        for array in (self.numbers, self.corpus.starts, self.corpus.tokens):
            digest.update(array.astype("<i8").tobytes())
        return digest.hexdigest()

    @cached_property
    def with_words(self) -> Ints:
        """The distinct texts that a word-based model can read."""
        return self._distinct[self.corpus.lengths[self._distinct] > 0]

    @cached_property
    def with_meaning(self) -> Ints:
        """The distinct texts that an encoder can read. To it, stop words mean something."""
        readable = self.corpus.lengths[self._distinct] > 0
        for at in np.flatnonzero(~readable).tolist():
            readable[at] = bool(words_of(self.texts[self._distinct[at]]))
        return self._distinct[readable]

    @cached_property
    def _distinct(self) -> Ints:
        return np.flatnonzero(self.originals == np.arange(len(self.originals)))


def originals_of(contents: list[str]) -> Ints:
    first: dict[str, int] = {}
    return np.array([first.setdefault(text, row) for row, text in enumerate(contents)], np.int64)


def read_texts(store: Store, basis: Basis, job: Job) -> tuple[Ints, list[str]]:
    job.progress("Reading texts")
    numbers, contents, only = [], [], basis.only and set(basis.only)
    for number, text in texts.contents(store, basis.imports):
        job.check()
        if not only or number in only:
            numbers.append(number)
            contents.append(text)
    if not contents:
        raise TopicloomError("This project has no texts yet. Import a file first.")
    return np.array(numbers), contents


def gather(store: Store, basis: Basis, job: Job, languages: list[str] | None = None) -> Material:
    numbers, contents = read_texts(store, basis, job)
    for row, text in enumerate(contents):
        if row % 500 == 0:
            job.progress("Reading texts", row / len(contents))
        contents[row] = basis.cleaning.read(text)
    corpus = prepare(contents, basis.stop_word_edits, job, languages)
    return Material(basis, numbers, contents, originals_of(contents), corpus)
