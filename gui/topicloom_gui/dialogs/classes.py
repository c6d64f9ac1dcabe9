"""Editing the list of classes. Each change is saved at once, and can be undone."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from topicloom.errors import TopicloomError
from topicloom.text.scripts import isolated
from topicloom.wording import counted
from topicloom_gui.dialogs.base import Dialog, ask_for_text, confirm
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.widgets.badges import badge
from topicloom_gui.widgets.basic import button, label, row, stack
from topicloom_gui.workspace import Workspace

_NOTE = "Removing a class takes its labels away. Ctrl+Z undoes a change."


class ClassesDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Classes", "Close", parent)
        self._following, self._own = workspace.following, workspace.project.dialogues
        self._names: list[str] = []
        self.classes, self.note = QListWidget(), label(_NOTE, "muted", wrap=True)
        self.classes.setAccessibleName("Classes")
        self.classes.setMinimumSize(440, 280)
        self.classes.setSpacing(2)
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.itemDoubleClicked.connect(self._rename)
        self.buttons = [
            button("&Add…", self._add),
            button("&Rename…", self._rename),
            button("&Merge into…", self._merge),
            button("Remo&ve", self._remove),
        ]
        self.fill(row(self.classes, stack(*self.buttons, None), gap=12), self.note)
        self.cancel.hide()
        self._workspace, self._changes = workspace, 0
        QShortcut(QKeySequence("F2"), self, self.buttons[1].click)
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo)
        self._following.changed.connect(self._list)
        self._list()

    @property
    def _chosen(self) -> str:
        return self._names[self.classes.currentRow()]

    def _list(self) -> None:
        tracking, place = self._following.tracking, self.classes.currentRow()
        self._names = tracking.classes if tracking else []
        counts = tracking.counts(tracking.known_classes) if tracking else []
        sizes = tracking.counts(tracking.best_classes) if tracking else []
        self.classes.clear()
        for at, name in enumerate(self._names):
            figures = f"{counted(sizes[at], 'turn')}, {counts[at]:,} labelled"
            QListWidgetItem(badge(at + 1), f"{isolated(name)}  ·  {figures}", self.classes)
        self.classes.setCurrentRow(min(max(place, 0), len(self._names) - 1))
        for each, needed in zip(self.buttons, (0, 1, 2, 1), strict=True):
            each.setEnabled(len(self._names) >= needed)

    def _edit(self, change: Callable[..., None], *names: str) -> None:
        try:
            change(*names)
            self._changes += 1
            self.note.setText(_NOTE)
        except TopicloomError as error:
            self.note.setText(str(error))

    def _undo(self) -> None:
        if self._changes:
            self._changes -= 1
            self._workspace.step(back=True)

    def _remove(self) -> None:
        remove = partial(self._edit, self._own.remove_class, self._chosen)
        if (tracking := self._following.tracking) and (
            count := tracking.labelled_with(self._chosen)
        ):
            confirm(
                self,
                "Remove",
                f"Remove “{self._chosen}” with its {counted(count, 'label')}?",
                remove,
            )
        else:
            remove()

    def _add(self) -> None:
        hint = "The tracker starts from the name, so choose a telling one."
        ask_for_text(self, "Add a class", hint, "", partial(self._edit, self._own.add_class))

    def _rename(self) -> None:
        take = partial(self._edit, self._own.rename_class, self._chosen)
        ask_for_text(self, "Rename class", "Its labels stay.", self._chosen, take)

    def _merge(self) -> None:
        name = self._chosen
        others = [each for each in self._names if each != name]
        take = partial(self._edit, self._own.merge_class, name)
        Picker(self, f"Merge “{name}” into:", others, take).open()
