"""A virtual list of sentences, a few lines each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from topicloom.arrays import Ints
from topicloom.maps.atlas import Sentence
from topicloom.wording import one_line
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_text
from topicloom_gui.widgets.basic import Index, column, wrapping
from topicloom_gui.widgets.pages import Pages

_PAGE, _MOST_PAGES = 20, 5
_LINES = 3
_ROOT = QModelIndex()
_DISPLAY, _CAPTION = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.UserRole.value


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Ints = np.zeros(0, np.intp)
        self.fetch: Callable[[Ints], list[Sentence]] = lambda _: []
        self.caption: Callable[[int, Sentence], str] | None = None
        self.pages = Pages(lambda part: self.fetch(self.rows[part]), _PAGE, _MOST_PAGES)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _CAPTION) or not (sentence := self.pages.row(index.row())):
            return None
        if role == _DISPLAY:
            return one_line(sentence.text)
        return self.caption(index.row(), sentence) if self.caption else None


class _Lines(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tokens, metrics, lines = theme.tokens(), painter.fontMetrics(), _LINES
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tokens.selected))
        painter.setPen(QColor(tokens.line))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        box = QRectF(option.rect).adjusted(6, 5, -6, -4)
        if caption := index.data(_CAPTION):
            top = box.bottom() - metrics.height()
            line = QRectF(box.x(), top, box.width(), metrics.height())
            draw_text(painter, line, caption, tokens.muted)
            box.setBottom(top)
            lines -= 1
        # Wrapping leaves the end of each line empty.
        room = int(lines * box.width() - (lines - 1) * 9 * metrics.averageCharWidth())
        text = metrics.elidedText(index.data() or "", Qt.TextElideMode.ElideRight, room)
        painter.setPen(QColor(tokens.text))
        painter.drawText(box, wrapping(text) | Qt.AlignmentFlag.AlignVCenter.value, text)


class Excerpts:
    def __init__(self, name: str) -> None:
        self._model = _Model()
        self.view = view = column(name, self._model, _Lines(self._model))
        self._model.setParent(view)
        view.setProperty("role", "bare")
        view.verticalHeader().setDefaultSectionSize(_LINES * view.fontMetrics().lineSpacing() + 10)

    @property
    def rows(self) -> Ints:
        return self._model.rows

    @property
    def current(self) -> Sentence | None:
        index = self.view.currentIndex()
        return self._model.pages.row(index.row()) if index.isValid() else None

    def show(
        self,
        rows: Ints,
        fetch: Callable[[Ints], list[Sentence]],
        caption: Callable[[int, Sentence], str] | None = None,
    ) -> None:
        model = self._model
        model.beginResetModel()
        model.rows, model.fetch, model.caption = rows, fetch, caption
        model.pages.clear()
        model.endResetModel()
        self.view.scrollToTop()
