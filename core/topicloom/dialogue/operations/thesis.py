"""The thesis's trackers, joined to a project. torch and gensim load only when one is asked for."""

from typing import TYPE_CHECKING

from topicloom.dialogue.articles.index import READ
from topicloom.dialogue.operations.encoding import Encoding
from topicloom.dialogue.settings import TrackerSettings
from topicloom.jobs import Job
from topicloom.text.encoders.loading import preload_with_torch

if TYPE_CHECKING:
    from topicloom.dialogue.thesis.material import Material


def load(job: Job) -> None:
    preload_with_torch("topicloom.dialogue.thesis.networks", job)


def material(
    encoding: Encoding, texts: list[str], settings: TrackerSettings, seed: int, job: Job
) -> Material:
    load(job)
    from topicloom.dialogue.thesis.material import Material

    articles = encoding.contents.articles
    bodies = articles.texts(encoding.shelf.store, READ, job)
    whole = [f"{title} {text}" for title, text in zip(articles.titles, bodies, strict=True)]
    return Material(texts, whole, encoding.languages, settings.word_vectors, seed, job)
