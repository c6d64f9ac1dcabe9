"""A sentence map, as scripts, the command line and the window see it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from topicloom.arrays import Bools, Floats, Ints, Sparse, position
from topicloom.errors import TopicloomError
from topicloom.maps.grid import Grid
from topicloom.records import Text
from topicloom.wording import counted, percent


@dataclass(frozen=True)
class Node:
    id: int  # From 1, row by row.
    region: int
    size: int  # The sentences that it wins.
    distance: float  # To the nodes beside it.
    keywords: list[str]
    typical: list[int]  # Rows of sentences, the most representative first.


@dataclass(frozen=True)
class Region:
    id: int
    name: str
    size: int
    keywords: list[str]


@dataclass(frozen=True)
class Sentence:
    row: int
    document: Text
    start: int
    end: int
    node: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


@dataclass(frozen=True, eq=False)
class Placement:
    """Where some texts lie on a map. Arrays name a node by its index, one less than its id."""

    nodes: list[Node] = field(repr=False)
    regions: list[Region]
    numbers: Ints = field(repr=False)  # The texts, in import order.
    # The rest have a row per sentence, in reading order.
    owners: Ints = field(repr=False)  # Its text's place in `numbers`.
    spans: Ints = field(repr=False)
    active: Ints = field(repr=False)  # Its nearest nodes.
    activations: Ints = field(repr=False)  # How much each of those counts, out of about 255.
    distances: Floats = field(repr=False)

    @cached_property
    def grid(self) -> Grid:
        return Grid(len(self.nodes))

    @cached_property
    def winners(self) -> Ints:
        return self.active[:, 0].astype(np.intp)

    @cached_property
    def node_regions(self) -> Ints:
        return np.array([node.region for node in self.nodes])

    @cached_property
    def starts(self) -> Ints:
        """The text at place i has the rows from starts[i] up to starts[i + 1]."""
        return np.searchsorted(self.owners, np.arange(len(self.numbers) + 1))

    def rows_at(self, place: int) -> Ints:
        """The sentences of one text."""
        return np.arange(self.starts[place], self.starts[place + 1])

    def shares(self, first: int = 0, last: int | None = None) -> Floats:
        """The distribution over nodes of each text in a span of places. Zeros with no sentence."""
        starts = self.starts[first : None if last is None else last + 1]
        rows = slice(starts[0], starts[-1])
        weights = self.activations[rows].astype(np.float32)
        weights /= weights.sum(axis=1, keepdims=True)
        weights /= np.diff(starts).repeat(np.diff(starts))[:, None]
        parts = weights.ravel(), self.active[rows].ravel(), (starts - starts[0]) * weights.shape[1]
        matrix: Sparse = sparse.csr_array(parts, (len(starts) - 1, len(self.nodes)))
        return np.asarray(matrix.toarray())

    @cached_property
    def proportions(self) -> Floats:
        """A row per text, and a column per node. A text with no sentence has even shares."""
        shares = self.shares()
        shares[np.diff(self.starts) == 0] = 1 / len(self.nodes)
        return shares


@dataclass(frozen=True, eq=False)
class SentenceMap(Placement):
    """The map, with the project's own texts on it."""

    ranks: Ints = field(repr=False)  # Within its node, from 0.
    id: int
    settings: dict[str, Any]
    seed: int
    encoder: str
    quantisation_error: float
    topographic_error: float

    @property
    def dead_nodes(self) -> int:
        return sum(not node.size for node in self.nodes)

    @property
    def size(self) -> str:
        return f"{counted(len(self.owners), 'sentence')} on {counted(len(self.nodes), 'node')}"

    @property
    def summary(self) -> str:
        return (
            f"{self.size}. "
            f"Quantisation error {self.quantisation_error:.2f}, topographic error "
            f"{percent(self.topographic_error)}, {counted(self.dead_nodes, 'dead node')}."
        )

    def place_of(self, number: int) -> int | None:
        return position(self.numbers, number)

    def region(self, region_id: int) -> Region:
        if not 1 <= region_id <= len(self.regions):
            raise TopicloomError(
                f"There is no region {region_id}. Choose from 1 to {len(self.regions)}."
            )
        return self.regions[region_id - 1]

    def sentences_in(self, node_ids: list[int]) -> Ints:
        """Their rows, with each node's most representative first."""
        rows = np.flatnonzero(self._chosen(node_ids))
        # Short keys sort in linear time.
        rows = rows[np.argsort(self.ranks[rows].clip(max=65535).astype(np.uint16), kind="stable")]
        # Of the nodes' best sentences, those whose keywords recur in the other nodes lead.
        heads = rows[: len(node_ids)]
        keywords = [self.nodes[node].keywords for node in self.winners[heads]]
        uses = Counter(chain.from_iterable(keywords))
        oddness = [-sum(uses[word] for word in each) for each in keywords]
        heads[:] = heads[np.lexsort((np.array(oddness), self.ranks[heads]))]
        return rows

    def documents_in(self, node_ids: list[int]) -> tuple[Ints, Ints]:
        """The texts' places and how many sentences each has there, those with most first."""
        counts = np.bincount(self.owners[self._chosen(node_ids)], minlength=len(self.numbers))
        places = np.flatnonzero(counts)
        keys = -counts[places].clip(max=32767).astype(np.int16)
        places = places[np.argsort(keys, kind="stable")]
        return places, counts[places]

    def _chosen(self, node_ids: list[int]) -> Bools:
        return np.isin(np.arange(1, len(self.nodes) + 1), node_ids)[self.winners]
