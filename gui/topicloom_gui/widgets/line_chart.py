"""Lines with their intervals. Each is named at its end, so colour is never alone."""

import math
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from topicloom.trials.results import MEASURES, Curves
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Chart

_RIGHT, _CENTRE = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter


def _ticks(low: float, high: float, most: float, least_step: float) -> list[float]:
    steps = (digit * 10.0**power for power in range(-2, 9) for digit in (1, 2, 5))
    step = next(each for each in steps if each >= least_step and (high - low) / each <= most)
    return [n * step for n in range(math.floor(low / step), math.floor(high / step - 1e-9) + 2)]


class LineChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(200)
        self.curves: Curves | None = None

    def show_curves(self, curves: Curves | None) -> None:
        self.curves = curves
        self.setAccessibleDescription(curves.advice if curves else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        curves, metrics, tokens = self.curves, self.fontMetrics(), theme.tokens()
        if not (curves and curves.lines):
            return
        points = [
            (x, edge)
            for line in curves.lines.values()
            for x, y in line.items()
            for edge in (max(y.low, 0), min(y.high, 1) if curves.measure == "accuracy" else y.high)
        ]
        xs, ys = zip(*points, strict=True)
        line, room = metrics.height(), max(map(metrics.horizontalAdvance, curves.lines)) + 30
        plot = QRectF(self.rect()).adjusted(56, 2 * line, -room, -2.4 * line)
        across = _ticks(min(xs), max(max(xs), min(xs) + 1), 9, 1)
        up = _ticks(min(ys), max(ys) + 1e-6, 6, 0.01 if curves.measure == "accuracy" else 1)

        def place(x: float, y: float) -> QPointF:
            share = (min(max(y, up[0]), up[-1]) - up[0]) / (up[-1] - up[0])
            along = (x - across[0]) / (across[-1] - across[0])
            return QPointF(
                plot.left() + along * plot.width(), plot.bottom() - share * plot.height()
            )

        with QPainter(self) as painter:
            measure = MEASURES[curves.measure]
            draw_text(painter, QRectF(0, 0, self.width(), line), measure.title, tokens.muted)
            foot = QRectF(plot.left(), self.height() - line, plot.width(), line)
            draw_text(painter, foot, curves.across.title(), tokens.muted, _CENTRE)
            for y in up:
                at = place(across[0], y).y()
                draw_text(
                    painter,
                    QRectF(0, at - line / 2, 48, line),
                    format(y, measure.style),
                    tokens.muted,
                    _RIGHT,
                )
                painter.setPen(QColor(tokens.line))
                painter.drawLine(QLineF(plot.left(), at, plot.right(), at))
            for x in across:
                box = QRectF(place(x, 0).x() - 30, plot.bottom() + 4, 60, line)
                draw_text(painter, box, f"{x:,.0f}", tokens.muted, _CENTRE)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_lines(painter, curves, place, plot)

    def _draw_lines(
        self,
        painter: QPainter,
        curves: Curves,
        place: Callable[[float, float], QPointF],
        plot: QRectF,
    ) -> None:
        line, ends = self.fontMetrics().height(), []
        for number, (name, points) in enumerate(curves.lines.items(), 1):
            colour, band = theme.topic_colour(number), theme.topic_colour(number)
            band.setAlphaF(0.14)
            middle = [place(x, y.value) for x, y in points.items()]
            edges = [place(x, y.low) for x, y in points.items()]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(band)
            painter.drawPolygon(
                QPolygonF(edges + [place(x, y.high) for x, y in reversed(points.items())])
            )
            painter.setPen(QPen(colour, 2))
            painter.setBrush(colour)
            painter.drawPolyline(middle)
            for point in middle if len(middle) < 15 else ():
                painter.drawEllipse(point, 2.5, 2.5)
            ends.append((middle[-1].y(), name, middle[-1], colour))
        free = 0.0
        for at, (y, name, end, colour) in enumerate(sorted(ends, key=lambda each: each[0])):
            y = min(max(y, free), plot.bottom() - (len(ends) - at - 1) * line)
            free = y + line
            painter.setPen(QPen(colour, 1, Qt.PenStyle.DotLine))
            painter.drawLine(end, QPointF(plot.right() + 20, y))
            draw_text(
                painter,
                QRectF(plot.right() + 24, y - line / 2, 400, line),
                name,
                theme.tokens().text,
            )
