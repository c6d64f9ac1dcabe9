"""What all dialogs share: they never block the event loop, and they go when they close."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from topicloom.topics.run import Topic
from topicloom_gui.widgets.badges import badge
from topicloom_gui.widgets.basic import Part, button, label, row, stack


class Dialog(QDialog):
    def __init__(self, title: str, verb: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.is_open = True  # A job's result may arrive after the dialog has gone.
        self.ok = button(verb, self.accept, "primary")
        self.cancel = button("Cancel", self.reject)

    def fill(self, *parts: Part) -> None:
        self.setLayout(stack(*parts, row(None, self.cancel, self.ok), margin=18, gap=12))
        self.ok.setDefault(True)

    def done(self, result: int) -> None:
        self.is_open = False
        super().done(result)


def ask_for_text(
    parent: QWidget, title: str, hint: str, text: str, take: Callable[[str], object]
) -> None:
    dialog, field = Dialog(title, "Save", parent), QLineEdit(text)
    field.setAccessibleName(title)
    field.setMinimumWidth(380)
    field.selectAll()
    dialog.fill(field, label(hint, "muted"))
    dialog.accepted.connect(lambda: take(field.text()))
    dialog.open()


def ask_for_topic(
    parent: QWidget, verb: str, question: str, topics: list[Topic], take: Callable[[int], object]
) -> None:
    dialog, choices = Dialog(verb, verb, parent), QListWidget()
    choices.setAccessibleName(question)
    choices.setMinimumSize(380, 300)
    choices.setSpacing(2)
    for topic in topics:
        QListWidgetItem(badge(topic.id), topic.name, choices)
    choices.setCurrentRow(0)
    choices.itemDoubleClicked.connect(dialog.accept)
    dialog.fill(label(question, wrap=True), choices)
    dialog.accepted.connect(lambda: take(topics[choices.currentRow()].id))
    dialog.open()
