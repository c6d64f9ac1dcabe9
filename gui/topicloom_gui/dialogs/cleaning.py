"""Choosing what models leave unread."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from topicloom.wording import counted, one_line
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import Reading, card, label, row, stack
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace

_MOST_LISTED, _ON = 300, Qt.CheckState.Checked


class CleaningDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Non-answers and signatures", "Save", parent)
        self._workspace, cleaning = workspace, workspace.project.cleaning
        self._answers: list[tuple[str, int, bool]] = []
        self.answers, self.changed = QListWidget(), RowTable("Texts that would be trimmed")
        self.answers.setAccessibleName("Short answers")
        self.added = QLineEdit(placeholderText="Another text to set aside")
        self.added.setAccessibleName(self.added.placeholderText())
        self.trim = QCheckBox("Leave out quoted replies and signatures")
        self.trim.setChecked(cleaning.trims)
        self.before, self.after = Reading("Stored", 1), Reading("Read", 1)
        sides = row(
            *(card(label(e.accessibleName(), "muted"), e) for e in (self.before, self.after))
        )
        left = stack(label("Set aside the ticked answers", "heading"), self.answers, self.added)
        body = row(left, stack(self.trim, self.changed, sides), gap=18)
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        self.fill(body, label("Every text stays as it is stored, and is still counted.", "muted"))
        self.resize(940, 560)
        self.changed.chosen.connect(self._show_change)
        workspace.runner.start(None, cleaning.short_answers, self._list)
        workspace.runner.start(None, lambda _: cleaning.preview(), self._preview)

    def _list(self, found: list[tuple[str, int, bool]]) -> None:
        self._answers = sorted(found, key=lambda each: not each[2])[:_MOST_LISTED]
        if self.is_open and not found:
            QListWidgetItem("No short answer recurs.", self.answers).setFlags(
                Qt.ItemFlag.NoItemFlags
            )
        for text, count, is_aside in self._answers if self.is_open else ():
            title = f"{one_line(text) or '(empty)'}  ·  {counted(count, 'text')}"
            item = QListWidgetItem(title, self.answers)
            item.setCheckState(_ON if is_aside else Qt.CheckState.Unchecked)

    def _preview(self, found: list[tuple[str, str]]) -> None:
        if self.is_open:
            heading = "Some texts that this changes" if found else "This would change no text"
            self.changed.show_rows([heading], found, lambda each: each[:1], None)

    def _show_change(self) -> None:
        before, after = self.changed.current or ("", "")
        self.before.show_text(before)
        self.after.show_text(after)

    def accept(self) -> None:
        aside, kept = [self.added.text()], list[str]()
        for at, (text, _, was_aside) in enumerate(self._answers):
            if (self.answers.item(at).checkState() == _ON) != was_aside:
                (kept if was_aside else aside).append(text)
        edit = self._workspace.project.cleaning.edit
        if self._workspace.attempt(lambda: edit(aside, kept, self.trim.isChecked())):
            super().accept()
