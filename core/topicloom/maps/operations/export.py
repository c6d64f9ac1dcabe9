"""The map's tables and its picture."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.algebra import blocks
from topicloom.errors import TopicloomError
from topicloom.formats.operations.export import (
    Rows,
    Scores,
    scored_texts,
    write,
    write_picture,
)
from topicloom.jobs import Job
from topicloom.maps import picture
from topicloom.maps.atlas import Placement, SentenceMap
from topicloom.maps.layers import Layer
from topicloom.maps.operations import colouring, stored
from topicloom.records import Exported
from topicloom.store import runs
from topicloom.store.database import Store
from topicloom.topics.operations.shelf import Shelf

_SHOWN_SENTENCES = 3


def export(shelf: Shelf, kind: str, path: Path, layer: Layer | None, job: Job) -> Exported:
    store = shelf.store
    atlas = stored.required(shelf).named(store)
    if kind == "map":
        exported = _picture(store, atlas, layer or colouring.by_counts(atlas), path)
    elif kind == "nodes":
        exported = _nodes(store, atlas, path)
    elif kind == "sentences":
        exported = _sentences(store, atlas, path, job)
    else:
        exported = scored_texts(store, scores(atlas), path, job)
    with suppress(TopicloomError):  # A read-only project can still be exported.
        runs.keep(store, atlas.id)
    return exported


def scores(atlas: Placement) -> Scores:
    columns = ["region", "region_name", "sentences", *(f"node_{node.id}" for node in atlas.nodes)]
    in_region = atlas.node_regions[:, None] == [region.id for region in atlas.regions]

    def cells() -> Iterator[list[Any]]:
        for part in blocks(len(atlas.numbers), lambda _: None, 500):
            shares = atlas.shares(part.start, part.stop).astype(np.float64)
            sizes = np.diff(atlas.starts[part.start : part.stop + 1]).tolist()
            leaders = [atlas.regions[at] for at in (shares @ in_region).argmax(axis=1)]
            for region, size, row in zip(leaders, sizes, shares.round(5).tolist(), strict=True):
                yield [region.id, region.name, size, *row] if size else [None, None, 0, *blank]

    blank = [None] * len(atlas.nodes)
    return Scores(columns, cells(), len(atlas.numbers))


def _nodes(store: Store, atlas: SentenceMap, path: Path) -> Exported:
    wanted = [row for node in atlas.nodes for row in node.typical[:_SHOWN_SENTENCES]]
    typical = {each.row: each.text for each in stored.sentences(store, atlas, wanted)}
    rows = []
    for node, (x, y) in zip(atlas.nodes, atlas.grid.places.tolist(), strict=True):
        place = [node.id, y + 1, x + 1, node.region, atlas.region(node.region).name]
        shown = [*map(typical.get, node.typical), *[None] * _SHOWN_SENTENCES][:_SHOWN_SENTENCES]
        rows.append([*place, node.size, round(node.distance, 4), ", ".join(node.keywords), *shown])
    columns = ["node", "row", "column", "region", "region_name", "sentences", "distance"]
    columns += ["keywords", *(f"sentence_{n + 1}" for n in range(_SHOWN_SENTENCES))]
    write(store, path, columns, rows)
    return Exported(len(rows))


def _sentences(store: Store, atlas: SentenceMap, path: Path, job: Job) -> Exported:
    def rows() -> Rows:
        places = np.arange(len(atlas.owners)) - atlas.starts[atlas.owners]
        for part in blocks(len(places), lambda done: job.progress("Exporting sentences", done)):
            for each in stored.sentences(store, atlas, range(part.start, part.stop)):
                region, row = atlas.region(atlas.nodes[each.node - 1].region), each.row
                yield [
                    *(each.document.id, int(places[row]) + 1, each.start, each.end, each.text),
                    *(each.node, region.id, region.name, int(atlas.ranks[row]) + 1),
                    round(float(atlas.distances[row]), 3),
                ]

    columns = ["id", "sentence", "start", "end", "text", "node", "region", "region_name"]
    write(store, path, [*columns, "rank", "distance"], rows())
    return Exported(len(atlas.owners))


def _picture(store: Store, atlas: SentenceMap, layer: Layer, path: Path) -> Exported:
    if len(layer.marks) != len(atlas.nodes):
        raise TopicloomError("That layer was made for another map. Make the layer again.")
    write_picture(store, path, picture.draw(atlas, layer))
    return Exported(len(atlas.nodes), what="the map")
