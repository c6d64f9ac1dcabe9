"""Texts as vectors. A project's own are cached in its file, so that encoding resumes."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from topicloom import cluster
from topicloom.arrays import Bools, Floats, Ints, positions
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import embeddings, preferences
from topicloom.text.encoders.encoder import Encoder
from topicloom.text.encoders.loading import load
from topicloom.topics.operations.shelf import Shelf


class _Vectors:
    """Fills in as chunks arrive; the first one shows how wide it is."""

    def __init__(self, count: int) -> None:
        self.missing: Bools = np.ones(count, bool)
        self.values: Floats = np.empty((count, 0), np.float16)

    def add(self, rows: Ints, vectors: Floats) -> None:
        if not self.values.shape[1]:
            self.values = np.empty((len(self.missing), vectors.shape[1]), np.float16)
        self.values[rows], self.missing[rows] = vectors, False


def encoder_named(shelf: Shelf, name: str, job: Job) -> Encoder:
    return shelf.keep("encoder", name, lambda: load(name, job), job)


def fresh(shelf: Shelf, name: str, texts: Sequence[str], job: Job, alone: bool = False) -> Floats:
    found = _Vectors(len(texts))
    for rows, vectors in encoder_named(shelf, name, job).encode(texts, job, alone=alone):
        found.add(rows, vectors)
    return found.values


def cached(shelf: Shelf, name: str, texts: Sequence[str], last_import: int, job: Job) -> Floats:
    store, preference = shelf.store, f"encoder {_digest(name).hex()}"
    digests = np.frombuffer(b"".join(map(_digest, texts)), "<i8")
    # A project that holds all its vectors works without the encoder. A folder may have changed.
    key = None if Path(name).is_dir() else preferences.recall(store, preference)
    found = _recalled(shelf, key, digests, job)
    if found.missing.any():
        encoder = encoder_named(shelf, name, job)
        if encoder.key != key:
            found = _recalled(shelf, encoder.key, digests, job)
            preferences.remember(store, preference, encoder.key)
        for rows, vectors in _encoded(name, encoder, texts, found.missing.copy(), job):
            embeddings.put(store, encoder.key, last_import, digests[rows], vectors)
            found.add(rows, vectors)
    return found.values


def _encoded(
    name: str, encoder: Encoder, texts: Sequence[str], wanted: Bools, job: Job
) -> Iterator[tuple[Ints, Floats]]:
    if not job.scheduler:
        return encoder.encode(texts, job, wanted)
    chunks = encoder.chunks(texts, wanted)
    tasks = [[texts[row] for row in chunk] for chunk in chunks]
    done = cluster.each(_on_worker, (name, encoder.key), tasks, "Encoding texts", job)
    return ((chunks[at], vectors) for at, vectors in done)


@lru_cache(1)
def _workers_own(name: str) -> Encoder:
    return load(name, Job())


def _on_worker(wanted: tuple[str, str], texts: list[str], _: Job) -> Floats:
    if (encoder := _workers_own(wanted[0])).key != wanted[1]:
        raise TopicloomError(
            f"A worker has another version of the encoder “{wanted[0]}”. Update it."
        )
    return encoder.chunk(texts)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def _recalled(shelf: Shelf, key: str | None, digests: Ints, job: Job) -> _Vectors:
    found, order = _Vectors(len(digests)), np.argsort(digests)
    ordered = digests[order]
    for stored, vectors in embeddings.chunks(shelf.store, key) if key else ():
        job.check()
        places = positions(ordered, stored)
        found.add(order[places[places >= 0]], vectors[places >= 0])
    return found
