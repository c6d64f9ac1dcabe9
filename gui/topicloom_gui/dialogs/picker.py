"""Choosing one name from a list of any length, by typing part of it."""

from collections.abc import Callable, Sequence
from itertools import islice

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from topicloom.records import NO_CODE
from topicloom.wording import counted
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import label

_MOST_SHOWN = 200
_NAME = Qt.ItemDataRole.UserRole
_STATES = Qt.CheckState.Unchecked, Qt.CheckState.Checked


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


class CodesPicker(Picker):
    """Enter gives the marked code alone, unless it is ticked or the ticks have been changed."""

    def __init__(
        self, parent: QWidget, question: str, names: Sequence[str],
        take: Callable[[list[str]], object], given: Sequence[str] = (),
    ) -> None:  # fmt: skip
        self.ticked, self._is_changed = list(given), False
        super().__init__(parent, question, names, lambda _: take(self.chosen), given)
        hint = label("For several, tick each: click its box, or press +.", "muted")
        self._layout.insertWidget(3, hint)
        self.found.itemChanged.connect(self._tick)
        self.found.currentRowChanged.connect(self._label)
        self.search.installEventFilter(self)

    @property
    def chosen(self) -> list[str]:
        marked = item.data(_NAME) if (item := self.found.currentItem()) else ""
        return self.ticked if self._is_changed or marked in self.ticked else [marked] * bool(marked)

    def _list(self, typed: str) -> None:
        with QSignalBlocker(self.found):
            super()._list(typed)
            for item in map(self.found.item, range(self.found.count())):
                item.setCheckState(_STATES[item.data(_NAME) in self.ticked])
            if typed.casefold() in NO_CODE.casefold():
                QListWidgetItem(NO_CODE, self.found).setData(_NAME, "")
        self.found.setCurrentRow(0)
        self.ok.setEnabled(self.found.count() > 0)
        self._label()

    def _tick(self, item: QListWidgetItem) -> None:
        name, is_ticked = item.data(_NAME), item.checkState() == _STATES[True]
        self.ticked = [each for each in self.ticked if each != name] + [name] * is_ticked
        self._is_changed = True
        self._label()

    def _label(self) -> None:
        self.ok.setText(f"Give {counted(len(self.chosen), 'code') if self.chosen else 'no code'}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.text() != "+":
            return False
        if (item := self.found.currentItem()) and item.data(_NAME):
            item.setCheckState(_STATES[item.data(_NAME) not in self.ticked])
            self.search.clear()
        return True
