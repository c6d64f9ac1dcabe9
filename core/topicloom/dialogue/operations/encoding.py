"""Turns and articles as the default tracker reads them, cached in the project."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicloom.arrays import Floats, numbered
from topicloom.dialogue import words
from topicloom.dialogue.articles.index import READ, Index, index_words, joined_vectors, lead
from topicloom.dialogue.operations.contents import Contents
from topicloom.dialogue.settings import WORDS
from topicloom.dialogue.turns import Turns
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import caches
from topicloom.text.corpus import Stems
from topicloom.topics.operations import encoding
from topicloom.topics.operations.shelf import Shelf


@dataclass(frozen=True, eq=False)
class Encoding:
    """A turn's vector depends on its text and the project, never on what is tracked with it.

    In a batch, a later turn would nudge an earlier one's vector. So only the project's own texts
    are encoded in batches, once. Others are encoded one at a time.
    """

    shelf: Shelf
    contents: Contents
    name: str
    languages: list[str]

    @cached_property
    def turns(self) -> Turns:
        """Those of the project that a model reads."""
        return self.contents.transcript.turns.only(self.contents.transcript.turns.audible)

    @cached_property
    def _stems(self) -> Stems:
        return Stems(self.languages, {})

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self.turns.texts)}

    def _cached(self, texts: Sequence[str], owner: int, job: Job) -> Floats:
        if self.name == WORDS:
            return words.embed(texts, self._stems, job)
        rows, distinct = numbered(texts)
        return encoding.cached(self.shelf, self.name, distinct, owner, job)[rows]

    def embed(self, texts: Sequence[str], job: Job) -> Floats:
        if self.name == WORDS:
            return words.embed(texts, self._stems, job)
        new = [text for text in dict.fromkeys(texts) if text not in self._rows]
        if len(new) == 1:
            found = {new[0]: encoding.encoder_named(self.shelf, self.name, job).one(new[0])}
        else:
            vectors = encoding.fresh(self.shelf, self.name, new, job, alone=True) if new else ()
            found = dict(zip(new, vectors, strict=True))
        own = self.vectors(job)
        return np.stack([found[text] if text in found else own[self._rows[text]] for text in texts])

    def vectors(self, job: Job) -> Floats:
        if not (imports := self.contents.imports):
            return np.zeros((0, 0))
        key, texts = (imports, self.name, self.languages), self.turns.texts
        return self.shelf.keep(
            "turn vectors", key, lambda: self._cached(texts, imports[-1], job), job
        )

    def index(self, job: Job) -> Index | None:
        imports = self.contents.articles.imports
        key = imports, self.name, self.languages
        return self.shelf.keep("index", key, lambda: self._index(job), job) if imports else None

    def _index(self, job: Job) -> Index:
        store, articles = self.shelf.store, self.contents.articles
        titles, owner = articles.titles, articles.imports[-1]
        texts, key = (
            list(articles.texts(store, READ, job)),
            json.dumps([articles.imports, self.languages]),
        )
        if not (state := caches.load(store, caches.ARTICLE_WORDS, key)):
            state = index_words(titles, texts, self.languages, job)
            with suppress(TopicloomError):  # A read-only project makes it again next time.
                caches.save(store, caches.ARTICLE_WORDS, key, owner, state)
        both = self._cached([*map(lead, titles, texts, strict=True), *titles], owner, job)
        return Index(joined_vectors(*np.split(both, 2)), state, self.languages)
