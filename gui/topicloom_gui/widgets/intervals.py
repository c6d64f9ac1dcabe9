"""Shares with their intervals, a row each, on a scale from none to all."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from topicloom.records import Interval
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Chart


class IntervalChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.rows: list[tuple[str, Interval | None]] = []
        self._chance = 0.0

    def show_rows(self, rows: list[tuple[str, Interval | None]], chance: float) -> None:
        self.rows, self._chance = rows, chance
        self.setAccessibleDescription(
            "; ".join(f"{name}: {found}" for name, found in rows if found)
        )
        self.setFixedHeight((2 * len(rows) + 1) * self.fontMetrics().height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, metrics = theme.tokens(), self.fontMetrics()
        line, right = metrics.height(), metrics.horizontalAdvance("100% (100% to 100%)") + 20
        widest = max((metrics.horizontalAdvance(name) for name, _ in self.rows), default=0)
        left = min(widest + 20, self.width() * 0.4)
        span, bottom = self.width() - left - right, 2 * line * len(self.rows)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (name, found) in enumerate(self.rows):
                box = QRectF(0, 2 * line * at, self.width(), 2 * line)
                y = box.center().y()
                draw_text(painter, QRectF(0, box.y(), left - 14, box.height()), name, tokens.text)
                said = str(found or "No answers yet")
                draw_text(painter, box, said, tokens.text, Qt.AlignmentFlag.AlignRight)
                painter.setPen(QColor(tokens.line))
                painter.drawLine(QLineF(left, y, left + span, y))
                if found:
                    painter.setPen(QPen(QColor(tokens.accent), 3))
                    painter.setBrush(QColor(tokens.accent))
                    painter.drawLine(
                        QLineF(left + span * found.low, y, left + span * found.high, y)
                    )
                    painter.drawEllipse(QPointF(left + span * found.value, y), 4, 4)
            x = left + span * self._chance
            painter.setPen(QPen(QColor(tokens.muted), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, 0, x, bottom))
            caption = QRectF(x - 60, bottom, 120, line)
            draw_text(painter, caption, "guessing", tokens.muted, Qt.AlignmentFlag.AlignHCenter)
