"""What is drawn over the map's colours: borders, the path, the selection and the words."""

from functools import cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from topicloom.arrays import Ints
from topicloom.colours import ink_on
from topicloom.drawing import Font
from topicloom.maps.layers import Layer
from topicloom.maps.lettering import Label, Sheet
from topicloom_gui import theme

_CENTRED = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextDontClip.value


def _sized(base: QFont, scale: float, bold: bool) -> tuple[QFont, Font]:
    font = QFont(base)
    font.setPointSizeF(base.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    metrics = QFontMetricsF(font)
    return font, Font(cache(metrics.horizontalAdvance), metrics.lineSpacing())


class Ink:
    """Laid out once for a view, and painted as often as needed."""

    def __init__(self, sheet: Sheet, layer: Layer, is_close: bool, font: QFont) -> None:
        self.sheet, self._layer, self._tokens = sheet, layer, theme.tokens()
        fills = layer.fills(self._tokens.card).tolist()
        self._bold, bold = _sized(font, 0.9, bold=True)
        self._plain, plain = _sized(font, 1 if is_close and sheet.cell > 100 else 0.85, bold=False)
        self.names = [] if is_close else sheet.region_names(layer, bold)
        self.words = (
            sheet.keywords(layer, plain) if is_close else sheet.marks(layer, plain, self.names)
        )
        self._by_colour: dict[str, list[Label]] = {}
        for label in self.words:
            self._by_colour.setdefault(ink_on(*fills[label.node]), []).append(label)
        self._dotted = not is_close and not sheet.marks_fit(layer, plain)

    def paint(self, painter: QPainter, chosen: list[int]) -> None:
        grid, tokens = self.sheet.atlas.grid, self._tokens
        self._lines(painter, grid.rulings, QPen(QColor(127, 127, 127, 36)))
        self._lines(painter, grid.outline(np.arange(grid.nodes)), QPen(QColor(tokens.line)))
        borders = grid.borders(self.sheet.atlas.node_regions)
        self._lines(painter, borders, QPen(QColor(tokens.text), 2))
        if chosen:
            outline = grid.outline(np.array(chosen) - 1)
            self._lines(painter, outline, QPen(QColor(tokens.card), 7))
            self._lines(painter, outline, QPen(QColor(tokens.accent), 3))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._dots(painter)
        self._path(painter)
        painter.setFont(self._plain)
        for colour, labels in self._by_colour.items():
            self._write(painter, labels, colour)
        painter.setFont(self._bold)
        ground = QColor(tokens.card)
        ground.setAlphaF(0.92)
        for label in self.names:
            painter.setPen(QColor(tokens.line))
            painter.setBrush(ground)
            painter.drawRoundedRect(QRectF(*label.box), 5, 5)
            self._write(painter, [label], tokens.text)

    def _lines(self, painter: QPainter, sides: Ints, pen: QPen) -> None:
        sheet = self.sheet
        painter.setPen(pen)
        ends = sides * sheet.cell + [sheet.left, sheet.top] * 2
        painter.drawLines([QLineF(*line) for line in ends.tolist()])

    def _write(self, painter: QPainter, labels: list[Label], colour: str) -> None:
        painter.setPen(QColor(colour))
        for label in labels:
            painter.drawText(QRectF(*label.box), _CENTRED, "\n".join(label.lines))

    def _dots(self, painter: QPainter) -> None:
        if self._layer.dots is None or not self._dotted:
            return
        radii = (0.33 * self.sheet.cell * np.sqrt(self._layer.dots)).tolist()
        painter.setPen(Qt.PenStyle.NoPen)
        colour = QColor(self._tokens.accent)
        colour.setAlphaF(0.6)
        painter.setBrush(colour)
        for node, x, y in self.sheet.shown():
            painter.drawEllipse(QPointF(x, y), radii[node], radii[node])

    def _path(self, painter: QPainter) -> None:
        if len(self._layer.path) < 2:
            return
        points = [QPointF(*point) for point in self.sheet.path(self._layer).tolist()]
        accent, halo = QColor(self._tokens.accent), QColor(self._tokens.card)
        halo.setAlphaF(0.55)
        painter.setPen(QPen(halo, 3.5))
        painter.drawLines([QLineF(*ends) for ends in pairwise(points)])
        painter.setPen(QPen(accent, 1.3))
        painter.setBrush(accent)
        for start, end in pairwise(points):
            back = QLineF(end, start)
            painter.drawLine(back)
            barbs = [end + QLineF.fromPolar(7, back.angle() + turn).p2() for turn in (-20, 20)]
            painter.drawPolygon([end, *barbs])
        painter.setPen(QPen(accent, 3))
        painter.setBrush(QColor(self._tokens.card))
        painter.drawEllipse(points[0], 6, 6)
