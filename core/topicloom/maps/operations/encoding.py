"""The map's encoders, joined to a project: its cache of vectors, and its unfinished training."""

import hashlib
import json
from functools import partial
from importlib.util import find_spec

from topicloom.background import preload
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.maps.encoders.pretrained import Pretrained
from topicloom.maps.encoders.sentences import Encoder, Sentences
from topicloom.maps.settings import TRAINED, MapSettings
from topicloom.store import maps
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
        if not find_spec("torch"):
            raise TopicloomError(
                "Skip-thought needs PyTorch, which is missing. Install Topicloom's “torch” extra "
                "(see docs/development.md), or choose another encoder."
            )
        job.progress("Loading the encoder")
        from topicloom.text.encoders.loading import set_environment

        set_environment()
        preload("topicloom.maps.encoders.skip_thought", job.check)
        from topicloom.maps.encoders.skip_thought import SkipThought

        resume = partial(maps.load_checkpoint, shelf.store, key)
        return SkipThought(
            settings, resume, partial(maps.save_checkpoint, shelf.store, key, last_import)
        )
    if last_import:
        return Pretrained(lambda texts: encoding.cached(shelf, name, texts, last_import, job))
    return Pretrained(lambda texts: encoding.fresh(shelf, name, texts, job))
