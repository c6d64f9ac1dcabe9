"""A virtual table of texts: it holds their numbers, and fetches the rows that are on screen."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from topicloom.arrays import Ints, positions
from topicloom.cells import as_text, natural_order
from topicloom.records import Text
from topicloom.text.scripts import is_right_to_left, isolated
from topicloom.topics.run import NO_TOPIC
from topicloom.wording import one_line, percent
from topicloom_gui.widgets.badges import badge
from topicloom_gui.widgets.basic import Index
from topicloom_gui.widgets.pages import Pages
from topicloom_gui.workspace import Workspace

ID, TEXT, TOPIC, CONFIDENCE = range(4)
_OURS = ["Id", "Text", "Topic", "Confidence"]
_PAGE = 50
_MOST_PAGES = 40
_ROOT = QModelIndex()
_DISPLAY, _DECORATION = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.DecorationRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TextsModel(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.numbers: Ints = np.zeros(0, np.int64)
        self.extra: list[str] = []
        self._pages = Pages(self._fetch, _PAGE, _MOST_PAGES)

    def show(self, numbers: Ints, extra: list[str]) -> None:
        self.beginResetModel()
        self.numbers, self.extra = numbers, extra
        self._pages.clear()
        self.endResetModel()

    def text(self, row: int) -> Text | None:
        return self._pages.row(row)

    def _fetch(self, rows: slice) -> list[Text]:
        texts: list[Text] = []
        project = self._workspace.project
        self._workspace.attempt(lambda: texts.extend(project.texts(self.numbers[rows])))
        return texts

    def ordering(self, column: int) -> Callable[[Ints], Ints]:
        """Sorts text numbers by a column. It may be called on any thread."""
        project, run = self._workspace.project, self._workspace.run
        name = self.extra[column - len(_OURS)] if CONFIDENCE < column < self.columnCount() else ""

        def order(numbers: Ints) -> Ints:
            if run and column in (TOPIC, CONFIDENCE):
                values = np.append(run.assignments if column == TOPIC else run.confidence, np.nan)
                return numbers[np.argsort(values[positions(run.numbers, numbers)], kind="stable")]
            if not name and column != TEXT:
                return numbers
            pages = (project.texts(numbers[at : at + 1000]) for at in range(0, len(numbers), 1000))
            keys = {
                text.number: natural_order(as_text(text.cells.get(name)) if name else text.text)
                for page in pages
                for text in page
            }
            return np.array(sorted(keys, key=keys.__getitem__), np.int64)

        return order

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.numbers)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_OURS) + len(self.extra)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            return one_line((_OURS + self.extra)[section], 60)
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT and index.column() == TEXT:
            text = self.text(index.row())
            return _RIGHT if text and is_right_to_left(text.text) else None
        if role != _DISPLAY and (role != _DECORATION or index.column() != TOPIC):
            return None
        column, text, run = index.column(), self.text(index.row()), self._workspace.run
        if text is None:
            return None
        if column < TOPIC:
            return isolated(one_line(text.text if column == TEXT else text.id))
        if column > CONFIDENCE:
            return isolated(one_line(as_text(text.cells.get(self.extra[column - len(_OURS)]))))
        row = run.row_of(text.number) if run else None
        if run is None or row is None:
            return None
        if run.columns[row] < 0:
            return NO_TOPIC if column == TOPIC and role == _DISPLAY else None
        topic = run.topics[run.columns[row]]
        if column == CONFIDENCE:
            return percent(run.proportions[row, run.columns[row]])
        return isolated(topic.name) if role == _DISPLAY else badge(topic.id)
