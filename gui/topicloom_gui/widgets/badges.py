"""A topic's mark: its colour with its number, the same everywhere."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from topicloom.text.scripts import isolated
from topicloom_gui import theme


def draw_badge(painter: QPainter, box: QRectF, topic_id: int) -> None:
    draw_mark(painter, box, theme.topic_colour(topic_id), str(topic_id) if topic_id > 0 else "")


def draw_mark(painter: QPainter, box: QRectF, colour: QColor, mark: str) -> None:
    font = painter.font()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, box.height() / 4, box.height() / 4)
    font.setPixelSize(round(box.height() * (0.58 if len(mark) < 3 else 0.46)))
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(theme.ink_on(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark)
    painter.restore()


class Mark(QWidget):
    def __init__(self, mark: str, colour: QColor) -> None:
        super().__init__()
        self._mark, self._colour = mark, colour
        self.setFixedSize(22, 22)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_mark(painter, QRectF(self.rect()), self._colour, self._mark)


@cache
def badge(topic_id: int) -> QIcon:
    image = QPixmap(72, 72)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        draw_badge(painter, QRectF(image.rect()), topic_id)
    icon = QIcon(image)
    icon.addPixmap(image, QIcon.Mode.Selected)
    return icon


def draw_bar(painter: QPainter, box: QRectF, share: float, colour: QColor) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for width, fill in ((box.width(), QColor(theme.tokens().line)), (box.width() * share, colour)):
        painter.setBrush(fill)
        painter.drawRoundedRect(QRectF(box.x(), box.y(), width, box.height()), 2, 2)
    painter.restore()


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    """One line, shortened to fit."""
    shown = painter.fontMetrics().elidedText(
        isolated(text), Qt.TextElideMode.ElideRight, int(box.width())
    )
    painter.setPen(QColor(colour))
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, shown)
