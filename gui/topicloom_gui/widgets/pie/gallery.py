"""Small captioned pies, in rows that wrap."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from topicloom.arrays import Floats
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Chart
from topicloom_gui.widgets.pie.painting import draw_pie

_GAP = 16


class Gallery(Chart):
    def __init__(self, name: str, diameter: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.pies: list[tuple[str, Floats, bool]] = []  # The last is whether it counts.
        self._diameter, self._colours = diameter, list[QColor]()

    def show_pies(self, pies: list[tuple[str, Floats, bool]], colours: Sequence[QColor]) -> None:
        self.pies, self._colours = pies, list(colours)
        self.updateGeometry()
        self.update()

    def _grid(self, width: int) -> tuple[int, int, int]:
        step = self._diameter + _GAP
        return max(1, width // step), step, step + self.fontMetrics().height()

    def heightForWidth(self, width: int) -> int:
        across, _, height = self._grid(width)
        return -(-len(self.pies) // across) * height

    def paintEvent(self, event: QPaintEvent) -> None:
        across, width, height = self._grid(self.width())
        with QPainter(self) as painter:
            for at, (name, shares, counts) in enumerate(self.pies):
                cell = QRectF(at % across * width, at // across * height, width, height)
                if cell.intersects(QRectF(event.rect())):
                    painter.setOpacity(1 if counts else 0.35)
                    box = QRectF(cell.x() + _GAP / 2, cell.y(), self._diameter, self._diameter)
                    draw_pie(painter, box, shares, self._colours)
                    painter.setOpacity(1 if counts else 0.6)
                    caption = cell.adjusted(1, self._diameter + 4, -1, 4 - _GAP)
                    draw_text(
                        painter, caption, name, theme.tokens().text, Qt.AlignmentFlag.AlignHCenter
                    )
