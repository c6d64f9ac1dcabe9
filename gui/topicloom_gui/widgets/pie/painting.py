"""Drawing a pie. Each slice has a letter, so colour is never alone."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from topicloom.records import SLICE_KEYS, Category
from topicloom_gui import theme


def mark_of(place: int) -> str:
    return SLICE_KEYS[place] if place < len(SLICE_KEYS) else str(place + 1)


def colours_of(choices: Sequence[Category]) -> list[QColor]:
    return [theme.topic_colour(n if c.topic is None else c.topic) for n, c in enumerate(choices, 1)]


def point_at(box: QRectF, turn: float, reach: float = 1) -> QPointF:
    """`turn` runs from 0 to 1, clockwise from the top."""
    angle, radius = 2 * math.pi * turn, reach * box.width() / 2
    return box.center() + QPointF(radius * math.sin(angle), -radius * math.cos(angle))


def draw_pie(
    painter: QPainter, box: QRectF, shares: Iterable[float], colours: Sequence[QColor]
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    font, start, is_large = painter.font(), 0.0, box.width() > 200
    font.setBold(True)
    painter.setFont(font)
    for place, (share, colour) in enumerate(zip(map(float, shares), colours, strict=True)):
        painter.setPen(QPen(QColor(theme.tokens().card), 2 if is_large else 1))
        painter.setBrush(colour)
        if share > 0.999:
            painter.drawEllipse(box)
        elif share > 0.002:
            painter.drawPie(box, round(5760 * (0.25 - start)), -round(5760 * share))
        room = 2 * share * box.width() / painter.fontMetrics().height()
        if room > 0.9:
            text = mark_of(place) + f"\n{share:.0%}" * (is_large and room > 2.4)
            centre = point_at(box, start + share / 2, 0.66 if share < 0.999 else 0)
            painter.setPen(theme.ink_on(colour))
            place_box = QRectF(centre.x() - 40, centre.y() - 30, 80, 60)
            painter.drawText(place_box, Qt.AlignmentFlag.AlignCenter, text)
        start += share
    painter.restore()
