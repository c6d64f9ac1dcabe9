"""What the map's colours and marks mean."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from topicloom.maps.layers import Key, Layer, Scale, blend
from topicloom.wording import one_line
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_mark, draw_text
from topicloom_gui.widgets.basic import framed, label, stack

_ROW = 22


class _Swatches(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self.scale: Scale | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, width = theme.tokens(), self.width() - 1
        with QPainter(self) as painter:
            for at, key in enumerate(self.keys):
                draw_mark(painter, QRectF(0, at * _ROW + 1, 20, 20), QColor(key.colour), key.mark)
                box = QRectF(26, at * _ROW, width - 26, _ROW)
                draw_text(painter, box, one_line(key.text), tokens.text)
            if scale := self.scale:
                colours, strengths = zip(*scale.stops, strict=True)
                ramp = QLinearGradient(0, 0, width, 0)
                for at, stop in enumerate(blend(colours, np.array(strengths), tokens.card)):
                    ramp.setColorAt(at / (len(colours) - 1), QColor(*stop.tolist()))
                painter.setPen(QColor(tokens.line))
                painter.setBrush(ramp)
                painter.drawRect(0, 0, width, 12)
                box = QRectF(0, 14, width, _ROW)
                draw_text(painter, box, scale.low, tokens.text)
                draw_text(painter, box, scale.high, tokens.text, Qt.AlignmentFlag.AlignRight)


class Legend(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Legend")
        self.title, self.note = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.swatches = _Swatches()
        self.setWidget(body := framed(stack(self.title, self.swatches, self.note, None)))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(170)
        for each in (self.viewport(), body):
            each.setAutoFillBackground(False)

    def show_layer(self, layer: Layer) -> None:
        self.title.setText(one_line(layer.title, 120))
        self.note.setText(layer.note)
        self.swatches.keys, self.swatches.scale = layer.keys, layer.scale
        self.swatches.setFixedHeight(_ROW * len(layer.keys) + (14 + _ROW) * bool(layer.scale))
        self.swatches.update()
