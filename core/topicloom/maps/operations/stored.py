"""A map as it lies in the project file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from topicloom.arrays import Array
from topicloom.errors import TopicloomError
from topicloom.maps.atlas import Node, Region, Sentence, SentenceMap
from topicloom.maps.encoders.sentences import Lexicon, Sentences
from topicloom.maps.settings import MapSettings
from topicloom.maps.som import Placed
from topicloom.records import MAP_MODEL
from topicloom.store import maps, texts
from topicloom.store.database import Store
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import StoredFit

_FACTS = ("encoder", "quantisation_error", "topographic_error")
_ROWS = ("numbers", "owners", "spans", "active", "activations", "distances", "ranks")


def sentence_arrays(sentences: Sentences, placed: Placed) -> dict[str, Array]:
    return {
        "owners": sentences.owners,
        "spans": sentences.spans,
        "active": placed.active,
        "activations": (placed.activations * 255 + 0.5).astype(np.uint8),
        "distances": placed.distances.astype(np.float16),
    }


class StoredMap(StoredFit):
    """Its state is what the encoder learned, and the nodes' weights."""

    @property
    def settings(self) -> MapSettings:
        return MapSettings(**self.record.settings)

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(**self.record.summary["lexicon"])

    @cached_property
    def atlas(self) -> SentenceMap:
        """With the suggested names."""
        record, summary = self.record, self.record.summary
        for array in self.arrays.values():
            array.flags.writeable = False
        parts = {name: summary[name] for name in _FACTS}
        parts.update((name, self.arrays[name]) for name in _ROWS)
        return SentenceMap(
            [Node(**node) for node in summary["nodes"]],
            [Region(**region) for region in summary["regions"]],
            **parts,
            id=self.id,
            settings=dict(record.settings),
            seed=record.seed,
        )

    def named(self, store: Store) -> SentenceMap:
        names = maps.region_names(store, self.record.fit_id)
        if not names:
            return self.atlas
        regions = [replace(each, name=names.get(each.id, each.name)) for each in self.atlas.regions]
        return replace(self.atlas, regions=regions)


def current(shelf: Shelf) -> StoredMap | None:
    return shelf.current_of(MAP_MODEL, StoredMap)


def required(shelf: Shelf) -> StoredMap:
    stored = current(shelf)
    if stored is None:
        raise TopicloomError("This project has no map yet. Make one first (fit --model som).")
    return stored


def sentences(store: Store, atlas: SentenceMap, wanted: Iterable[int]) -> list[Sentence]:
    rows = np.fromiter(wanted, np.intp)
    if ((rows < 0) | (rows >= len(atlas.owners))).any():
        raise TopicloomError(f"The map's sentences are rows 0 to {len(atlas.owners) - 1:,}.")
    numbers = atlas.numbers[atlas.owners[rows]].tolist()
    found = {text.number: text for text in texts.by_number(store, set(numbers))}
    each = rows.tolist(), numbers, atlas.spans[rows].tolist(), atlas.active[rows, 0].tolist()
    return [
        Sentence(row, found[number], start, end, node + 1)
        for row, number, (start, end), node in zip(*each, strict=True)
        if number in found
    ]
