"""Writing a code, and setting up a round of coding."""

from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from topicloom.crowd.settings import MOST_ITEMS
from topicloom.errors import TopicloomError
from topicloom.records import Code
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import add_field, combo, label, refill
from topicloom_gui.workspace import Workspace


def _lines(hint: str, height: int, text: str = "") -> QPlainTextEdit:
    field = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
    field.setPlainText(text)
    field.setFixedHeight(height)
    return field


class CodeDialog(Dialog):
    def __init__(self, workspace: Workspace, code: Code | None, parent: QWidget) -> None:
        super().__init__("Edit the code" if code else "New code", "Save", parent)
        self._book, self._code, shown = workspace.project.codebook, code, code or Code(0, "")
        self.name = QLineEdit(shown.name)
        self.definition = _lines("When does it apply?", 70, shown.definition)
        examples = "\n".join(" ".join(each.split()) for each in shown.examples)
        self.examples = _lines("One on each line", 130, examples)
        self.problem = label("Any one of the three is enough.", "muted", wrap=True)
        form = QFormLayout(verticalSpacing=10)
        add_field(form, "Name", self.name)
        add_field(form, "Definition", self.definition)
        add_field(form, "Examples", self.examples)
        self.fill(form, self.problem)
        self.setMinimumWidth(560)
        self.name.setFocus()

    def accept(self) -> None:
        examples = self.examples.toPlainText().splitlines()
        given = self.name.text(), self.definition.toPlainText(), examples
        try:
            self._book.edit(self._code.name, *given) if self._code else self._book.add(*given)
        except TopicloomError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


class CodingDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Start coding", "Start", parent)
        self.kind = combo("Texts", 34)
        refill(self.kind, [("Those that teach the model most", False), ("A fixed sample", True)])
        self.count = QSpinBox(minimum=1, maximum=MOST_ITEMS, value=100)
        self.overlap = QSpinBox()
        self.overlap.setSpecialValueText("Everyone")
        self.instructions = _lines("Shown above each text", 70)
        self.name = QLineEdit(placeholderText="Optional")
        self._form = form = QFormLayout(verticalSpacing=10)
        for title, field in (
            ("Texts", self.kind), ("How many", self.count), ("Coders for each", self.overlap),
            ("Instructions", self.instructions), ("Name", self.name),
        ):  # fmt: skip
            add_field(form, title, field)
        self.fill(form, label("A fixed sample can be shared, and shows how coders agree.", "muted"))
        self.kind.currentIndexChanged.connect(self._show_fields)
        self._show_fields()

    def _show_fields(self) -> None:
        for field in (self.count, self.overlap):
            self._form.setRowVisible(field, self.kind.currentData())
        self.adjustSize()

    @property
    def choices(self) -> dict[str, Any]:
        sample = {"count": self.count.value(), "overlap": self.overlap.value() or None}
        found = {"name": self.name.text() or None, "instructions": self.instructions.toPlainText()}
        return found | (sample if self.kind.currentData() else {})
