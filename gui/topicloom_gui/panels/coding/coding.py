"""One text at a time, with the codebook beside it."""

from difflib import get_close_matches
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit

from topicloom.records import NO_CODE, QUESTION, Category, Item, Round
from topicloom_gui.actions import Actions
from topicloom_gui.panels.rounds.judging import Judging
from topicloom_gui.widgets.basic import button, card, framed, label, row
from topicloom_gui.widgets.item_view import ItemView
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace

_Key, _KEYED = Qt.Key, 9
_HINT = "A digit gives its code. Type letters to find any code. Page Down skips, Ctrl+Z undoes."


class _Typing(QLineEdit):
    """While it is empty, digits, + and undo are commands."""

    commanded = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_command = not self.text() and event.text() in tuple("0123456789+")
        if event.key() in (_Key.Key_Up, _Key.Key_Down):
            self.commanded.emit(event)
        elif is_command or event.key() in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_PageDown):
            # A key held down must not code a run of texts unread.
            if not event.isAutoRepeat():
                self.commanded.emit(event)
        elif event.key() == _Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)


class Coding(Judging):
    shows_keys = False

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        item, table = ItemView(workspace.project, 1.5), RowTable("Codes")
        typing = _Typing(placeholderText="Type to find a code, or to add one")
        typing.setAccessibleName("Find a code")
        several = QCheckBox("Several codes  (+)")
        save = button("Save  (Enter)", self._save, "primary")
        question = label(role="muted", wrap=True)
        body = row(card(question, item), card(row(typing, several), table), gap=12)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        super().__init__(workspace, actions, framed(body), save)
        self.item, self.table, self.typing, self.several = item, table, typing, several
        self.ticked: list[str] = []
        self._question = question
        self._save_button, self._is_pointed = save, False
        for each in (table, several, save):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFocusProxy(typing)
        self.note.setText(_HINT)
        typing.commanded.connect(self._command)
        typing.textChanged.connect(self._list)
        several.toggled.connect(self._untick)
        table.clicked.connect(lambda: self._give(table.current))

    def refresh(self) -> None:
        super().refresh()
        self._list()

    def show_item(self, round: Round, item: Item, undone: Any) -> None:
        self.title.setText(round.details.get("instructions") or "Which code fits this text?")
        self.item.show_item(item)
        has_questions = QUESTION in self.workspace.columns
        asked = has_questions and self.workspace.project.text(item.key).cells.get(QUESTION)
        self._question.setText(f"In answer to: {asked}")
        self._question.setVisible(bool(asked))
        self.typing.clear()
        self.several.setChecked(False)
        self._untick()

    def _untick(self) -> None:
        self.ticked = []
        self._list()

    def _list(self) -> None:
        every, typed = self.round.categories if self.round else [], self.typing.text().strip()
        keys = {c.name: str(n) for n, c in enumerate(every[:-1][:_KEYED], 1)} | {NO_CODE: "0"}
        wanted = typed.casefold()
        rows = [each for each in every if wanted in each.name.casefold()]
        if typed:
            rows.sort(key=lambda c: (not c.name.casefold().startswith(wanted), len(c.name)))
            near = get_close_matches(wanted, [each.name.casefold() for each in every], 2, 0.75)
            rows = rows or [each for each in every if each.name.casefold() in near]
            if wanted not in (each.name.casefold() for each in rows):
                rows.append(Category(typed))

        def cells(code: Category) -> list[str]:
            if code not in every:
                return ["", f"Add “{code.name}”", "A new code"]
            return [
                keys.get(code.name, ""),
                "✓ " * (code.name in self.ticked) + code.name,
                code.hint,
            ]

        self.table.show_rows(["<Key", "Code", "Definition"], rows, cells, typed)
        self._is_pointed = bool(typed)
        if not typed:
            self.table.clearSelection()
        self._save_button.setVisible(self.several.isChecked())
        self._save_button.setEnabled(bool(self.ticked))

    def _command(self, event: QKeyEvent) -> None:
        every, key = self.round.categories if self.round else [], event.text()
        if key == "+":
            self.several.toggle()
        elif key.isdigit():
            if int(key) < len(every):
                self._give(every[int(key) - 1])
        elif event.key() == _Key.Key_PageDown:
            self.answer(None)
        elif event.key() in (_Key.Key_Up, _Key.Key_Down):
            step = (1 if event.key() == _Key.Key_Down else -1) * self._is_pointed
            self.table.selectRow(max(0, self.table.currentIndex().row() + step))
            self._is_pointed = True
        elif self._is_pointed:
            self._give(self.table.current)
        else:
            self._save()

    def _give(self, code: Category | None) -> None:
        workspace = self.workspace
        if not (code and self.round and self.queue):
            return
        if code not in self.round.categories:
            if not workspace.attempt(lambda: workspace.project.codebook.add(code.name)):
                return
            self.round = workspace.project.crowd.round(self.round.name)
        if not self.several.isChecked() or code.name == NO_CODE:
            self.answer([code.name])
            return
        was_ticked = code.name in self.ticked
        self.ticked = [n for n in self.ticked if n != code.name] + [code.name] * (not was_ticked)
        self.typing.clear()
        self._list()

    def answer(self, given: Any) -> None:
        shown = self.queue[:1]
        super().answer(given)
        if shown != self.queue[:1]:
            self.workspace.said.emit(f"Coded as {'; '.join(given)}." if given else "Skipped.")

    def _save(self) -> None:
        if self.ticked:
            self.answer(self.ticked)
