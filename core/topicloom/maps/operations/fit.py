"""Making a map, and placing added texts on the one that exists."""

import re
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.maps import layers, som
from topicloom.maps.atlas import Placement, SentenceMap
from topicloom.maps.encoders.projection import learn_projection, project
from topicloom.maps.encoders.sentences import Lexicon, Sentences, State
from topicloom.maps.grid import Grid, default_nodes
from topicloom.maps.operations import encoding, saving, stored
from topicloom.maps.operations.stored import StoredMap
from topicloom.maps.settings import TRAINED, MapSettings
from topicloom.options import SEED
from topicloom.records import MAP_MODEL
from topicloom.store import caches, runs
from topicloom.text.encoders import catalogue
from topicloom.text.language import languages_of
from topicloom.topics.fitting import Evidence
from topicloom.topics.operations.material import Basis, read_texts
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import counted

_FEWEST_SENTENCES = 4


def fit(shelf: Shelf, seed: int, given: dict[str, Any], job: Job) -> SentenceMap:
    settings, seed = MapSettings.checked(MAP_MODEL, given), SEED.checked(seed)
    spelled = {name.replace("-", ""): name for name in TRAINED}
    encoder = spelled.get(re.sub("[-_ ]", "", settings.encoder.lower()), settings.encoder)
    settings, last = replace(settings, encoder=encoder), stored.current(shelf)
    if last and (last.settings, last.record.seed) == (settings, seed):
        return update(shelf, last, job)
    return _train(shelf, settings, seed, last, job)


def _revision(basis: Basis) -> str:
    return basis.revision(Evidence().votes)


def is_behind(shelf: Shelf, last: StoredMap) -> bool:
    return _revision(Basis.now(shelf.store)) != last.record.revision


def _read(shelf: Shelf, basis: Basis, job: Job) -> tuple[Ints, Sentences]:
    numbers, documents = read_texts(shelf.store, basis, job)
    lexicon = Lexicon(languages_of(documents, job), basis.stop_word_edits)
    return numbers, Sentences.of(documents, lexicon, job)


def _train(
    shelf: Shelf, settings: MapSettings, seed: int, last: StoredMap | None, job: Job
) -> SentenceMap:
    basis = Basis.now(shelf.store)
    numbers, sentences = _read(shelf, basis, job)
    corpus = sentences.corpus
    name = catalogue.choose(settings.encoder, corpus.languages)
    grid = _grid(settings.topics, sentences, name)
    key = encoding.training_key(name, settings, seed, sentences)
    encoder = encoding.encoder_for(shelf, name, settings, job, basis.imports[-1], key)
    learning, rng = np.random.default_rng(seed).spawn(2)
    if last and last.record.summary["training_key"] == key:
        state = last.state
    else:
        state = encoder.learn(sentences, learning, job)
    vectors = encoder.vectors(state, sentences, job)
    state |= learn_projection(vectors, rng)
    points = project(state, vectors, partial(job.progress, "Placing sentences"))
    del vectors
    state["weights"] = _organise(points, grid, settings.rule, rng, job)
    facts = {
        "encoder": name,
        "training_key": key,
        "lexicon": vars(Lexicon(corpus.languages, basis.stop_word_edits, corpus.stems)),
    }
    record = runs.Record(
        MAP_MODEL, asdict(settings), seed, _revision(basis), basis.imports[-1], facts
    )
    made = saving.save(shelf, record, basis, numbers, sentences, points, state, last, job)
    if name == "skip-thought":
        caches.drop(shelf.store, caches.CHECKPOINT)
    return made


def _grid(nodes: int | None, sentences: Sentences, encoder: str) -> Grid:
    distinct = len(set(sentences.texts))
    if distinct < _FEWEST_SENTENCES:
        raise TopicloomError(
            f"A map needs {_FEWEST_SENTENCES} different sentences, and these texts have "
            f"{distinct}. Import more texts."
        )
    if nodes and nodes > distinct:
        raise TopicloomError(
            f"Cannot fill {nodes:,} nodes with {counted(distinct, 'different sentence')}. Ask for "
            f"{distinct:,} or fewer, or leave the number out."
        )
    if encoder in TRAINED and not len(sentences.corpus.tokens):
        raise TopicloomError(
            f"These texts have only stop words, so {encoder} has nothing to learn from. Take "
            "words off the stop-word list, or choose another encoder."
        )
    return Grid(nodes or default_nodes(distinct))


def _organise(points: Floats, grid: Grid, rule: str, rng: np.random.Generator, job: Job) -> Floats:
    def watch(done: float, weights: Floats, winners: Ints) -> None:
        job.progress("Organising the map", done)
        sizes = np.bincount(winners, minlength=grid.nodes) * len(points) // len(winners)
        job.frame(lambda: layers.counts(sizes, som.distance_map(weights, grid)))

    train = som.train_batch
    if rule == "online":
        from topicloom.maps.online import train_online as train
    return train(points, grid, rng, watch, lambda _: job.check())


def update(shelf: Shelf, last: StoredMap, job: Job) -> SentenceMap:
    """Place every text and describe the nodes again. The nodes and regions stay where they are."""
    if not is_behind(shelf, last):
        return last.named(shelf.store)
    basis = Basis.now(shelf.store)
    numbers, sentences = _read(shelf, basis, job)
    points = _points(shelf, last, sentences.recut(last.lexicon, job), job, basis.imports[-1])
    record = replace(
        last.record, revision=_revision(basis), last_import=basis.imports[-1], parent_id=last.id
    )
    return saving.save(shelf, record, basis, numbers, sentences, points, last.state, last, job)


def _points(
    shelf: Shelf, last: StoredMap, sentences: Sentences, job: Job, last_import: int = 0
) -> Floats:
    state: State = last.state
    if not len(sentences):
        return np.zeros((0, state["weights"].shape[1]), np.float32)
    encoder = encoding.encoder_for(shelf, last.atlas.encoder, last.settings, job, last_import)
    vectors = encoder.vectors(state, sentences, job)
    return project(state, vectors, partial(job.progress, "Placing sentences"))


def place(shelf: Shelf, texts: list[str], job: Job) -> Placement:
    last = stored.required(shelf)
    sentences = Sentences.of(texts, last.lexicon, job)
    points, report = (
        _points(shelf, last, sentences, job),
        partial(job.progress, "Placing sentences"),
    )
    placed = som.place(points, last.state["weights"], last.settings.softness, report)
    atlas, arrays = last.named(shelf.store), stored.sentence_arrays(sentences, placed)
    return Placement(atlas.nodes, atlas.regions, np.arange(len(texts)), **arrays)
