"""Scoring texts with the current run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicloom.cells import as_texts
from topicloom.jobs import Job
from topicloom.topics.operations import engines
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.run import Run


def predict(shelf: Shelf, texts: Sequence[str], job: Job) -> Run:
    """The run's topics, with a row for each of these texts in place of the project's."""
    stored = shelf.required()
    run, engine = stored.named(shelf.store), engines.engine_of(shelf, stored, job)
    texts = list(map(engine.material.basis.cleaning.read, as_texts(texts)))
    # A text that the run has seen keeps its result, with whatever people said about it.
    places = {text: row for row, text in enumerate(engine.material.texts)}
    new = [text for text in dict.fromkeys(texts) if text not in places]
    proportions, columns = stored.run.proportions, stored.run.columns
    if new:
        shares, readable = engine.predict(proportions[engine.rows], new)
        shares[~readable] = 1 / len(run.topics)
        places.update((text, row) for row, text in enumerate(new, len(proportions)))
        proportions = np.vstack([proportions, shares])
        columns = np.concatenate([columns, np.where(readable, shares.argmax(axis=1), -1)])
    rows = np.array([places[text] for text in texts], np.int64)
    return replace(
        run, numbers=np.arange(len(rows)), proportions=proportions[rows], columns=columns[rows]
    )
