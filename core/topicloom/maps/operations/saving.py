"""From placed sentences to a stored map: keywords, typical sentences, regions and their names."""

from dataclasses import replace
from functools import partial

import numpy as np

from topicloom.algebra import summing
from topicloom.arrays import Floats, Ints, positions
from topicloom.jobs import Job
from topicloom.maps import describe, som
from topicloom.maps.atlas import Node, Region, SentenceMap
from topicloom.maps.encoders.sentences import Sentences, State
from topicloom.maps.grid import Grid
from topicloom.maps.operations.stored import StoredMap, sentence_arrays
from topicloom.maps.regions import regions_of
from topicloom.store import maps, runs
from topicloom.text.corpus import Stems
from topicloom.text.keywords import keywords
from topicloom.topics import identity
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import state_arrays

_TYPICAL = 5
_SAME_REGION, _LARGEST_GROWTH = 0.5, 1.4


def save(
    shelf: Shelf,
    record: runs.Record,
    basis: Basis,
    numbers: Ints,
    sentences: Sentences,
    points: Floats,
    state: State,
    last: StoredMap | None,
    job: Job,
) -> SentenceMap:
    store, corpus, weights = shelf.store, sentences.corpus, state["weights"]
    grid, report = Grid(len(weights)), partial(job.progress, "Describing the map")
    placing = partial(job.progress, "Placing sentences")
    placed = som.place(points, weights, record.settings["softness"], placing)
    winners = placed.active[:, 0].astype(np.intp)
    sizes = np.bincount(winners, minlength=grid.nodes)
    words = keywords(summing(winners, grid.nodes), corpus.counts, describe.KEYWORDS)
    if record.settings["ranking"] == "distance":
        ranks = describe.ranks_by_distance(winners, placed.distances, grid.nodes)
    else:
        ranks = describe.ranks_by_keywords(sentences, points, winners, words, report)
    updated = last.atlas if last and record.parent_id else None
    regions = updated.node_regions - 1 if updated else regions_of(weights, sizes, grid)
    stems = Stems(corpus.languages, basis.stop_word_edits)
    names, region_words = describe.name_regions(
        sentences, regions[winners], ranks, regions.max() + 1, stems
    )
    distances, region_sizes = som.distance_map(weights, grid), np.bincount(regions, sizes)
    for region in updated.regions if updated else ():
        grown = region_sizes[region.id - 1] > _LARGEST_GROWTH * region.size
        if not grown and not basis.ignores_part_of(region.name):
            names[region.id - 1] = region.name
    nodes = [
        Node(
            at + 1,
            int(regions[at]) + 1,
            len(rows),
            float(distances[at]),
            corpus.spelled(words[at]),
            rows[np.argsort(ranks[rows])[:_TYPICAL]].tolist(),
        )
        for at, rows in enumerate(describe.members_of(winners, grid.nodes))
    ]
    described = [
        Region(
            at + 1,
            name,
            int(region_sizes[at]),
            corpus.spelled(region_words[at])[: describe.KEYWORDS],
        )
        for at, name in enumerate(names)
    ]
    summary = record.summary | {
        "quantisation_error": placed.quantisation_error,
        "topographic_error": placed.topographic_error(grid),
        "nodes": [vars(node) for node in nodes],
        "regions": [vars(region) for region in described],
    }
    arrays = sentence_arrays(sentences, placed) | state_arrays(state)
    arrays |= {"numbers": numbers.astype(np.uint32), "ranks": ranks}
    run_id, fit_id = runs.stage(store, replace(record, summary=summary), arrays, job)
    job.check()
    made = StoredMap(run_id, replace(record, summary=summary, fit_id=fit_id), arrays)
    inherited = _inherited_names(shelf, last, made.atlas) if last and not updated else {}
    runs.publish(store, run_id, "Make map", lambda db: maps.name_regions(db, fit_id, inherited))
    shelf.keep(record.model, run_id, lambda: made, Job())
    return made.named(store)


def _inherited_names(shelf: Shelf, last: StoredMap, new: SentenceMap) -> dict[int, str]:
    """A name that someone gave goes to the new region that has most nearly the same sentences."""
    given, old = maps.region_names(shelf.store, last.record.fit_id), last.atlas
    old_keys, new_keys = (
        each.numbers[each.owners].astype(np.int64) << 32 | each.spans[:, 0] for each in (old, new)
    )
    rows = positions(old_keys, new_keys)
    before = np.where(rows < 0, -1, old.node_regions[old.winners[rows]] - 1)
    shape = len(old.regions), len(new.regions)
    after = new.node_regions[new.winners] - 1
    overlap = identity.overlaps(identity.crossings(before, after, shape))
    return {
        int(overlap[id - 1].argmax()) + 1: given[id]
        for id in sorted(given, key=lambda id: overlap[id - 1].max())
        if overlap[id - 1].max() >= _SAME_REGION
    }
