"""What all dialogs share: they never block the event loop, and they go when they close."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from topicloom.errors import TopicloomError
from topicloom.topics.run import Topic
from topicloom_gui.jobs import Callback, Runner, Work
from topicloom_gui.widgets import focus
from topicloom_gui.widgets.badges import badge
from topicloom_gui.widgets.basic import Part, button, framed, label, row, stack


class Dialog(QDialog):
    def __init__(self, title: str, verb: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.is_open = True  # A job's result may arrive after the dialog has gone.
        self._confirm: Callable[[], None] = self.accept
        self.ok = button(verb, lambda: self._confirm(), "primary")
        self.cancel = button("Cancel", self.reject)

    def fill(self, *parts: Part) -> None:
        self._layout = stack(*parts, row(None, self.cancel, self.ok), margin=18, gap=12)
        self.setLayout(self._layout)
        self.ok.setDefault(True)

    def run(self, runner: Runner, title: str, work: Callable[[], Work], done: Callback) -> None:
        """Open, and close only once the work has succeeded, so that a mistake loses no typing."""
        problem = label(wrap=True)
        box = framed(row(problem, margin=8), "problem")
        self._layout.insertWidget(self._layout.count() - 1, box)
        box.hide()

        def succeeded(result: object) -> None:
            if self.is_open:
                self.accept()
            done(result)

        def failed(error: Exception) -> None:
            if self.is_open and isinstance(error, TopicloomError):
                problem.setText(str(error))
                box.show()
            else:
                runner.failed.emit(error)

        def ended() -> None:
            if self.is_open:
                self.ok.setEnabled(True)

        def start() -> None:
            self.ok.setEnabled(False)
            task = runner.start(title, work(), succeeded, failed, ended)
            self.rejected.connect(task.job.cancel)

        self._confirm = start
        self.open()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return focus.tab(self, forward)

    def done(self, result: int) -> None:
        self.is_open = False
        super().done(result)


def confirm(parent: QWidget, verb: str, question: str, take: Callable[[], object]) -> None:
    dialog, text = Dialog(verb, verb, parent), label(question, wrap=True)
    text.setFixedWidth(400)
    dialog.fill(text)
    dialog.accepted.connect(take)
    dialog.open()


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
