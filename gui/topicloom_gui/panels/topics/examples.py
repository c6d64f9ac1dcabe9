"""A topic's typical and borderline texts."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from topicloom.arrays import largest
from topicloom.records import Text
from topicloom.topics.run import Run, Topic
from topicloom.wording import one_line
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_badge
from topicloom_gui.widgets.basic import Index, card, label, row, tooltip, width_inside, wrapping
from topicloom_gui.workspace import Workspace

_RIVAL = Qt.ItemDataRole.UserRole
_WRAPPED = Qt.TextFlag.TextWordWrap


class _Paragraph(QStyledItemDelegate):
    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def _text_box(self, index: Index) -> QRect:
        left = 34 if index.data(_RIVAL) else 4
        room = QRect(left, 7, width_inside(self._view) - left - 6, 10_000)
        room.setHeight(self._view.fontMetrics().boundingRect(room, _WRAPPED, index.data()).height())
        return room

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(50, max(22, self._text_box(index).height()) + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tokens, box = theme.tokens(), option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(tokens.selected))
        if rival := index.data(_RIVAL):
            draw_badge(painter, QRectF(box.x() + 4, box.y() + 7, 22, 22), rival)
        painter.setPen(QColor(tokens.line))
        painter.drawLine(box.topLeft(), box.topRight())
        painter.setPen(QColor(tokens.text))
        text = index.data()
        painter.drawText(self._text_box(index).translated(box.topLeft()), wrapping(text), text)


class TextList(QListWidget):
    def __init__(self, name: str, move: QAction) -> None:
        super().__init__()
        self.texts: list[Text] = []
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setItemDelegate(_Paragraph(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(move)

    def show_texts(self, texts: list[Text]) -> None:
        if texts != self.texts:
            self.clear()
            self.texts = texts
            self.addItems([one_line(text.text, 220) for text in texts])


class Examples(QWidget):
    def __init__(self, workspace: Workspace, move: QAction) -> None:
        super().__init__()
        self._workspace, self._topic = workspace, 0
        self.typical, self.borderline = (
            TextList("Typical texts", move),
            TextList("Borderline texts", move),
        )
        self._second = card(
            label("Borderline, marked with the runner-up", "heading"), self.borderline
        )
        layout = row(card(label("Most typical", "heading"), self.typical), self._second, gap=12)
        layout.setContentsMargins(0, 12, 0, 0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        for each, other in ((self.typical, self.borderline), (self.borderline, self.typical)):
            each.itemActivated.connect(self._open)
            each.currentRowChanged.connect(other.clearSelection)

    @property
    def chosen(self) -> list[Text]:
        lists = self.typical, self.borderline
        return [each.texts[index.row()] for each in lists for index in each.selectedIndexes()]

    def show_topic(self, topic: Topic, run: Run | None) -> None:
        project, self._topic = self._workspace.project, topic.id
        self.typical.show_texts(project.texts(topic.typical))
        self.borderline.show_texts(project.texts(topic.borderline))
        self._second.setVisible(run is not None)
        for index, text in enumerate(self.borderline.texts):
            if run and (row := run.row_of(text.number)) is not None:
                best = [run.topics[column] for column in largest(run.proportions[row], 2)]
                rival = next(each for each in best if each.id != topic.id)
                self.borderline.item(index).setData(_RIVAL, rival.id)
                self.borderline.item(index).setToolTip(tooltip(f"Also close to “{rival.name}”"))

    def _open(self, item: QListWidgetItem) -> None:
        source = self.typical if item.listWidget() is self.typical else self.borderline
        self._workspace.show_texts.emit(self._topic, source.texts[source.row(item)].number)
