"""Everything about a corpus that answers do not change."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from topicloom.algebra import (
    Report,
    average_rows,
    blocks,
    dots,
    part_of,
    sample_of,
    summing,
    unit,
)
from topicloom.arrays import Array, Floats, Ints, Sparse
from topicloom.jobs import Job
from topicloom.topics.guided.clustering import (
    nearest_centres,
    refined,
    spread_out,
    without_empty_groups,
)
from topicloom.topics.guided.features import Projection, features_of
from topicloom.topics.guided.neighbours import Index, without_selves

NEIGHBOURS = 15
CANDIDATES = 2000
_NEIGHBOURHOODS = 600
_SPEAKERS = 8
_SMOOTH_WIDTH = 128
_CELLS_AT_ONCE = 32_000_000


@dataclass(frozen=True)
class Neighbourhoods:
    """Small groups of close texts. The sampler gives each a topic."""

    membership: Ints
    summing: Sparse
    sizes: Floats
    centres: Floats
    links: Floats  # The share of the graph's weight that runs between each two.
    speakers: Ints  # Each one's most typical texts, best first, repeated if it has few.

    def __len__(self) -> int:
        return len(self.sizes)


@dataclass(frozen=True)
class Space:
    features: Floats  # A unit row for each text.
    embeddings: Array
    projection: Projection
    index: Index
    graph: Sparse  # Each row averages a text and its neighbours.
    neighbourhoods: Neighbourhoods
    sums: Floats  # Of each neighbourhood's features.
    ridge: Floats  # From values per neighbourhood to regression weights on the features.


def prepare(embeddings: Array, counts: Sparse, topics: int | None, seed: int, job: Job) -> Space:
    """Rows are distinct texts. The space also serves fits with somewhat more or fewer topics."""
    report = partial(job.progress, "Finding similar texts")
    report(0)
    rng = np.random.default_rng(seed)
    texts, topics = len(embeddings), topics or 10
    counts = sparse.csr_array(counts)
    features, projection = features_of(embeddings, counts, rng, part_of(report, 0, 0.35))
    index = Index(features, rng, part_of(report, 0.35, 0.42))
    # In a small corpus, a long list of neighbours would reach across topics.
    neighbours = min(NEIGHBOURS, max(2, texts // (2 * topics)), texts - 1)
    nearest = index.search(features, neighbours + 1, CANDIDATES, part_of(report, 0.42, 0.7))
    nearest = without_selves(nearest, np.arange(texts, dtype=np.int32))
    graph = _edges(nearest, 2 / (2 + np.arange(neighbours)))
    report(0.71)
    graph = average_rows(graph + sparse.eye_array(texts, dtype=np.float32, format="csr"))
    count = min(texts, max(_NEIGHBOURHOODS, 4 * topics))
    hoods = _neighbourhoods(features, graph, nearest, count, rng, part_of(report, 0.72, 0.98))
    scatter = np.eye(features.shape[1], dtype=np.float32)
    for rows in blocks(texts, part_of(report, 0.98, 1), 20_000):
        scatter += features[rows].T @ features[rows]
    sums = hoods.summing @ features
    ridge = np.linalg.solve(scatter, sums.T)
    return Space(features, embeddings, projection, index, graph, hoods, sums, ridge)


def _edges(nearest: Ints, weight_by_rank: Floats) -> Sparse:
    texts, count = nearest.shape
    weights = np.tile(weight_by_rank.astype(np.float32), texts)
    starts = np.arange(texts + 1, dtype=np.int32) * count  # Wide indices take twice the room.
    edges = sparse.csr_array((weights, nearest.ravel(), starts), shape=(texts, texts))
    return edges + edges.T


def smooth_over(graph: Sparse, points: Floats, report: Report) -> None:
    """In place, and a few columns at a time, so that there is never a second copy."""
    width = points.shape[1]
    for columns in blocks(width, report, max(16, _CELLS_AT_ONCE // len(points))):
        before = points[:, columns].copy()
        step = part_of(report, columns.start / width, columns.stop / width)
        for rows in blocks(len(points), step, 20_000):
            points[rows, columns] = graph[rows] @ before


def _links(nearest: Ints, by_hood: Sparse) -> Floats:
    edges = _edges(nearest, np.ones(nearest.shape[1]))
    edges.data[:] = 1
    links = (by_hood.tocsr() @ (average_rows(edges) @ by_hood.T)).toarray()
    return np.ascontiguousarray((links + links.T) / (2 * len(nearest)), np.float32)


def _neighbourhoods(
    features: Floats,
    graph: Sparse,
    nearest: Ints,
    count: int,
    rng: np.random.Generator,
    report: Report,
) -> Neighbourhoods:
    texts = len(features)
    plain = features[:, :_SMOOTH_WIDTH]
    lengths = np.sqrt(dots(plain, plain)).clip(min=1e-12)
    smooth = plain / lengths[:, None]
    smooth_over(graph, smooth, part_of(report, 0, 0.15))
    smooth_over(graph, smooth, part_of(report, 0.15, 0.3))
    smooth -= smooth.mean(axis=0)
    unit(smooth, out=smooth)
    membership: Ints = np.arange(texts)
    if count < texts:
        seeds = smooth[sample_of(texts, max(3000, 2 * count), rng)]
        centres = seeds[spread_out(seeds @ seeds.T, count, rng)]
        sample = smooth[sample_of(texts, 50 * count, rng)]
        centres = refined(sample, centres, 5, part_of(report, 0.35, 0.7))
        membership = nearest_centres(smooth, centres, part_of(report, 0.7, 0.85))
        membership = without_empty_groups(membership, count)

    by_hood = summing(membership, count)
    smooth_centres = unit(by_hood @ smooth)
    plain_centres = unit((by_hood @ sparse.diags_array(1 / lengths) @ features)[:, :_SMOOTH_WIDTH])
    typical = 0.3 * (membership[nearest[:, :10]] == membership[:, None]).mean(axis=1)
    for rows in blocks(texts, part_of(report, 0.85, 0.9)):
        typical[rows] += dots(smooth[rows], smooth_centres[membership[rows]])
        typical[rows] += dots(plain[rows], plain_centres[membership[rows]]) / lengths[rows]
    sizes = np.bincount(membership)
    places = (sizes.cumsum() - sizes)[:, None] + np.arange(_SPEAKERS) % sizes[:, None]
    speakers = np.lexsort((-typical, membership))[places]
    del smooth
    report(0.92)
    return Neighbourhoods(
        membership,
        by_hood,
        sizes.astype(np.float32),
        unit(smooth_centres + plain_centres),
        _links(nearest, by_hood),
        speakers,
    )
