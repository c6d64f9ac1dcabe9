"""Each family of models, joined to a project's texts behind one interface."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from topicloom.arrays import Bools, Floats, Ints, Sparse, normalised, positions
from topicloom.background import preload
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.text.corpus import Corpus, prepare
from topicloom.text.encoders import catalogue
from topicloom.text.keywords import word_vectors
from topicloom.text.tokens import words_of
from topicloom.topics.describe import describe
from topicloom.topics.fitting import Evidence, Fitted, Start
from topicloom.topics.operations import encoding
from topicloom.topics.operations.material import Basis, Material, gather
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored
from topicloom.topics.run import Topic
from topicloom.topics.settings import GuidedSettings, SamplerSettings, Settings, settings_for
from topicloom.wording import counted

if TYPE_CHECKING:
    from topicloom.topics.guided.space import Space

_SKETCHED_TEXTS = 4000


class Engine(Protocol):
    """Its rows are the distinct texts that it can read: `rows` says which those are."""

    material: Material
    rows: Ints
    encoder: str | None

    @property
    def vectors(self) -> Sparse | Floats: ...

    @property
    def natural_topics(self) -> int:
        """How many it would find if nobody said."""

    def fit(
        self, topics: int | None, evidence: Evidence, start: Start | None, rng: np.random.Generator
    ) -> Fitted: ...

    def predict(self, proportions: Floats, texts: Sequence[str]) -> tuple[Floats, Bools]:
        """Shares, and which of the texts it could read."""


def material_for(shelf: Shelf, basis: Basis, job: Job) -> Material:
    def make() -> Material:
        # Telling the language takes half a second, so a run of the same texts remembers it.
        last = shelf.current()
        known = last and Basis(**last.summary["basis"]) == basis and last.summary.get("languages")
        return gather(shelf.store, basis, job, known or None)

    return shelf.keep("material", basis, make, job)


def engine_for(shelf: Shelf, basis: Basis, settings: Settings, seed: int, job: Job) -> Engine:
    material = material_for(shelf, basis, job)
    if isinstance(settings, GuidedSettings):
        return _Guided(shelf, material, settings, seed, job)
    assert isinstance(settings, SamplerSettings)
    return _Sampled(material, settings, job)


def engine_of(shelf: Shelf, stored: Stored, job: Job) -> Engine:
    """The engine as it was when the run was made."""
    record = stored.record
    settings = settings_for(record.model, record.settings)
    return engine_for(shelf, Basis(**stored.summary["basis"]), settings, record.seed, job)


def rows_of(engine: Engine, numbers: Ints) -> Ints:
    """The engine's row for each text, or -1 where it has none."""
    places = positions(engine.material.numbers, numbers)
    return np.where(places < 0, -1, positions(engine.rows, engine.material.originals[places]))


def described(shelf: Shelf, engine: Engine, texts: list[str], job: Job) -> tuple[Floats, Floats]:
    """The embeddings and word counts of a codebook's own texts."""

    def make() -> tuple[Floats, Floats]:
        counts = _prepared_like(engine.material, texts, job).counts.toarray()
        return encoding.fresh(shelf, engine.encoder or "", texts, job, alone=True), counts

    if not texts:
        return np.zeros((0, 0)), np.zeros((0, 0))
    return shelf.keep("described", (texts, engine.encoder, engine.material.digest), make, job)


def require_enough(engine: Engine, topics: int | None) -> None:
    readable = len(engine.rows)
    if readable < 2:
        raise TopicloomError(
            "Finding topics needs two different texts with words in them, and this project has "
            f"{readable}. Numbers and stop words do not count: import more texts, or take words "
            "off the stop-word list."
        )
    if topics and topics > readable:
        raise TopicloomError(
            f"Cannot find {topics} topics in {counted(readable, 'different text')} with words. "
            f"Ask for {readable} or fewer, or import more texts."
        )


def _prepared_like(material: Material, texts: Sequence[str], job: Job) -> Corpus:
    corpus = material.corpus
    return prepare(texts, material.basis.stop_word_edits, job, corpus.languages, corpus.stems)


