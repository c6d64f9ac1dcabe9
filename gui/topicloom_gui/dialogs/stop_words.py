"""Editing the words that models ignore."""

import re

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from topicloom.errors import TopicloomError
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import label
from topicloom_gui.workspace import Workspace


def _entries(text: str) -> set[str]:
    return set(re.split(r"[\s,;，、]+", text)) - {""}


class StopWordsDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Stop words", "Save", parent)
        self._workspace, self._before = workspace, set[str]()
        self.added, self.words = QLineEdit(), QPlainTextEdit()
        self.added.setPlaceholderText(
            "Words that say nothing in your texts, such as a company's name"
        )
        self.words.setPlaceholderText("Reading the texts to tell their language…")
        self.added.setAccessibleName("Also ignore")
        self.words.setAccessibleName("Ignored now")
        self.words.setTabChangesFocus(True)
        self.words.setEnabled(False)
        self.problem = label("The topics update when you save.", "muted", wrap=True)
        self.fill(
            label("Also ignore", "heading"),
            self.added,
            label("Ignored now (delete a word to have it count)", "heading"),
            self.words,
            self.problem,
        )
        self.resize(600, 480)
        workspace.runner.start(None, workspace.project.stop_words, self._show)

    def _show(self, words: list[str]) -> None:
        if self.is_open:
            self.words.setPlainText(", ".join(words))
            self.words.setEnabled(True)
            self._before = _entries(self.words.toPlainText())

    def accept(self) -> None:
        kept, added = _entries(self.words.toPlainText()), _entries(self.added.text())
        try:
            self._workspace.project.edit_stop_words(
                added | (kept - self._before), self._before - kept
            )
        except TopicloomError as error:
            self.problem.setText(str(error))
        else:
            super().accept()
