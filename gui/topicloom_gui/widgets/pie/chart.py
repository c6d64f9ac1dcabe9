"""The pie that the mouse works on."""

import math
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from topicloom_gui import theme
from topicloom_gui.widgets.pie.painting import draw_pie, point_at
from topicloom_gui.widgets.pie.shares import Shares

_RIM, _GRIP = 14, 12


class PieChart(QWidget):
    dragged = Signal(object)  # The new shares.
    picked = Signal(int)
    scrolled = Signal(int, int)  # The slice, and the wheel's angle.

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setMinimumSize(170, 170)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._shares, self._colours, self._selected = Shares(()), list[QColor](), 0
        self._faint = False
        self._grabbed: tuple[int, int, Shares] | None = None
        self._last = self._travel = 0.0
        self._under_wheel: int | None = None

    def show_shares(
        self, shares: Shares, colours: list[QColor], selected: int, faint: bool
    ) -> None:
        self._shares, self._colours, self._selected, self._faint = shares, colours, selected, faint
        self.update()

    @property
    def box(self) -> QRectF:
        side = min(self.width(), self.height(), 460) - 2 * _RIM
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def _boundaries(self) -> list[tuple[float, int, int]]:
        """Each that can move: its turn, and the slices before and after it."""
        values, locked = self._shares.values, self._shares.locked
        free = [at for at in range(len(values)) if at not in locked]
        # A slice at zero takes part while it is selected, or when only one other is left.
        live = [at for at in free if values[at] or at == self._selected]
        live = sorted({*live, *[at for at in free if at not in live][: max(0, 2 - len(live))]})
        ends = list(accumulate(values))
        pairs = zip(live, live[1:] + live[:1], strict=True)
        return [(ends[a] / 100, a, b) for a, b in pairs if a != b]

    def paintEvent(self, event: QPaintEvent) -> None:
        values, box, tokens = self._shares.values, self.box, theme.tokens()
        if not values:
            return
        with QPainter(self) as painter:
            painter.setOpacity(0.85 if self._faint else 1)
            draw_pie(painter, box, [value / 100 for value in values], self._colours)
            painter.setOpacity(1)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(tokens.text), 3, c=Qt.PenCapStyle.FlatCap))
            start, span = sum(values[: self._selected]), values[self._selected]
            painter.drawArc(
                box.adjusted(-6, -6, 6, 6), round(57.6 * (25 - start)), -round(57.6 * span)
            )
            painter.setPen(QPen(QColor(tokens.text), 1.5))
            painter.setBrush(QColor(tokens.card))
            for turn, *_ in self._boundaries():
                painter.drawEllipse(point_at(box, turn), 7, 7)

    def _turn(self, point: QPointF) -> float:
        offset = point - self.box.center()
        return math.atan2(offset.x(), -offset.y()) / (2 * math.pi) % 1

    def _slice_at(self, point: QPointF) -> int | None:
        if QLineF(self.box.center(), point).length() > self.box.width() / 2 + _RIM:
            return None
        ends = enumerate(accumulate(self._shares.values))
        return next((at for at, end in ends if self._turn(point) * 100 < end), None)

    def _boundary_at(self, point: QPointF) -> tuple[int, int] | None:
        radius = QLineF(self.box.center(), point).length()
        reach = min(max(radius / (self.box.width() / 2), 0.3), 1)
        near = [
            (round(QLineF(point_at(self.box, turn, reach), point).length()), -turn, a, b)
            for turn, a, b in self._boundaries()
        ]
        return min(near)[2:] if near and min(near)[0] <= _GRIP else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if boundary := self._boundary_at(event.position()):
            self._grabbed = *boundary, self._shares
            self._last, self._travel = self._turn(event.position()), 0.0
        elif (slice := self._slice_at(event.position())) is not None:
            self.picked.emit(slice)
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._under_wheel = None
        if self._grabbed is None:
            is_near = self._boundary_at(event.position())
            self.setCursor(Qt.CursorShape.OpenHandCursor if is_near else Qt.CursorShape.ArrowCursor)
            return
        before, after, shares = self._grabbed
        turn = self._turn(event.position())
        self._travel += (turn - self._last + 0.5) % 1 - 0.5
        self._last, amount = turn, round(100 * self._travel)
        # Where two boundaries lie together, the one that can move this way is meant.
        if not shares.values[after if amount > 0 else before]:
            others = [
                at for at, size in enumerate(shares.values) if size and at not in shares.locked
            ]
            order = sorted(others, key=lambda at: (at - before - 1) % len(shares.values))
            if order and amount > 0:
                before, after = after if order[0] == before else before, order[0]
            elif order:
                before, after = order[-1], before if order[-1] == after else after
        self.dragged.emit(shares.with_transfer(after, before, amount))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A shrinking slice slips out from under the pointer, and must stay the one that is meant.
        if self._under_wheel is None:
            self._under_wheel = self._slice_at(event.position())
        if self._under_wheel is not None:
            self.scrolled.emit(self._under_wheel, event.angleDelta().y())
