"""All topics on one map: similar ones lie close, and area shows size."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip

from topicloom.arrays import Floats
from topicloom.topics.layout import arrange
from topicloom.topics.run import Run, Topic
from topicloom.wording import counted
from topicloom_gui import theme
from topicloom_gui.jobs import Latest, Runner
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Chart, tooltip

_ASPECT = 1.6


class Overview(Chart):
    clicked = Signal(int)
    opened = Signal(int)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.setAccessibleName("Map of topics")
        self.setMouseTracking(True)
        self._query = Latest(runner, self._show)
        self._run: Run | None = None
        self._placed: tuple[list[Topic], Floats, Floats] | None = None
        self._current = 0

    def show_topic(self, topic: Topic, run: Run | None) -> None:
        self._current = topic.id
        if run is None:
            self._placed = None
        elif run is not self._run:
            sizes = np.array([each.size for each in run.topics], float)
            self._query.ask(lambda _: (run.topics, *arrange(run.similarity, sizes, _ASPECT)))
        self._run = run
        self.update()

    def _show(self, placed: tuple[list[Topic], Floats, Floats]) -> None:
        self._placed = placed
        self.update()

    def circles(self) -> list[tuple[Topic, QRectF]]:
        if self._placed is None:
            return []
        topics, points, radii = self._placed
        low, high = (points - radii[:, None]).min(axis=0), (points + radii[:, None]).max(axis=0)
        room = np.array([self.width() - 90, self.height() - 44])
        stretch = room / (high - low)
        centres, radii = (points - low) * stretch + [45, 14], radii * stretch.min()
        return [
            (topic, QRectF(x - radius, y - radius, 2 * radius, 2 * radius))
            for topic, (x, y), radius in zip(topics, centres.tolist(), radii.tolist(), strict=True)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        circles, ink = self.circles(), QColor(theme.tokens().text)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.font()
            font.setBold(True)
            for topic, box in circles:
                colour = theme.topic_colour(topic.id)
                painter.setBrush(colour)
                painter.setPen(QPen(ink, 3) if topic.id == self._current else Qt.PenStyle.NoPen)
                painter.drawEllipse(box)
                font.setPixelSize(int(min(15, max(7, box.height() * 0.5))))
                painter.setFont(font)
                painter.setPen(theme.ink_on(colour))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(topic.id))
            painter.setFont(self.font())
            self._draw_names(painter, circles)

    def _draw_names(self, painter: QPainter, circles: list[tuple[Topic, QRectF]]) -> None:
        """The chosen topic first, then by size. A name with no room is left to the tooltip."""
        metrics, tokens = self.fontMetrics(), theme.tokens()
        taken = [box.adjusted(1, 1, -1, -1) for _, box in circles]
        for topic, box in sorted(circles, key=lambda c: (c[0].id != self._current, -c[0].size))[
            :60
        ]:
            width, height = min(metrics.horizontalAdvance(topic.name) + 6, 170), metrics.height()
            x = min(max(box.center().x() - width / 2, 0), self.width() - width)
            y = box.center().y() - height / 2
            corners = (
                (x, box.bottom() + 1),
                (x, box.top() - height - 1),
                (box.right() + 2, y),
                (box.left() - width - 2, y),
            )
            places = [QRectF(*corner, width, height) for corner in corners]
            free = [
                place
                for place in places
                if QRectF(self.rect()).contains(place) and not any(map(place.intersects, taken))
            ]
            if free:
                taken.append(free[0])
                draw_text(painter, free[0], topic.name, tokens.text, Qt.AlignmentFlag.AlignHCenter)

    def _under(self, point: QPointF) -> Topic | None:
        return next((topic for topic, box in self.circles() if box.contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        topic = self._under(event.position())
        text = tooltip(f"{topic.name}\n{counted(topic.size, 'text')}") if topic else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if topic := self._under(event.position()):
            self.clicked.emit(topic.id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if topic := self._under(event.position()):
            self.opened.emit(topic.id)
