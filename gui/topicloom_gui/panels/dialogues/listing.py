"""The list of dialogues, each with a strip of its classes."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from topicloom.dialogue.timeline import runs_of
from topicloom.dialogue.tracking import Tracking
from topicloom.wording import counted, one_line
from topicloom_gui import theme
from topicloom_gui.jobs import Latest, Runner
from topicloom_gui.widgets.badges import badge, draw_text
from topicloom_gui.widgets.basic import Index, column, combo, label, refill, stack, tooltip

_ROOT = QModelIndex()


class _Model(QAbstractListModel):
    tracking: Tracking

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.ids: list[str] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        id = self.ids[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{id}\n{' → '.join(self.tracking.course(id))}".strip())
        return id if role == Qt.ItemDataRole.DisplayRole else None


class _Entry(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tokens, tracking, id = theme.tokens(), self._model.tracking, index.data()
        rows, line = tracking.transcript.rows_of(id), painter.fontMetrics().height()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tokens.selected))
        box = QRectF(option.rect).adjusted(8, 4, -8, 0)
        x, y, width = box.x(), box.y(), box.width()
        draw_text(painter, QRectF(x, y, width - 40, line), one_line(id), tokens.text)
        right = Qt.AlignmentFlag.AlignRight
        draw_text(painter, QRectF(x, y, width, line), f"{len(rows):,}", tokens.muted, right)
        texts = tracking.transcript.turns.texts
        opening = next((one_line(texts[row], 80) for row in rows if texts[row].strip()), "")
        draw_text(painter, QRectF(x, y + line, width, line), opening, tokens.muted)
        shown = np.linspace(rows.start, rows.stop - 1, min(len(rows), 100)).round().astype(int)
        step = width / len(shown)
        for at, start, end in runs_of(tracking.best_classes[shown].tolist()):
            colour = theme.topic_colour(at + 1) if at >= 0 else QColor(tokens.line)
            painter.fillRect(
                QRectF(x + start * step, y + 2 * line + 3, (end - start) * step, 6), colour
            )


class Listing(QWidget):
    chosen = Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._model, self._query = _Model(self), Latest(runner, self._show)
        self._tracking: Tracking | None = None
        self.current = ""
        self.search, self.with_class = QLineEdit(clearButtonEnabled=True), combo("Class", 8)
        self.search.setPlaceholderText("Search dialogues")
        self.search.setAccessibleName("Search dialogues")
        self.view = column("Dialogues", self._model, _Entry(self._model))
        self.view.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 20)
        self.count = label(role="muted")
        self.search.textChanged.connect(self._ask)
        self.with_class.currentIndexChanged.connect(self._ask)
        self.view.selectionModel().currentRowChanged.connect(self._pick)
        self.setLayout(stack(self.search, self.with_class, self.view, self.count, gap=6))

    def show_tracking(self, tracking: Tracking) -> None:
        old, self._tracking = self._tracking, tracking
        if not old or old.classes != tracking.classes:
            refill(self.with_class, [("Any class", None), *((n, n) for n in tracking.classes)])
            for number in range(1, len(tracking.classes) + 1):
                self.with_class.setItemIcon(number, badge(number))
        if self.current not in tracking.transcript.places:
            self.current = tracking.ids[0]
        self._ask(stay=True)

    def _ask(self, *_: object, stay: bool = False) -> None:
        tracking, search, name = self._tracking, self.search.text(), self.with_class.currentData()
        if tracking:
            self._query.ask(lambda _: (tracking, tracking.find(search, name), stay))

    def _show(self, found: tuple[Tracking, list[str], bool]) -> None:
        model, (tracking, ids, stay) = self._model, found
        model.tracking = tracking
        if ids != model.ids:
            model.beginResetModel()
            model.ids = ids
            model.endResetModel()
            # A label that takes a dialogue out of the filter must not take it from under the user.
            self.go_to(self.current if stay or self.current in ids or not ids else ids[0])
        total = counted(len(tracking.ids), "dialogue")
        self.count.setText(total if len(ids) == len(tracking.ids) else f"{len(ids):,} of {total}")
        self.view.viewport().update()

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self._choose(self._model.ids[index.row()])

    def _choose(self, id: str) -> None:
        if id != self.current:
            self.current = id
            self.chosen.emit()

    def go_to(self, id: str) -> None:
        ids = self._model.ids
        self.view.setCurrentIndex(self._model.index(ids.index(id)) if id in ids else _ROOT)
        self._choose(id)

    def step(self, by: int) -> None:
        if ids := self._model.ids:
            self.go_to(ids[min(max(self.view.currentIndex().row() + by, 0), len(ids) - 1)])
