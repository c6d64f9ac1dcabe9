"""Where a map's words go, so that none overlap. The window and exported pictures share this."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from topicloom.arrays import Floats
from topicloom.drawing import Font
from topicloom.maps.atlas import SentenceMap
from topicloom.maps.layers import Layer

_PAD = 5
_NAME_WIDTH = 7.5  # In line heights.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def meets(self, other: Box) -> bool:
        return (
            self.x < other.x + other.width
            and other.x < self.x + self.width
            and self.y < other.y + other.height
            and other.y < self.y + self.height
        )

    def within(self, other: Box) -> Box:
        x = max(other.x, min(self.x, other.x + other.width - self.width))
        y = max(other.y, min(self.y, other.y + other.height - self.height))
        return Box(x, y, self.width, self.height)


class Label(NamedTuple):
    """Centred lines of text."""

    box: Box
    lines: list[str]
    node: int  # The index of the node that it stands on.


@dataclass(frozen=True)
class Sheet:
    """A map as it lies on a screen or a page, in pixels."""

    atlas: SentenceMap
    left: float
    top: float
    cell: float
    visible: Box

    def centres(self) -> Floats:
        return np.asarray((self.atlas.grid.places + 0.5) * self.cell + [self.left, self.top])

    def shown(self) -> Iterator[tuple[int, float, float]]:
        """The nodes that are at least partly visible, with their centres."""
        centres, view = self.centres(), np.array(self.visible)
        near = np.abs(centres - view[:2] - view[2:] / 2) < (view[2:] + self.cell) / 2
        nodes = np.flatnonzero(near.all(axis=1))
        xs, ys = centres[nodes].T.tolist()
        return zip(nodes.tolist(), xs, ys, strict=True)

    def region_names(self, layer: Layer, font: Font) -> list[Label]:
        """Each as near to the middle of its region's visible part as the larger ones allow."""
        labels: list[Label] = []
        centres, shown = self.centres(), np.array([node for node, *_ in self.shown()], int)
        grid = self.atlas.grid
        whole = Box(self.left, self.top, grid.width * self.cell, grid.height * self.cell)
        # Names keep off the few nodes that a text lights up.
        lit = np.exp(-grid.squared_distances[:, layer.path] / 4).max(axis=1, initial=0)
        avoided = 6 * self.cell * lit
        for region in self.atlas.regions:
            nodes = shown[self.atlas.node_regions[shown] == region.id]
            if not len(nodes):
                continue
            lines = font.wrapped(region.name, _NAME_WIDTH * font.height, 3)
            width, height = max(map(font.width, lines)) + 2 * _PAD, len(lines) * font.height + 2
            offsets = np.linalg.norm(centres[nodes] - centres[nodes].mean(axis=0), axis=1)
            offsets += avoided[nodes]
            for node in nodes[np.argsort(offsets, kind="stable")].tolist():
                x, y = centres[node].tolist()
                # In a large cell it stands above the middle, and leaves the mark in sight.
                y -= (height + font.height) / 2 * (self.cell > height + 1.5 * font.height)
                box = Box(x - width / 2, y - height / 2, width, height)
                box = box.within(whole).within(self.visible)
                if not any(box.meets(other.box) for other in labels):
                    labels.append(Label(box, lines, node))
                    break
        return labels

    def marks_fit(self, layer: Layer, font: Font) -> bool:
        return max(font.width(max(layer.marks, key=len)) + 4, font.height) <= self.cell

    def marks(self, layer: Layer, font: Font, names: list[Label]) -> list[Label]:
        if not self.marks_fit(layer, font):
            return []
        widths = {mark: font.width(mark) for mark in set(layer.marks)}
        sizes = np.array([(widths[mark], font.height) for mark in layer.marks])
        centres, covered = self.centres(), np.zeros(len(sizes), bool)
        for corner, size in np.array([name.box for name in names]).reshape(-1, 2, 2):
            covered |= (np.abs(centres - corner - size / 2) < (sizes + size) / 2).all(axis=1)
        boxes = np.hstack([centres - sizes / 2, sizes]).tolist()
        return [
            Label(Box(*boxes[node]), [layer.marks[node]], node)
            for node, _, _ in self.shown()
            if layer.marks[node] and not covered[node]
        ]

    def keywords(self, layer: Layer, font: Font) -> list[Label]:
        """As many of each node's as its cell holds, over its mark."""
        room, labels = self.cell - 2 * _PAD, []
        for node, x, y in self.shown():
            mark = [layer.marks[node]] * bool(layer.marks[node])
            words = self.atlas.nodes[node].keywords[: max(0, int(room / font.height) - 1)]
            lines = [font.shortened(word, room) for word in words + mark]
            height = len(lines) * font.height
            labels.append(Label(Box(x - room / 2, y - height / 2, room, height), lines, node))
        return labels

    def path(self, layer: Layer) -> Floats:
        """Points for the layer's path. Visits to one node are set apart, so that each shows."""
        nodes = [node for node, _ in groupby(layer.path)]
        turns = 2.4 * np.arange(len(nodes))
        offsets = 0.3 * self.cell * np.column_stack([np.cos(turns), np.sin(turns)])
        return np.asarray(self.centres()[nodes] + offsets)
