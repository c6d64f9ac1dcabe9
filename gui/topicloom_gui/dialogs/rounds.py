"""Setting up a round of proportions, or a study."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from topicloom.crowd.settings import MOST_ITEMS, MOST_STUDY_TASKS, QUESTIONS, TASKS
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import add_field, button, combo, label, refill
from topicloom_gui.workspace import Workspace

_VALUE = Qt.ItemDataRole.UserRole


def _name_field() -> QLineEdit:
    return QLineEdit(placeholderText="Optional")


class RoundDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("New round", "Make the round", parent)
        self.name, self.count = _name_field(), QSpinBox(minimum=1, maximum=MOST_ITEMS, value=30)
        self.kind, self.categories = combo("What to share out", 34), QPlainTextEdit()
        kinds = [("Texts, among the current topics", "topics")] * bool(workspace.run)
        kinds += [("Texts, among my own categories", "texts")] * bool(workspace.roles)
        refill(self.kind, [*kinds, ("Pictures, among my own categories", "pictures")])
        self.categories.setPlaceholderText("One on each line")
        self.categories.setTabChangesFocus(True)
        self.categories.setFixedHeight(130)
        self.pictures: Path | None = None
        self.folder = button("Choose…", lambda: files.ask_for_folder(self, self._take_folder))
        self._note = label(role="muted", wrap=True)
        self._form = form = QFormLayout(verticalSpacing=10)
        add_field(form, "Share out", self.kind)
        add_field(form, "Categories", self.categories)
        add_field(form, "Folder", self.folder)
        add_field(form, "Items, at random", self.count)
        add_field(form, "Name", self.name)
        self.fill(form, self._note)
        self.kind.currentIndexChanged.connect(self._check)
        self.categories.textChanged.connect(self._check)
        self._check()

    def _take_folder(self, folder: Path) -> None:
        self.pictures = folder
        self.folder.setText(folder.name.replace("&", "&&"))
        self._check()

    @property
    def choices(self) -> dict[str, Any]:
        kind, text = self.kind.currentData(), self.categories.toPlainText().strip()
        names = [name for name in text.split("\n" if "\n" in text else ",") if name.strip()]
        return {
            "name": self.name.text(),
            "count": self.count.value(),
            "categories": None if kind == "topics" else names,
            "pictures": self.pictures if kind == "pictures" else None,
        }

    def _check(self) -> None:
        kind, names = self.kind.currentData(), self.choices["categories"]
        self._form.setRowVisible(self.categories, kind != "topics")
        self._form.setRowVisible(self.folder, kind == "pictures")
        lacks_folder = kind == "pictures" and self.pictures is None
        self.ok.setEnabled(names is None or (len(names) > 1 and not lacks_folder))
        self._note.setText(
            "The categories stay as they are now, whatever happens to the topics." * (names is None)
        )
        self.adjustSize()


class StudyDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("New study", "Make the study", parent)
        self.name, self.task, self.shown = _name_field(), combo("Task", 30), combo("Show themes as")
        self.count = QSpinBox(minimum=1, maximum=MOST_STUDY_TASKS, value=15)
        refill(self.task, [(title, name) for name, title in TASKS.items()])
        refill(
            self.shown,
            [
                ("Words and sentences, to compare", "both"),
                ("Words", "words"),
                ("Sentences", "sentences"),
            ],
        )
        self.runs, self._question = QListWidget(), label(role="muted", wrap=True)
        self.runs.setFixedHeight(130)
        runs: list[tuple[str, object]] = [
            (r.title, r.number) for r in workspace.project.runs()[::-1]
        ]
        for title, value in runs + [("The sentence map", "map")] * bool(workspace.mapping.atlas):
            item = QListWidgetItem(title, self.runs)
            item.setData(_VALUE, value)
            item.setCheckState(
                Qt.CheckState.Unchecked if self.runs.row(item) else Qt.CheckState.Checked
            )
        self._form = form = QFormLayout(verticalSpacing=10)
        add_field(form, "Task", self.task)
        form.addRow(label(), self._question)
        add_field(form, "Show themes as", self.shown)
        add_field(form, "Compare", self.runs)
        add_field(form, "Tasks for each", self.count)
        add_field(form, "Name", self.name)
        self.fill(form)
        self.task.currentIndexChanged.connect(self._check)
        self.runs.itemChanged.connect(self._check)
        self._check()

    @property
    def choices(self) -> dict[str, Any]:
        items = map(self.runs.item, range(self.runs.count()))
        return {
            "name": self.name.text(),
            "count": self.count.value(),
            "task": self.task.currentData(),
            "shown": self.shown.currentData(),
            "runs": [i.data(_VALUE) for i in items if i.checkState() == Qt.CheckState.Checked],
        }

    def _check(self) -> None:
        self._question.setText(QUESTIONS[self.task.currentData()])
        self._form.setRowVisible(self.shown, self.task.currentData() == "themes")
        self.ok.setEnabled(bool(self.choices["runs"]))
