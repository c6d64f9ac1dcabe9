"""The list of topics: each with its mark, name, words and size."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from topicloom.topics.run import Topic
from topicloom.wording import counted
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_badge, draw_bar, draw_text
from topicloom_gui.widgets.basic import Index


class TopicList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.topics: list[Topic] = []
        self.largest, self.codes = 1, set[int]()
        self.setAccessibleName("Topics")
        self.setItemDelegate(_Row(self))
        self.setUniformItemSizes(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def current(self) -> Topic | None:
        return self.topics[self.currentRow()] if 0 <= self.currentRow() < len(self.topics) else None

    @property
    def chosen(self) -> list[Topic]:
        return [self.topics[index.row()] for index in self.selectedIndexes()]

    def show_topics(self, topics: list[Topic]) -> None:
        ids, current = [topic.id for topic in topics], self.current
        same_rows, row = ids == [topic.id for topic in self.topics], self.currentRow()
        self.topics, self.largest = topics, max([1, *(topic.size for topic in topics)])
        self.blockSignals(True)
        if not same_rows:
            self.clear()
            self.addItems([""] * len(topics))
            self.setCurrentRow(
                ids.index(current.id)
                if current and current.id in ids
                else max(0, min(row, len(ids) - 1))
            )
        for row, topic in enumerate(topics):
            self.item(row).setText(f"{topic.name}, {counted(topic.size, 'text')}")
        self.blockSignals(False)
        self.viewport().update()

    def choose(self, topic_id: int) -> None:
        for row, topic in enumerate(self.topics):
            if topic.id == topic_id:
                self.setCurrentRow(row, self.selectionModel().SelectionFlag.ClearAndSelect)


class _Row(QStyledItemDelegate):
    def __init__(self, view: TopicList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, 2 * self._view.fontMetrics().height() + 18)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        topic, tokens = self._view.topics[index.row()], theme.tokens()
        box, line = QRectF(option.rect), self._view.fontMetrics().height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(tokens.selected))
        draw_badge(painter, QRectF(box.x() + 10, box.center().y() - 13, 26, 26), topic.id)
        upper = QRectF(box.x() + 46, box.y() + 8, box.width() - 58, line)
        draw_text(painter, upper, f"{topic.size:,}", tokens.muted, Qt.AlignmentFlag.AlignRight)
        bar = QRectF(upper.right() - 56, upper.bottom() + line / 2 - 1, 56, 5)
        draw_bar(painter, bar, topic.size / self._view.largest, theme.topic_colour(topic.id))
        upper.setWidth(upper.width() - 66)
        words = "Code · " * (topic.id in self._view.codes) + ", ".join(topic.words)
        draw_text(painter, upper.translated(0, line + 1), words, tokens.muted)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        draw_text(painter, upper, topic.name, tokens.text)
        painter.restore()
