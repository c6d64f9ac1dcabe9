"""A dialogue as a chat. Only the turns near the screen are ever measured."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from topicloom.dialogue.tracking import Turn
from topicloom.wording import one_line, percent
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_mark, draw_text
from topicloom_gui.widgets.basic import Index, column, wrapping

_ROOT = QModelIndex()
_MOST_SHOWN, _NEARBY = 3000, 16
_PAD, _MARGIN = 8, 10
_WRAP = Qt.TextFlag.TextWordWrap.value


def _shown(turn: Turn) -> str:
    text = turn.text.strip()
    return text[:_MOST_SHOWN] + "…" * (len(text) > _MOST_SHOWN) or "(empty)"


def _verdict(turn: Turn) -> str:
    said = turn.prediction
    if not turn.known_class:
        return (
            f"{said.predicted_class} {percent(said.class_confidence or 0)}" if said.classes else ""
        )
    differs = said.classes and said.predicted_class != turn.known_class
    return f"{turn.known_class}, labelled" + f"  ×  predicted {said.predicted_class}" * bool(
        differs
    )


class _Model(QAbstractListModel):
    turns: Sequence[Turn] = ()
    classes: Sequence[str] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.turns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            turn = self.turns[index.row()]
            return f"{turn.speaker}: {_shown(turn)} {_verdict(turn)}"
        return None


class _Bubbles(QStyledItemDelegate):
    def __init__(self, chat: Chat) -> None:
        super().__init__(chat)
        self._chat = chat

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        chat, tokens, metrics = self._chat, theme.tokens(), painter.fontMetrics()
        turn, line = chat.turns[index.row()], metrics.height()
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.fillRect(option.rect, QColor(tokens.card))
        painter.save()
        painter.setOpacity(1 if is_chosen or index.row() <= chat.position else 0.7)
        area, size = QRectF(option.rect).adjusted(_MARGIN, 3, -_MARGIN, -3), chat.text_size(turn)
        who = "  ·  ".join(
            filter(None, (one_line(each, 30) for each in (turn.turn, turn.speaker, turn.time)))
        )
        verdict, lead = _verdict(turn), metrics.horizontalAdvance(who) + 14
        heading = lead + (metrics.horizontalAdvance(verdict) + line + 8) * bool(verdict)
        width = min(max(size.width(), heading) + 2 * _PAD, area.width())
        x = area.right() - width if turn.speaker == chat.replier else area.x()
        bubble = QRectF(x, area.y(), width, area.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(tokens.accent if is_chosen else tokens.line))
        painter.setBrush(QColor(tokens.selected if is_chosen else tokens.window))
        painter.drawRoundedRect(bubble.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        top = QRectF(x + _PAD, area.y() + 4, width - 2 * _PAD, line)
        draw_text(painter, top, who, tokens.muted)
        if turn.best_class in chat.classes:
            number = chat.classes.index(turn.best_class) + 1
            mark = QRectF(top.x() + lead, top.y() + 1, line - 2, line - 2)
            draw_mark(painter, mark, theme.topic_colour(number), str(number))
            draw_text(painter, top.adjusted(lead + line + 3, 0, 0, 0), verdict, tokens.muted)
        painter.setPen(QColor(tokens.text if turn.text.strip() else tokens.muted))
        body = QRectF(top.x(), top.bottom() + 1, min(size.width() + 1, top.width()), size.height())
        painter.drawText(body, wrapping(turn.text), _shown(turn))
        painter.restore()


class Chat(QTableView):
    moved = Signal()
    toggled = Signal()

    replier: str | None = None  # Whose turns stand on the right.

    def __init__(self) -> None:
        super().__init__()
        self._model, self._measured = _Model(self), set[int]()
        column("Turns", self._model, _Bubbles(self), self)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalHeader().setDefaultSectionSize(3 * self.fontMetrics().height() + 16)
        self.verticalScrollBar().valueChanged.connect(lambda: self._measure(self.rowAt(0)))

    @property
    def turns(self) -> Sequence[Turn]:
        return self._model.turns

    @property
    def classes(self) -> Sequence[str]:
        return self._model.classes

    @property
    def position(self) -> int:
        return max(self.currentIndex().row(), 0)

    @property
    def chosen(self) -> range:
        ranges = self.selectionModel().selection()
        if ranges.isEmpty():
            return range(self.position, self.position + 1)
        return range(ranges.first().top(), ranges.first().bottom() + 1)

    def show_turns(
        self, turns: Sequence[Turn], classes: Sequence[str], position: int | None
    ) -> None:
        """With no position, they are the same turns, and the selection stays."""
        model, spoken = self._model, Counter(turn.speaker for turn in turns)
        # A system prompt speaks once, and must not push both real speakers to one side.
        busiest = sorted(spoken, key=spoken.__getitem__)[-2:]
        main = [name for name in spoken if name in busiest]
        self.replier = main[1] if len(main) > 1 else None
        if position is not None:
            model.beginResetModel()
        model.turns, model.classes = turns, classes
        if position is not None:
            self._measured.clear()
            model.endResetModel()
            self.go_to(position)
        self.viewport().update()

    def go_to(self, position: int) -> None:
        index = self._model.index(min(max(position, 0), len(self.turns) - 1))
        self.selectionModel().setCurrentIndex(
            index, self.selectionModel().SelectionFlag.ClearAndSelect
        )

    def text_size(self, turn: Turn) -> QRect:
        room = QRect(0, 0, int(0.86 * self.viewport().width()) - 2 * (_PAD + _MARGIN), 100_000)
        return self.fontMetrics().boundingRect(room, _WRAP, _shown(turn))

    def _measure(self, around: int) -> None:
        top, bar = self.rowAt(0), self.verticalScrollBar()
        rows = set(range(max(around - _NEARBY, 0), min(around + _NEARBY, len(self.turns))))
        rows, grown = rows - self._measured, 0
        self._measured |= rows
        for row in rows:
            height = self.text_size(self.turns[row]).height() + self.fontMetrics().height() + 18
            grown += (height - self.rowHeight(row)) * (row < top)
            self.setRowHeight(row, height)
        if rows:
            self.updateGeometries()
            bar.setValue(bar.value() + grown)  # What is on screen stays where it is.

    def currentChanged(self, current: Index, previous: Index) -> None:
        self._measure(self.position)
        super().currentChanged(current, previous)
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measured.clear()
        self._measure(self.rowAt(0))
        self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {
            Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1,
            Qt.Key.Key_Home: -len(self.turns), Qt.Key.Key_End: len(self.turns),
        }  # fmt: skip
        if event.key() == Qt.Key.Key_Space:
            self.toggled.emit()
        elif event.key() in steps:
            self.go_to(self.position + steps[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """A stray letter must not move the turn that the next key labels."""
