"""A confusion matrix as shaded cells."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from topicloom.arrays import Floats
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Chart

MOST_SHOWN = 10
_CENTRE = Qt.AlignmentFlag.AlignHCenter


class Matrix(Chart):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")
        self.names: list[str] = []
        self.cells: Floats = np.zeros((0, 0))

    def show_matrix(self, names: list[str], cells: Floats) -> None:
        """Of many categories, those that are confused most."""
        use = cells.sum(axis=0) + 2 * cells.sum(axis=1) - 2 * cells.diagonal()
        kept = np.sort(np.argsort(-use, kind="stable")[:MOST_SHOWN])
        kept = kept[use[kept] > 0]
        self.names, self.cells = [names[at] for at in kept], cells[np.ix_(kept, kept)]
        self.setFixedHeight((len(kept) + 1) * (self.fontMetrics().height() + 8) * bool(len(kept)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.names:
            return
        tokens, metrics = theme.tokens(), self.fontMetrics()
        widest, height = max(map(metrics.horizontalAdvance, self.names)), metrics.height() + 8
        left = min(widest + 30, self.width() * 0.36)
        width = min((self.width() - left) / len(self.names), 96)
        is_roomy = widest + 6 < width
        with QPainter(self) as painter:
            for at, (name, cells) in enumerate(zip(self.names, self.cells.tolist(), strict=True)):
                y, title = (at + 1) * height, name if is_roomy else f"{at + 1}  {name}"
                top = QRectF(left + at * width, 0, width, height)
                draw_text(painter, top, name if is_roomy else str(at + 1), tokens.muted, _CENTRE)
                draw_text(painter, QRectF(0, y, left - 8, height), title, tokens.text)
                for column, share in enumerate(cells):
                    box = QRectF(left + column * width + 1, y + 1, width - 2, height - 2)
                    fill = QColor(tokens.accent)
                    fill.setAlphaF(0.06 + 0.94 * min(share, 1))
                    painter.fillRect(box, fill)
                    if share >= 0.005:
                        ink = tokens.on_accent if share > 0.6 else tokens.text
                        draw_text(
                            painter, box, f"{100 * share:.0f}" + "%" * (width > 44), ink, _CENTRE
                        )
