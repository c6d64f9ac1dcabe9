"""Turns and articles as the default tracker reads them, cached in the project."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicloom.arrays import Floats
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
    """Each turn is encoded alone: in a batch, a later turn would nudge an earlier one's vector."""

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

    def _encoded(
        self, texts: Sequence[str], job: Job, owner: int = 0, alone: bool = True
    ) -> Floats:
        """They are cached if they belong to an import."""
        if self.name == WORDS:
            return words.embed(texts, self._stems, job)
        if len(texts) == 1 and not owner:
            return encoding.encoder_named(self.shelf, self.name, job).one(texts[0])[None]
        places: dict[str, int] = {}
        rows = [places.setdefault(text, len(places)) for text in texts]
        if owner:
            return encoding.cached(self.shelf, self.name, list(places), owner, job, alone)[rows]
        return encoding.fresh(self.shelf, self.name, list(places), job, alone)[rows]

    def embed(self, texts: Sequence[str], job: Job) -> Floats:
        return self._encoded(texts, job)

    def vectors(self, job: Job) -> Floats:
        imports = self.contents.imports
        return self.shelf.keep(
            "turn vectors",
            (imports, self.name, self.languages),
            lambda: (
                self._encoded(self.turns.texts, job, max(imports)) if imports else np.zeros((0, 0))
            ),
            job,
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
        both = self._encoded([*map(lead, titles, texts), *titles], job, owner, alone=False)
        return Index(joined_vectors(*np.split(both, 2)), state, self.languages)
