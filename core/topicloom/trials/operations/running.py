"""Setting a project's texts out for trials, and running each task once."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from topicloom import cluster
from topicloom.arrays import Ints, numbered, positions
from topicloom.background import preload
from topicloom.crowd.operations import pair_votes
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import results
from topicloom.text.encoders import catalogue
from topicloom.topics.fitting import Evidence
from topicloom.topics.operations import browse, encoding, engines, pairs
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.settings import MOST_TOPICS
from topicloom.version import __version__

if TYPE_CHECKING:
    from topicloom.trials.learner import Ground

_FEWEST_TEXTS = 20


def labels_in(shelf: Shelf, column: str, job: Job) -> Ints:
    """A number for each text, and -1 where its cell is empty."""
    cells = browse.cells_of(shelf, column, job)
    places, names = numbered(["", *(cell.casefold() for cell in cells)])
    if not 2 <= len(names) - 1 <= MOST_TOPICS:
        raise TopicloomError(
            f"The column “{column}” has {len(names) - 1:,} different values. Choose one that puts "
            f"the texts in 2 to {MOST_TOPICS} classes."
        )
    return places[1:] - 1


def ground(
    shelf: Shelf,
    job: Job,
    encoder: str | None = None,
    column: str | None = None,
    basis: Basis | None = None,
) -> Ground:
    """With a column of labels, people's own answers are left out."""
    preload("topicloom.trials.learner", job.check)
    from topicloom.trials.learner import Ground

    material = engines.material_for(shelf, basis or Basis.now(shelf.store), job)
    rows, embeddings = material.with_words, None
    if len(rows) < _FEWEST_TEXTS:
        raise TopicloomError(f"This needs {_FEWEST_TEXTS} different texts with words. Import more.")
    if encoder:
        name = catalogue.choose(encoder, material.corpus.languages)
        texts = [material.texts[row] for row in material.with_meaning.tolist()]
        embeddings = encoding.cached(shelf, name, texts, material.basis.imports[-1], job)
        embeddings = embeddings[positions(material.with_meaning, rows)]
    labels, votes, tags = np.full(len(material.texts), -1), Evidence().votes, []
    if column:
        labels, tags = labels_in(shelf, column, job), pairs.tag_groups(shelf, job, column)[1]
    else:
        votes = pair_votes.votes(shelf.store)
        places = positions(material.numbers, votes[:, :2])
        votes[:, :2] = np.where(places < 0, -1, material.originals[places])
        votes = votes[(votes.min(axis=1) >= 0) & (votes[:, 0] != votes[:, 1])]
    whole = Ground(material.corpus, None, labels, Evidence(votes), tags)
    return replace(whole.part(rows), embeddings=embeddings)


def _digest(given: Ground) -> str:
    digest = hashlib.blake2b(__version__.encode(), digest_size=12)
    corpus = given.corpus
    for array in (corpus.starts, corpus.tokens, given.labels, given.evidence.votes, *given.tags):
        digest.update(array.astype("<i8").tobytes() + b"|")
    return digest.hexdigest()


def each[Task](
    shelf: Shelf,
    call: Callable[[Ground, Task, Job], Any],
    given: Ground,
    tasks: Sequence[Task],
    stage: str,
    job: Job,
) -> Iterator[dict[Task, Any]]:
    """The results so far: first those from earlier, and then once more for each new one."""
    digest = _digest(given)
    keys = [
        f"{call.__name__} {digest} {hashlib.blake2b(repr(t).encode(), digest_size=8).hexdigest()}"
        for t in tasks
    ]
    kept = results.recall(shelf.store, keys)
    found = {task: kept[key] for task, key in zip(tasks, keys, strict=True) if key in kept}
    left = [at for at, task in enumerate(tasks) if task not in found]
    yield found
    for at, result in cluster.each(call, given, [tasks[at] for at in left], stage, job):
        with suppress(TopicloomError):  # A read-only project can still be measured.
            results.keep(shelf.store, keys[left[at]], result)
        found[tasks[left[at]]] = result
        yield found
