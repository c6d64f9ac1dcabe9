"""Neighbouring nodes, grouped into regions by Ward's rule."""

import heapq

import numpy as np

from topicloom.algebra import unit
from topicloom.arrays import Floats, Ints
from topicloom.maps.grid import Grid

_MOST = 20


def regions_of(weights: Floats, sizes: Ints, grid: Grid, count: int | None = None) -> Ints:
    """Each node's region, numbered from 0, the largest first. A region is in one piece."""
    count = count or int(np.clip(round(grid.nodes**0.5), 2, _MOST))
    # By direction alone: vague nodes are all near the origin, and would make one large region.
    centres, masses = list(unit(weights).astype(float)), (sizes + 0.01).tolist()
    beside: list[set[int]] = [set() for _ in centres]
    groups, heap = np.arange(grid.nodes), list[tuple[float, int, int]]()

    def offer(a: int, b: int) -> None:
        gap = centres[a] - centres[b]
        heapq.heappush(heap, (gap @ gap / (1 / masses[a] + 1 / masses[b]), a, b))
        beside[a].add(b)
        beside[b].add(a)

    for a, b in grid.edges.tolist():
        offer(a, b)
    merged: set[int] = set()
    while len(merged) < 2 * (grid.nodes - count):
        _, a, b = heapq.heappop(heap)
        if a in merged or b in merged:
            continue
        merged |= {a, b}
        new = len(centres)
        masses.append(masses[a] + masses[b])
        centres.append((masses[a] * centres[a] + masses[b] * centres[b]) / masses[new])
        beside.append(set())
        groups[(groups == a) | (groups == b)] = new
        for other in sorted((beside[a] | beside[b]) - merged):
            offer(other, new)
    groups = np.unique(groups, return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(groups, sizes), kind="stable"))[groups]