class _Sampled:
    def __init__(self, material: Material, settings: SamplerSettings, job: Job) -> None:
        self.material, self._settings, self._job = material, settings, job
        self.rows = material.with_words
        self.encoder: str | None = None

    @cached_property
    def vectors(self) -> Sparse:
        return word_vectors(self.material.corpus.counts[self.rows])

    @property
    def natural_topics(self) -> int:
        from topicloom.topics import lda

        return lda.default_topics(len(self.rows))

    def fit(
        self, topics: int | None, evidence: Evidence, start: Start | None, rng: np.random.Generator
    ) -> Fitted:
        preload("topicloom.topics.lda", self._job.check)
        from topicloom.topics import lda

        # Copies of a text stay in the corpus, as in the published model.
        votes, anchors = evidence.votes.copy(), evidence.anchors.copy()
        votes[:, :2], anchors[:, 0] = self.rows[votes[:, :2]], self.rows[anchors[:, 0]]
        if start:
            topics, start = (
                start.proportions.shape[1],
                replace(start, proportions=self._all(start.proportions)),
            )
        topics = topics or max(self.natural_topics, anchors[:, 1].max(initial=0) + 1)
        fitted = lda.fit(
            self.material.corpus, topics, self._settings, Evidence(votes, anchors), start, rng,
            self._job, self._sketch,
        )  # fmt: skip
        return replace(fitted, proportions=fitted.proportions[self.rows])

    def predict(self, proportions: Floats, texts: Sequence[str]) -> tuple[Floats, Bools]:
        from topicloom.topics import lda

        new, corpus = _prepared_like(self.material, texts, self._job), self.material.corpus
        shares = lda.predict(corpus, self._all(proportions), new, self._settings, self._job)
        return shares, new.lengths > 0

    def _all(self, proportions: Floats) -> Floats:
        # A text with no row has no words, so it does not matter what it gets.
        return proportions[positions(self.rows, self.material.originals)]

    def _sketch(self, word_counts: Floats) -> list[Topic]:
        """The topics so far, judged roughly and from a sample of the texts."""
        sample = slice(None, None, len(self.rows) // _SKETCHED_TEXTS + 1)
        material, rows = self.material, self.rows[sample]
        counts = material.corpus.counts[rows]
        proportions = normalised((counts @ normalised(word_counts)) ** 2)
        shares = np.bincount(proportions.argmax(axis=1), minlength=word_counts.shape[1]) / len(rows)
        topics = []
        for column, found in enumerate(describe(counts, self.vectors[sample], proportions)[0]):
            words = material.corpus.spelled(found.words)[:10]
            size, typical = round(shares[column] * len(material.texts)), rows[found.typical]
            topics.append(
                Topic(-1 - column, ", ".join(words[:2]) or "…", size, shares[column], words,
                      material.numbers[typical].tolist(), [])
            )  # fmt: skip
        return topics


class _Guided:
    def __init__(
        self, shelf: Shelf, material: Material, settings: GuidedSettings, seed: int, job: Job
    ) -> None:
        self.material, self.rows, self._shelf, self._job = (
            material,
            material.with_meaning,
            shelf,
            job,
        )
        self._name = catalogue.choose(settings.encoder, material.corpus.languages)
        self.encoder: str | None = self._name
        self._topics, self._seed = settings.topics, seed

    @cached_property
    def _space(self) -> Space:
        preload("topicloom.topics.guided.model", self._job.check)
        from topicloom.topics.guided import space

        def make() -> Space:
            material = self.material
            texts = [material.texts[row] for row in self.rows.tolist()]
            embeddings = encoding.cached(
                self._shelf, self._name, texts, material.basis.imports[-1], self._job
            )
            counts = material.corpus.counts[self.rows]
            return space.prepare(embeddings, counts, self._topics, self._seed, self._job)

        key = self.material.basis, self._name, self._topics, self._seed
        return self._shelf.keep("space", key, make, self._job)

    @property
    def vectors(self) -> Floats:
        return self._space.features

    @cached_property
    def natural_topics(self) -> int:
        hoods = self._space.neighbourhoods
        from topicloom.topics.guided.counting import natural_count

        return natural_count(hoods)

    def fit(
        self, topics: int | None, evidence: Evidence, start: Start | None, rng: np.random.Generator
    ) -> Fitted:
        space = self._space
        from topicloom.topics.guided import model

        return model.fit(space, topics, evidence, start, rng, self._job)

    def predict(self, proportions: Floats, texts: Sequence[str]) -> tuple[Floats, Bools]:
        from topicloom.topics.guided import readout

        new = _prepared_like(self.material, texts, self._job)
        readable = np.array(
            [n > 0 or bool(words_of(t)) for n, t in zip(new.lengths, texts, strict=True)]
        )
        embeddings = encoding.fresh(self._shelf, self._name, texts, self._job)
        return readout.predict(self._space, proportions, embeddings, new.counts), readable
