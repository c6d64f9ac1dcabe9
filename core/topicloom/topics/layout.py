"""A flat map of topics, on which similar ones lie close and no two circles overlap."""

import numpy as np

from topicloom.arrays import Floats, normalised

_FILLED = 0.22  # The share of the map that the circles cover.
_ROUNDS = 150


def arrange(similarity: Floats, sizes: Floats, aspect: float) -> tuple[Floats, Floats]:
    """Centres and radii, on a map of about `aspect` by 1."""
    count = len(sizes)
    radii = np.sqrt(normalised(sizes + 0.1 * sizes.mean() + 1e-9) * _FILLED * aspect / np.pi)
    # Topics of short texts are all about equally far apart, so ranks say more than distances.
    ranks = np.argsort(np.argsort(-similarity - np.eye(count), axis=1, kind="stable"), axis=1)
    wanted = np.sqrt((ranks + ranks.T) / (2 * count)) * (1 - np.eye(count))
    centred = np.eye(count) - 1 / count
    values, directions = np.linalg.eigh(-centred @ wanted**2 @ centred / 2)
    points = directions[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]))
    points *= np.sign(points[0] + 1e-12)
    points += np.random.default_rng(0).normal(0, 1e-3, points.shape)
    weights = (1 - np.eye(count)) / (wanted + np.eye(count)) ** 3
    for _ in range(_ROUNDS):
        apart, units = _offsets(points)
        points += np.einsum("ij,ijk->ik", normalised(weights) * (wanted - apart), units)
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 0.05) * [aspect, 1]
    room = (radii[:, None] + radii) * 1.45 * (1 - np.eye(count))
    for _ in range(_ROUNDS):
        apart, units = _offsets(points)
        points += np.einsum("ij,ijk->ik", (room - apart).clip(min=0) / 2, units)
    return points, radii


def _offsets(points: Floats) -> tuple[Floats, Floats]:
    offsets = points[:, None] - points
    apart = np.hypot(offsets[..., 0], offsets[..., 1]) + 1e-12
    return apart, offsets / apart[..., None]
