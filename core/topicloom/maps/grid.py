"""Where a map's nodes lie. They are numbered row by row."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicloom.arrays import Floats, Ints

_WIDEST = 1.6


def default_nodes(sentences: int) -> int:
    return int(np.clip(round(sentences**0.25), 2, 30)) ** 2


@dataclass(frozen=True)
class Grid:
    nodes: int

    @cached_property
    def width(self) -> int:
        """A full rectangle if one is nearly square. Otherwise the last row is short."""
        side = math.isqrt(self.nodes - 1) + 1
        widths = range(side, int((_WIDEST * self.nodes) ** 0.5) + 1)
        return next((width for width in widths if self.nodes % width == 0), side)

    @property
    def height(self) -> int:
        return -(-self.nodes // self.width)

    @cached_property
    def places(self) -> Ints:
        """Each node's column and row."""
        return np.column_stack(np.divmod(np.arange(self.nodes), self.width)[::-1])

    @cached_property
    def squared_distances(self) -> Floats:
        x, y = self.places.T.astype(np.float32)
        return np.asarray((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)

    @cached_property
    def edges(self) -> Ints:
        """Each two nodes that share a side, the lower first."""
        nodes = np.arange(self.nodes)
        across = nodes[:-1][self.places[:-1, 0] < self.width - 1]
        down = nodes[: -self.width]
        return np.column_stack([np.r_[across, down], np.r_[across + 1, down + self.width]])

    def at(self, column: float, row: float) -> int | None:
        node = math.floor(row) * self.width + math.floor(column)
        return node if 0 <= column < self.width and row >= 0 and node < self.nodes else None

    @cached_property
    def rulings(self) -> Ints:
        """Long lines between the columns and between the rows, as x, y, x, y."""
        last = self.nodes - (self.height - 1) * self.width
        upright = [(x, 0, x, self.height - (x > last)) for x in range(1, self.width)]
        return np.array(upright + [(0, y, self.width, y) for y in range(1, self.height)])

    def outline(self, nodes: Ints) -> Ints:
        """The sides around some nodes, as x, y, x, y."""
        inside = np.zeros((self.height + 2, self.width + 2), bool)
        inside[self.places[nodes, 1] + 1, self.places[nodes, 0] + 1] = True
        upright = np.argwhere(inside[1:, 1:] != inside[1:, :-1])[:, ::-1]
        level = np.argwhere(inside[1:, 1:] != inside[:-1, 1:])[:, ::-1]
        starts = np.vstack([upright, level])
        steps = np.repeat([[0, 1], [1, 0]], [len(upright), len(level)], axis=0)
        return np.hstack([starts, starts + steps])

    def borders(self, groups: Ints) -> Ints:
        """The sides between nodes of different groups, as x, y, x, y."""
        parted = self.edges[groups[self.edges[:, 0]] != groups[self.edges[:, 1]]]
        return np.hstack([self.places[parted[:, 1]], self.places[parted[:, 0]] + 1])
