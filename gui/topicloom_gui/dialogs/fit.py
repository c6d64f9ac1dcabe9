"""The form for finding topics. Its fields come from the model's settings."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLayout, QLineEdit, QSpinBox, QWidget

from topicloom.options import SEED, Option
from topicloom.text.encoders import catalogue
from topicloom.topics.settings import DEFAULT_MODEL, MODELS
from topicloom.wording import duration
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import button, combo, framed, label, refill, row, stack
from topicloom_gui.workspace import Workspace


class _EncoderField(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.choice, self.other = combo("Encoder", 30), QLineEdit()
        self.other.setPlaceholderText("A sentence-transformers model's name, or a folder")
        self._note, self._characters = label(role="muted", wrap=True), 0
        self._other_row = framed(row(self.other, button("Folder…", self._browse)))
        known = [(each.title, name) for name, each in catalogue.ENCODERS.items()]
        refill(self.choice, [("To suit the language", "auto"), *known, ("Another…", "")])
        self.choice.currentIndexChanged.connect(self._explain)
        self.setLayout(stack(self.choice, self._other_row, self._note, gap=4))
        self._explain()

    def value(self) -> str:
        return str(self.choice.currentData() or self.other.text().strip() or "auto")

    def setValue(self, name: str) -> None:
        index = self.choice.findData(name)
        self.other.setText(name * (index < 0))
        self.choice.setCurrentIndex(index if index >= 0 else self.choice.count() - 1)

    def set_characters(self, characters: int) -> None:
        self._characters = characters
        self._explain()

    def _browse(self) -> None:
        def take(path: Path) -> None:
            self.other.setText(str(path))

        files.ask_for_folder(self, take)

    def _cost(self, name: str) -> str:
        seconds = catalogue.estimated_seconds(name, self._characters)
        time = f", about {duration(seconds)} to read your texts" if seconds else ""
        return f"{catalogue.ENCODERS[name].megabytes} MB to download once{time}."

    def _explain(self) -> None:
        name = self.choice.currentData()
        self._other_row.setVisible(not name)
        if name == "auto":
            note = f"English: {self._cost('english')} Other languages: {self._cost('multilingual')}"
        else:
            note = self._cost(name) if name else "A named model is downloaded once."
        self._note.setText(f"{note} Your texts stay on this computer.")


def _field(option: Option) -> Any:
    if option.name == "encoder":
        return _EncoderField()
    field: Any = QSpinBox() if option.kind is int else QDoubleSpinBox(decimals=3, singleStep=0.05)
    # A step below the least stands for "not given".
    field.setRange(option.kind(option.least - (option.default is None)), option.kind(option.most))
    field.setSpecialValueText("Pick for me" * (option.default is None))
    field.setToolTip(option.help)
    field.setFixedWidth(130)
    return field


class FitDialog(Dialog):
    def __init__(self, workspace: Workspace, model: str | None, parent: QWidget) -> None:
        super().__init__("Find topics", "Find topics", parent)
        run, project = workspace.run, workspace.project
        self._options = {o.name: o for each in MODELS.values() for o in each.settings.options()}
        self._options["seed"] = SEED
        self.fields = {name: _field(option) for name, option in self._options.items()}
        self.models, self._summary = combo("Model", 30), label(role="muted", wrap=True)
        refill(self.models, [(each.title, name) for name, each in MODELS.items()])
        self._advanced = button("Advanced", self._show_fields)
        self._advanced.setCheckable(True)
        self._form = QFormLayout(horizontalSpacing=16, verticalSpacing=12)
        self._form.addRow("Topics", self.fields["topics"])
        self._form.addRow("Model", framed(stack(self.models, self._summary, gap=4)))
        self._form.addRow("Encoder", self.fields["encoder"])
        self._form.addRow("", row(self._advanced, None))
        earlier = (
            run.settings | {"seed": run.seed, "topics": run.settings["topics"] and len(run.topics)}
            if run
            else {}
        )
        for name, option in self._options.items():
            value = earlier.get(name, option.default)
            self.fields[name].setValue(int(option.least) - 1 if value is None else value)
            if name not in ("topics", "encoder"):
                self._form.addRow(option.label, self.fields[name])
        self.models.currentIndexChanged.connect(self._show_fields)
        self.models.setCurrentIndex(
            list(MODELS).index(model or (run.model if run else DEFAULT_MODEL))
        )
        self._summary.setFixedWidth(420)
        self.fill(self._form)
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._show_fields()
        self.fields["topics"].setFocus()
        self.fields["topics"].selectAll()
        workspace.runner.start(None, lambda _: project.characters(), self._estimate)

    def _estimate(self, characters: int) -> None:
        if self.is_open:
            self.fields["encoder"].set_characters(characters)

    @property
    def model(self) -> str:
        return str(self.models.currentData())

    def _names(self) -> list[str]:
        return [option.name for option in MODELS[self.model].settings.options()] + ["seed"]

    @property
    def settings(self) -> dict[str, Any]:
        values = {name: self.fields[name].value() for name in self._names()}
        return values | (
            {"topics": None} if values["topics"] < self._options["topics"].least else {}
        )

    def _show_fields(self) -> None:
        self._summary.setText(MODELS[self.model].summary)
        for name, field in self.fields.items():
            wanted = name in ("topics", "encoder") or self._advanced.isChecked()
            self._form.setRowVisible(field, wanted and name in self._names())
