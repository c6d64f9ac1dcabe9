"""Labelled bars from zero, upright for a sequence and lying down for groups."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip

from topicloom.wording import one_line, percent
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Chart, tooltip

_RIGHT, _CENTRE = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter


@dataclass(frozen=True)
class Bar:
    label: str
    share: float
    detail: str


class BarChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.bars: list[Bar] = []
        self._boxes: list[QRectF] = []
        self._colour: QColor | None = None
        self._upright, self._mean = True, 0.0

    def show_bars(
        self, bars: list[Bar], colour: QColor | None = None, upright: bool = True, mean: float = 0
    ) -> None:
        self.bars, self._colour, self._upright, self._mean = bars, colour, upright, mean
        self._boxes = []
        self.setAccessibleDescription("; ".join(bar.detail for bar in bars[:50]))
        self.setMinimumHeight(0 if upright else len(bars) * self.fontMetrics().height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.bars:
            with QPainter(self) as painter:
                colour = self._colour or QColor(theme.tokens().accent)
                largest = max(0.01, self._mean, *(bar.share for bar in self.bars))
                (self._stand if self._upright else self._lay)(painter, colour, largest)

    def _stand(self, painter: QPainter, colour: QColor, largest: float) -> None:
        tokens, metrics = theme.tokens(), self.fontMetrics()
        line, left = metrics.height(), metrics.horizontalAdvance("100%") + 8
        plot = QRectF(self.rect()).adjusted(left, line / 2, -1, -line - 6)
        most_ticks = max(1, min(5, plot.height() // (2 * line)))
        tick = next(
            t for t in (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1) if largest <= t * most_ticks
        )
        ticks = math.ceil(largest / tick - 1e-9)
        scale, width = plot.height() / (ticks * tick), plot.width() / len(self.bars)
        for level in range(ticks + 1):
            y = plot.bottom() - level * tick * scale
            box = QRectF(0, y - line / 2, left - 6, line)
            draw_text(painter, box, percent(level * tick), tokens.muted, _RIGHT)
            painter.setPen(QColor(tokens.line))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        self._boxes = [
            QRectF(plot.left() + index * width, plot.top(), width, plot.height())
            for index in range(len(self.bars))
        ]
        thickness = min(max(1, width * 0.78), 64)
        for bar, box in zip(self.bars, self._boxes, strict=True):
            x, height = box.center().x() - thickness / 2, bar.share * scale
            painter.fillRect(QRectF(x, box.bottom() - height, thickness, height), colour)
        self._label_axis(painter, plot)
        y = plot.bottom() - self._mean * scale
        self._mark_mean(painter, QLineF(plot.left(), y, plot.right(), y))

    def _label_axis(self, painter: QPainter, plot: QRectF) -> None:
        """The first and last bars always have their labels, and whole."""
        metrics, last = self.fontMetrics(), len(self.bars) - 1
        room = max(metrics.horizontalAdvance(bar.label) for bar in self.bars) + 4
        every = math.ceil((room * 1.3 + 8) / self._boxes[0].width())
        for index in {*range(0, last - every + 1, every), 0, last}:
            x = min(max(self._boxes[index].center().x() - room / 2, 0), self.width() - room)
            box = QRectF(x, plot.bottom() + 4, room, metrics.height())
            draw_text(painter, box, self.bars[index].label, theme.tokens().muted, _CENTRE)

    def _lay(self, painter: QPainter, colour: QColor, largest: float) -> None:
        tokens, metrics = theme.tokens(), self.fontMetrics()
        names = [one_line(bar.label, 80) for bar in self.bars]
        left = min(max(map(metrics.horizontalAdvance, names)) + 14, self.width() * 0.35)
        height = min(self.height() / len(names), metrics.height() * 2.4)
        scale = (self.width() - left - 52) / largest
        self._boxes = [QRectF(0, n * height, self.width(), height) for n in range(len(names))]
        for bar, box in zip(self.bars, self._boxes, strict=True):
            painter.fillRect(
                QRectF(left, box.y() + height * 0.15, bar.share * scale, height * 0.7), colour
            )
        x = left + self._mean * scale
        self._mark_mean(painter, QLineF(x, 0, x, height * len(names)))
        for bar, name, box in zip(self.bars, names, self._boxes, strict=True):
            draw_text(painter, QRectF(0, box.y(), left - 10, height), name, tokens.text, _RIGHT)
            draw_text(painter, box, percent(bar.share), tokens.muted, _RIGHT)

    def _mark_mean(self, painter: QPainter, line: QLineF) -> None:
        if self._mean:
            painter.setPen(QPen(QColor(theme.tokens().text), 1, Qt.PenStyle.DashLine))
            painter.drawLine(line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = [
            bar
            for bar, box in zip(self.bars, self._boxes, strict=False)
            if box.contains(event.position())
        ]
        QToolTip.showText(
            event.globalPosition().toPoint(), tooltip(under[0].detail) if under else "", self
        )
