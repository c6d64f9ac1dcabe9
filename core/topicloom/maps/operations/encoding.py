"""The map's encoders, joined to a project: its cache of vectors, and its unfinished training."""

import hashlib
import json
from functools import partial

from topicloom.background import preload
from topicloom.jobs import Job
from topicloom.maps.encoders.pretrained import Pretrained
from topicloom.maps.encoders.sentences import Encoder, Sentences
from topicloom.maps.settings import TRAINED, MapSettings
from topicloom.store import caches
from topicloom.topics.operations import encoding
from topicloom.topics.operations.shelf import Shelf


def training_key(name: str, settings: MapSettings, seed: int, sentences: Sentences) -> str:
    """Equal keys mean that training would give the same encoder."""
    corpus, own = sentences.corpus, [getattr(settings, each) for each in TRAINED.get(name, ())]
    digest = hashlib.blake2b(json.dumps([name, own, seed, corpus.stems]).encode(), digest_size=12)
    for array in (sentences.owners, corpus.starts, corpus.tokens):
        digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()


def encoder_for(
    shelf: Shelf, name: str, settings: MapSettings, job: Job, last_import: int = 0, key: str = ""
) -> Encoder:
    """With no `last_import`, the sentences are not the project's, and nothing of them is stored."""
    if name == "doc2vec":
        preload("topicloom.maps.encoders.doc2vec", job.check)
        from topicloom.maps.encoders.doc2vec import Doc2Vec

        return Doc2Vec()
    if name == "skip-thought":
        from topicloom.text.encoders.loading import preload_with_torch

        preload_with_torch("topicloom.maps.encoders.skip_thought", job)
        from topicloom.maps.encoders.skip_thought import SkipThought

        resume = partial(caches.load, shelf.store, caches.CHECKPOINT, key)
        return SkipThought(
            settings, resume, partial(caches.save, shelf.store, caches.CHECKPOINT, key, last_import)
        )
    if last_import:
        return Pretrained(lambda texts: encoding.cached(shelf, name, texts, last_import, job))
    return Pretrained(lambda texts: encoding.fresh(shelf, name, texts, job))
