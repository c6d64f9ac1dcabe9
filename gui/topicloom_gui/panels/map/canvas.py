"""The map itself: zoom, pan, hover and selection, by mouse and keyboard."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from topicloom.maps.atlas import SentenceMap
from topicloom.maps.grid import Grid
from topicloom.maps.layers import Layer
from topicloom.maps.lettering import Box, Sheet
from topicloom_gui import theme
from topicloom_gui.panels.map.ink import Ink

_MARGIN = 6
_CLOSE_CELL, _LARGEST_CELL = 62, 220
_DRAG = 5
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(pyqtgraph.GraphicsView):  # type: ignore[misc]
    chose = Signal()
    pointed = Signal(object)  # A node's index, or None.
    entered = Signal()
    paged = Signal(int)

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setAccessibleName("Map")
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setMinimumSize(260, 260)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self._image = pyqtgraph.ImageItem(axisOrder="row-major")
        self.addItem(self._image)
        self.atlas: SentenceMap | None = None  # None while the map is still forming.
        self.layer: Layer | None = None
        self.chosen: list[int] = []  # Node ids.
        self.zoom, self._grid, self._middle = 1.0, Grid(4), QPointF(1, 1)
        self._ink: Ink | None = None
        self._anchor = self._cursor = 0
        self._pressed: QPointF | None = None
        self._dragging = False

    def show_layer(self, atlas: SentenceMap | None, layer: Layer) -> None:
        if len(layer.marks) != self._grid.nodes:
            self._grid, self.zoom = Grid(len(layer.marks)), 1
            self._anchor = self._cursor = 0
        self.atlas, self.layer, grid = atlas, layer, self._grid
        pixels = np.zeros((grid.height * grid.width, 4), np.uint8)
        pixels[: grid.nodes, :3], pixels[: grid.nodes, 3] = layer.fills(theme.tokens().card), 255
        self.setBackground(theme.tokens().card)
        self._image.setImage(pixels.reshape(grid.height, grid.width, 4), levels=(0, 255))
        self._look()

    @property
    def _whole_cell(self) -> float:
        grid, room = self._grid, 2 * _MARGIN
        return float(min((self.width() - room) / grid.width, (self.height() - room) / grid.height))

    @property
    def cell(self) -> float:
        return self._whole_cell * self.zoom

    def _look(self) -> None:
        """Show the part around the middle, with no empty space that could be filled."""
        spans = np.array([self.width(), self.height()]) / self.cell
        sides = np.array([self._grid.width, self._grid.height])
        slack = ((sides - spans) / 2 + _MARGIN / self.cell).clip(min=0)
        middle = np.clip([self._middle.x(), self._middle.y()], sides / 2 - slack, sides / 2 + slack)
        self._middle, self._ink = QPointF(*middle), None
        # The view's own fitting leaves a margin, which would set the colours off from the lines.
        left, top = (spans / 2 - middle) * self.cell
        self._image.setRect(left, top, *(sides * self.cell))
        self.viewport().update()

    def _place(self, point: QPointF) -> QPointF:
        return self._middle + (point - QPointF(self.width(), self.height()) / 2) / self.cell

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = about or self.centre_of(self._cursor if self.chosen else None)
        before = self._place(about)
        self.zoom = min(max(self.zoom * factor, 1), max(2, _LARGEST_CELL / self._whole_cell))
        self._middle += before - self._place(about)
        self.pointed.emit(None)
        self._look()

    def centre_of(self, node: int | None) -> QPointF:
        """On the screen: a node's, or else the view's."""
        place = self._middle if node is None else QPointF(*self._grid.places[node] + 0.5)
        return (place - self._middle) * self.cell + QPointF(self.width(), self.height()) / 2

    @property
    def ink(self) -> Ink | None:
        if self._ink is None and self.atlas and self.layer:
            corner = self._place(QPointF()) * -self.cell
            visible = Box(0, 0, self.width(), self.height())
            sheet = Sheet(self.atlas, corner.x(), corner.y(), self.cell, visible)
            is_close = self.zoom > 1.15 and self.cell >= _CLOSE_CELL
            self._ink = Ink(sheet, self.layer, is_close, self.font())
        return self._ink

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if ink := self.ink:
            painter.save()
            painter.resetTransform()
            ink.paint(painter, self.chosen)
            painter.restore()

    def choose(self, node_ids: list[int]) -> None:
        if node_ids:
            self._anchor = self._cursor = node_ids[len(node_ids) // 2] - 1
            self._reveal()
        self._take(node_ids)

    def choose_region(self, region: int) -> None:
        if self.atlas:
            self.choose([node.id for node in self.atlas.nodes if node.region == region])

    def _take(self, node_ids: list[int]) -> None:
        if node_ids != self.chosen:
            self.chosen = node_ids
            self.viewport().update()
            self.chose.emit()

    def _extend(self, node: int, keep_anchor: bool) -> None:
        self._cursor, self._anchor = node, self._anchor if keep_anchor else node
        places, corners = self._grid.places, self._grid.places[[self._anchor, node]]
        inside = (places >= corners.min(axis=0)) & (places <= corners.max(axis=0))
        self._take((np.flatnonzero(inside.all(axis=1)) + 1).tolist())

    def _reveal(self) -> None:
        half = self.cell / 2
        if (
            not QRectF(self.rect())
            .adjusted(half, half, -half, -half)
            .contains(self.centre_of(self._cursor))
        ):
            self._middle = QPointF(*self._grid.places[self._cursor] + 0.5)
            self._look()

    def _node_at(self, point: QPointF) -> int | None:
        place = self._place(point)
        return self._grid.at(place.x(), place.y()) if self.atlas else None

    def _nearest(self, point: QPointF) -> int:
        place = self._place(point)
        return int(np.abs(self._grid.places + 0.5 - [place.x(), place.y()]).sum(axis=1).argmin())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setSceneRect(QRectF(self.rect()))
        if event and self.layer:
            self._look()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.002 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragging = event.position() if self.atlas else None, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, start = event.position(), self._pressed
        if start is None or not event.buttons():
            self.pointed.emit(self._node_at(point))
        elif self._dragging or (point - start).manhattanLength() > _DRAG:
            self.pointed.emit(None)
            is_left = event.buttons() == Qt.MouseButton.LeftButton
            # With the whole map in view there is nowhere to pan, so a drag selects.
            if is_left and (self.zoom == 1 or _has_shift(event)):
                self._anchor = self._nearest(start)
                self._extend(self._nearest(point), keep_anchor=True)
            else:
                self._middle -= (point - start) / self.cell
                self._pressed = point
                self._look()
            self._dragging = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed, point = self._pressed, None, event.position()
        if pressed is None or self._dragging or not (self.atlas and self.ink):
            return
        name = next((n for n in self.ink.names if QRectF(*n.box).contains(point)), None)
        if (node := self._node_at(point)) is None:
            self._take([])
        elif name:
            self.choose_region(self.atlas.nodes[name.node].region)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._take(sorted({*self.chosen} ^ {node + 1}))
        else:
            self._extend(node, _has_shift(event) and bool(self.chosen))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(max(1.6, 1.4 * _CLOSE_CELL / self.cell), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.atlas and key in _ARROWS:
            node = self._grid.at(*(self._grid.places[self._cursor] + _ARROWS[Qt.Key(key)]))
            if not self.chosen:
                self._extend(self._nearest(self.centre_of(None)), keep_anchor=False)
            elif node is not None:
                self._extend(node, _has_shift(event))
            self._reveal()
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.paged.emit(1 if key == Qt.Key.Key_PageDown else -1)
        elif key == Qt.Key.Key_Escape:
            self._take([])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and (layer := getattr(self, "layer", None)):
            self.show_layer(self.atlas, layer)


def _has_shift(event: QMouseEvent | QKeyEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
