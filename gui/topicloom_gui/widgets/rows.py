"""A table of plain cells, each made when it comes on screen."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from topicloom.text.scripts import isolated
from topicloom.wording import one_line
from topicloom_gui.widgets.basic import Index, table, tooltip

_ROOT, _Role = QModelIndex(), Qt.ItemDataRole
_DISPLAY = _Role.DisplayRole.value


class _Model(QAbstractTableModel):
    headings: Sequence[str] = ()
    rows: Sequence[Any] = ()
    cells: Callable[[Any], Sequence[str]]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        is_number = self.headings[column].startswith(">")
        side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        return self.headings[section].lstrip("<>") if role == _DISPLAY else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (_DISPLAY, _Role.ToolTipRole):
            return None
        cell = self.cells(self.rows[index.row()])[index.column()]
        return (
            isolated(one_line(cell))
            if role == _DISPLAY
            else tooltip(cell)
            if len(cell) > 24
            else None
        )


class RowTable(QTableView):
    """A heading that starts with ">" is a column of numbers, and "<" a narrow one."""

    chosen = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        table(name, self)
        self._model = _Model(self)
        self._scope: object = None
        self.setModel(self._model)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.selectionModel().currentRowChanged.connect(self.chosen)

    @property
    def current(self) -> Any:
        at = self.currentIndex().row()
        return self._model.rows[at] if 0 <= at < len(self._model.rows) else None

    def cells(self) -> list[Sequence[str]]:
        return list(map(self._model.cells, self._model.rows))

    def show_rows[Row](
        self,
        headings: Sequence[str],
        rows: Sequence[Row],
        cells: Callable[[Row], Sequence[str]],
        scope: object,
        key: Callable[[Row], object] = lambda row: row,
    ) -> None:
        """Within one scope, the selection stays with its row, or else in its place."""
        model, before, place = self._model, self.current, max(0, self.currentIndex().row())
        scrolled = self.verticalScrollBar().value()
        if scope != self._scope:
            self._scope, before, place, scrolled = scope, None, 0, 0
        model.beginResetModel()
        model.headings, model.rows, model.cells = headings, rows, cells
        model.endResetModel()
        mode = QHeaderView.ResizeMode
        for column, heading in enumerate(headings):
            is_number = heading.startswith(("<", ">"))
            self.horizontalHeader().setSectionResizeMode(
                column, mode.Fixed if is_number else mode.Stretch
            )
            if is_number:
                self.resizeColumnToContents(column)
                self.setColumnWidth(column, self.columnWidth(column) + 14)
        self.verticalScrollBar().setValue(scrolled)
        if before is not None:
            place = next((at for at, row in enumerate(rows) if key(row) == key(before)), place)
        self.selectRow(min(place, len(rows) - 1))
        self.scrollTo(self.currentIndex())
        self.chosen.emit()
