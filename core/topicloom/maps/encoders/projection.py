"""From any encoder's vectors to centred unit vectors along their main axes."""

import numpy as np

from topicloom.algebra import Report, blocks, leading_axes, sample_of, unit
from topicloom.arrays import Floats
from topicloom.maps.encoders.sentences import State

_WIDTH = 128
_SAMPLE = 10_000


def learn_projection(vectors: Floats, rng: np.random.Generator) -> State:
    some = vectors[sample_of(len(vectors), _SAMPLE, rng)].astype(np.float32)
    centre = some.mean(axis=0)
    some -= centre
    return {"centre": centre, "projection": leading_axes(some.T @ some, _WIDTH)}


def project(state: State, vectors: Floats, report: Report) -> Floats:
    points = np.empty((len(vectors), state["projection"].shape[1]), np.float32)
    for rows in blocks(len(points), report):
        points[rows] = unit((vectors[rows] - state["centre"]) @ state["projection"])
    return points
