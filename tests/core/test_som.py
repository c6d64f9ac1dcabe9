"""The map's arithmetic, on cases worked out on paper and on planted shapes."""

import math

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from topicloom.algebra import unit
from topicloom.maps import online, som
from topicloom.maps.grid import Grid
from topicloom.maps.regions import regions_of


def unwatched(*_):
    pass


def test_one_online_step():
    # This spread gives the winner a pull of 1/2, those beside it 1/4 and the far corner 1/8.
    sigma = math.sqrt(1 / (2 * math.pi * math.log(2)))
    weights = np.float32([[0.6, 0.8], [0, 1], [0, -1], [-0.6, 0.8]])
    winners = online.present(
        np.float32([[1, 0]]), weights, Grid(4).squared_distances, np.array([0.5]), np.array([sigma])
    )
    assert winners.tolist() == [0]
    assert np.allclose(weights, unit([[0.8, 0.4], [0.25, 0.75], [0.25, -0.75], [-0.4, 0.7]]))


def test_one_batch_step():
    # This spread gives a point a weight of 1 at its winner, 1/2 beside it and 1/4 across.
    sigma = math.sqrt(1 / (2 * math.log(2)))
    points, weights = np.float32([[0], [2], [13]]), np.float32([[1], [5], [6], [12]])
    winners = som.winners_of(points, weights, unwatched)
    assert winners.tolist() == [0, 0, 3]
    expected = [(2 + 13 / 4) / 2.25, 5, 5, (2 / 4 + 13) / 1.5]
    assert np.allclose(som.batch_step(points, winners, Grid(4), sigma).ravel(), expected)


def test_errors_and_distances():
    weights = np.float32([[0], [10], [1], [20], [30], [40]])
    placed = som.place(np.float32([[0.25], [21], [31.5]]), weights, 0, unwatched)
    assert placed.active[:, :2].tolist() == [[0, 2], [3, 4], [4, 5]]
    assert placed.activations[:, 0].tolist() == [1, 1, 1]
    assert placed.quantisation_error == pytest.approx(2.75 / 3)
    assert placed.topographic_error(Grid(6)) == pytest.approx(1 / 3)
    assert som.distance_map(weights, Grid(6))[:2].tolist() == [15, 13]


@pytest.mark.parametrize("train", [som.train_batch, online.train_online])
def test_a_planted_sheet_unfolds(train):
    rng, grid = np.random.default_rng(0), Grid(64)
    flat = rng.uniform(-1, 1, (4000, 2))
    bent = (
        np.column_stack([flat, 1 - flat[:, 0] ** 2 / 2]) @ np.linalg.qr(rng.random((9, 9)))[0][:3]
    )
    points = unit(bent + rng.normal(0, 0.01, bent.shape))
    placed = som.place(points, train(points, grid, rng, unwatched, unwatched), 1, unwatched)
    on_map = grid.places[placed.active[:300, 0]]
    assert spearmanr(pdist(flat[:300]), pdist(on_map)).statistic > 0.9
    assert placed.topographic_error(grid) < 0.05


@pytest.mark.parametrize("nodes", [4, 7, 36, 50])
def test_no_node_is_dead_and_regions_are_in_one_piece(nodes):
    rng, grid = np.random.default_rng(0), Grid(nodes)
    points = unit(np.eye(3, 8)[np.arange(90) % 3] + rng.normal(0, 0.05, (90, 8)))
    weights = som.train_batch(points, grid, rng, unwatched, unwatched)
    sizes = np.bincount(som.winners_of(points, weights, unwatched), minlength=nodes)
    assert sizes.all()
    regions = regions_of(weights, sizes, grid)
    sheet = np.full((grid.height, grid.width), -1)
    sheet.flat[:nodes] = regions
    assert {ndimage.label(sheet == region)[1] for region in regions} == {1}
