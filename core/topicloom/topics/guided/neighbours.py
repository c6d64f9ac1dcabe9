"""Nearest neighbours by cosine: exact among a few thousand texts, by nearby cells among more."""

import numpy as np
from numba import njit

from topicloom.algebra import Report, blocks, part_of, sample_of, summing
from topicloom.arrays import Floats, Ints
from topicloom.topics.guided.clustering import nearest_centres, refined

EXACT_UP_TO = 5000
_BLOCK = 1_000_000  # Similarities worked out at once.


class Index:
    def __init__(self, points: Floats, rng: np.random.Generator, report: Report) -> None:
        self._points = points
        count = 1 if len(points) <= EXACT_UP_TO else int(2 * len(points) ** 0.5)
        sample = points[sample_of(len(points), 24 * count, rng)]
        centres = sample[sample_of(len(sample), count, rng)]
        centres = refined(sample, centres, 3, part_of(report, 0, 0.4))
        cells = nearest_centres(points, centres, part_of(report, 0.4, 1))
        used, cells = np.unique(cells, return_inverse=True)
        self._centres = centres[used]
        self._cells = summing(cells, len(used)).tocsr()

    def search(self, queries: Floats, count: int, candidates: int, report: Report) -> Ints:
        """Each query's nearest points, best first, out of about `candidates`. Gaps hold -1."""
        cells = len(self._centres)
        probes = min(cells, 1 + candidates * cells // len(self._points))
        probed = _Best(len(queries), probes)
        for rows in blocks(len(queries), part_of(report, 0, 0.25), 1024):
            askers = np.arange(rows.start, rows.stop)
            probed.offer(queries[rows] @ self._centres.T, askers, np.arange(cells))
        found = _Best(len(queries), count)
        # The nearest cell goes first, so that few of the later candidates need keeping.
        for wanted, step in (
            (probed.names[:, :1], part_of(report, 0.25, 0.35)),
            (probed.names[:, 1:], part_of(report, 0.35, 1)),
        ):
            visits = summing(wanted.ravel(), cells).tocsr()
            for cell in range(cells):
                members = self._cells.indices[slice(*self._cells.indptr[cell : cell + 2])]
                askers = visits.indices[slice(*visits.indptr[cell : cell + 2])]
                askers = askers.astype(np.int64) // max(wanted.shape[1], 1)
                points = self._points[members].T
                within = part_of(step, cell / cells, (cell + 1) / cells)
                for rows in blocks(len(askers), within, 1 + _BLOCK // len(members)):
                    found.offer(queries[askers[rows]] @ points, askers[rows], members)
        return found.names


class _Best:
    """For each asker, the highest scores offered so far."""

    def __init__(self, askers: int, count: int) -> None:
        self.names = np.full((askers, count), -1, np.int32)
        self._scores = np.full((askers, count), -np.inf, np.float32)

    def offer(self, scores: Floats, askers: Ints, names: Ints) -> None:
        _keep_best(scores, askers, names.astype(np.int32), self._scores, self.names)


@njit(nogil=True, cache=True)  # type: ignore[untyped-decorator]
def _keep_best(scores: Floats, askers: Ints, names: Ints, best: Floats, best_names: Ints) -> None:
    last = best.shape[1] - 1
    for row in range(len(askers)):
        asker = askers[row]
        bar = best[asker, last]
        for column in range(len(names)):
            score = scores[row, column]
            if score > bar:
                place = last
                while place > 0 and best[asker, place - 1] < score:
                    best[asker, place] = best[asker, place - 1]
                    best_names[asker, place] = best_names[asker, place - 1]
                    place -= 1
                best[asker, place] = score
                best_names[asker, place] = names[column]
                bar = best[asker, last]


def without_selves(found: Ints, selves: Ints) -> Ints:
    """Drop each text from its own list, or the last entry where it is missing. Gaps point home."""
    own = found == selves[:, None]
    own[:, -1] |= ~own.any(axis=1)
    others = found[~own].reshape(len(found), -1)
    return np.where(others < 0, selves[:, None], others)
