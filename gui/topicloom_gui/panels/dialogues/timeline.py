"""The timeline on screen: a page of the drawing, and a playhead that can be dragged."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolTip

from topicloom.dialogue import timeline
from topicloom.dialogue.timeline import LEFT, RIGHT
from topicloom.dialogue.tracking import Turn
from topicloom_gui import theme
from topicloom_gui.widgets.basic import Chart, tooltip

_NARROWEST_TURN = 9


class Timeline(Chart):
    scrubbed = Signal(int, bool)  # A position, and whether the range reaches out to it.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setMinimumSize(LEFT + 100, 40)
        self._turns: Sequence[Turn] = ()
        self._classes: Sequence[str] = ()
        self.part, self._chosen, self._position = range(1), range(1), 0
        self._drawn: tuple[object, QPixmap] | None = None

    def show_turns(self, turns: Sequence[Turn], classes: Sequence[str]) -> None:
        self._turns, self._classes, self._drawn = turns, classes, None
        self.update()

    def show_place(self, position: int, chosen: range) -> None:
        self._position, self._chosen = position, chosen
        self.update()

    def _turn_page(self) -> None:
        size = min(len(self._turns), (self.width() - LEFT - RIGHT) // _NARROWEST_TURN)
        start = self.part.start
        if not start <= self._position < start + size:
            start = self._position - (size // 5 if self._position > start else size * 4 // 5)
        start = min(max(start, 0), len(self._turns) - size)
        self.part = range(start, start + size)

    def _picture(self) -> QPixmap:
        tokens, ratio = theme.tokens(), self.devicePixelRatioF()
        key = self.part, self.width(), tokens, ratio
        if not self._drawn or self._drawn[0] != key:
            shades = timeline.Shades(tokens.card, tokens.text, tokens.muted, tokens.selected)
            svg, height = timeline.draw_page(
                self._turns, self._classes, self.part, self.width(), shades
            )
            picture = QPixmap(round(self.width() * ratio), round(height * ratio))
            picture.fill(QColor(tokens.card))
            with QPainter(picture) as painter:
                QSvgRenderer(svg.encode()).render(painter)
            picture.setDevicePixelRatio(ratio)
            self._drawn = key, picture
            self.setFixedHeight(height)
        return self._drawn[1]

    @property
    def _step(self) -> float:
        return (self.width() - LEFT - RIGHT) / len(self.part)

    def x_of(self, position: float) -> float:
        return LEFT + min(max(position - self.part.start, 0), len(self.part)) * self._step

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._turns:
            return
        self._turn_page()
        tokens, picture = theme.tokens(), self._picture()
        left, right = self.x_of(self._chosen.start), self.x_of(self._chosen.stop)
        veil = QColor(tokens.card)
        veil.setAlpha(70)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)
            painter.fillRect(QRectF(right, 0, self.width(), self.height()), veil)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(tokens.text))
            painter.drawRoundedRect(QRectF(left, 1.5, right - left, self.height() - 3), 3, 3)

    def _under(self, x: float) -> int:
        at = self.part.start + int((x - LEFT) // self._step)
        return min(max(at, self.part.start), self.part.stop - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        reaches = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.scrubbed.emit(self._under(event.position().x()), reaches)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._turns:
            turn = self._turns[min(self._under(event.x()), len(self._turns) - 1)]
            facts = (
                f"{turn.turn}  {turn.speaker}",
                turn.best_class,
                turn.best_article,
                turn.text[:200],
            )
            QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, facts))), self)
            return True
        return super().event(event)
