"""Choosing one name from a list of any length, by typing part of it."""

from collections.abc import Callable, Sequence
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import label

_MOST_SHOWN = 200
_NAME = Qt.ItemDataRole.UserRole


class Picker(Dialog):
    def __init__(
        self, parent: QWidget, question: str, names: Sequence[str], take: Callable[[str], object],
        first: Sequence[str] = (), nothing: str = "", may_add: bool = False,
    ) -> None:  # fmt: skip
        """`first` lead the list until something is typed. `nothing` is a row that stands for ""."""
        super().__init__(question.rstrip(":"), "Choose", parent)
        self._names, self._first, self._nothing, self._may_add = names, first, nothing, may_add
        self.search, self.found = QLineEdit(), QListWidget()
        self.search.setPlaceholderText("Type to search" + ", or to add one" * may_add)
        self.search.setAccessibleName(question)
        self.found.setMinimumSize(400, 280)
        self.found.setSpacing(2)
        self.found.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.found.setFocusProxy(self.search)
        self.found.itemDoubleClicked.connect(self.accept)
        self.search.textChanged.connect(self._list)
        self.accepted.connect(lambda: take(self.found.currentItem().data(_NAME)))
        self.fill(label(question, wrap=True), self.search, self.found)
        self._list("")

    def _list(self, typed: str) -> None:
        wanted = " ".join(typed.casefold().split())
        if wanted:
            names = [name for name in self._names if wanted in name.casefold()]
            names.sort(key=len)
        else:
            names = list(dict.fromkeys([*self._first, *islice(self._names, _MOST_SHOWN)]))
        rows = [(name, name) for name in names[:_MOST_SHOWN]]
        if self._nothing and not wanted:
            rows.insert(len(self._first), (self._nothing, ""))
        if self._may_add and wanted and wanted not in map(str.casefold, names[:_MOST_SHOWN]):
            rows.append((f"Add “{typed.strip()}”", typed.strip()))
        self.found.clear()
        for text, name in rows:
            QListWidgetItem(text, self.found).setData(_NAME, name)
        self.found.setCurrentRow(0)
        self.ok.setEnabled(bool(rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.found.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
