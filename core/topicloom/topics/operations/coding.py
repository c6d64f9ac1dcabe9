"""A codebook, in the rows and columns of the guided model."""

import numpy as np

from topicloom.arrays import normalised
from topicloom.jobs import Job
from topicloom.topics.fitting import Coding
from topicloom.topics.operations import engines
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.tally import Coded


def evidence(
    shelf: Shelf, engine: engines.Engine, coded: Coded, ids: list[int], job: Job
) -> Coding:
    places = {code.topic: at for at, code in enumerate(coded.book)}
    given = np.zeros((len(coded.given), len(places)), np.float32)
    for row, topics in zip(given, coded.given.values(), strict=True):
        row[[places[topic] for topic in topics]] = 1
    rows = engines.rows_of(engine, np.array(list(coded.given), np.int64))
    given, said = normalised(given[rows >= 0]), []
    for at, code in enumerate(coded.book):
        name = code.name.replace("_", " ")
        # A bare name may be a number or a pun, so any text outranks it.
        if code.definition or not (code.examples or given[:, at].any()):
            said.append((at, f"{name}: {code.definition}" if code.definition else name))
        said += [(at, example) for example in code.examples]
    vectors = engines.described(shelf, engine, [text for _, text in said], job)
    columns, described = (
        np.array(list(map(ids.index, places))),
        np.array([at for at, _ in said], int),
    )
    return Coding(columns, rows[rows >= 0], given, described, *vectors)
