"""A form whose fields come from a model's settings."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from topicloom.options import SEED, Option
from topicloom.text.encoders import catalogue
from topicloom.wording import duration
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import add_field, button, combo, framed, label, refill, row, stack
from topicloom_gui.workspace import Workspace

_BASIC = ("topics", "encoder")


class EncoderField(QWidget):
    def __init__(self, trained: Mapping[str, tuple[str, str]]) -> None:
        """`trained` offers more encoders, each with a title and a note."""
        super().__init__()
        self._trained = trained
        self.choice, self.other = combo("Encoder", 30), QLineEdit()
        self.other.setAccessibleName("Another encoder")
        self.other.setPlaceholderText("A sentence-transformers model's name, or a folder")
        self._note, self._characters = label(role="muted", wrap=True), 0
        self._other_row = framed(row(self.other, button("Folder…", self._browse)))
        known = [(each.title, name) for name, each in catalogue.ENCODERS.items()]
        known += [(title, name) for name, (title, _) in trained.items()]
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
        elif name in self._trained:
            note = self._trained[name][1]
        else:
            note = self._cost(name) if name else "A named model is downloaded once."
        self._note.setText(f"{note} Your texts stay on this computer.")


class _Choice(QComboBox):
    def __init__(self, choices: tuple[str, ...]) -> None:
        super().__init__()
        refill(self, [(choice[0].upper() + choice[1:], choice) for choice in choices])

    def value(self) -> str:
        return str(self.currentData())

    def setValue(self, choice: str) -> None:
        self.setCurrentIndex(self.findData(choice))


class _FileField(QWidget):
    def __init__(self, option: Option) -> None:
        super().__init__()
        line = QLineEdit(placeholderText="Optional: trained on your texts if empty")
        line.setToolTip(option.help)
        line.setAccessibleName(option.label)
        self.value, self.setValue = line.text, line.setText
        browse = partial(files.ask_for_texts, self, lambda path: line.setText(str(path)))
        self.setLayout(row(line, button("File…", browse)))


def _field(option: Option) -> Any:
    field: Any
    if option.kind is str and not option.choices:
        return _FileField(option)
    if option.choices:
        field = _Choice(option.choices)
    else:
        decimals = 4 if 0 < option.least < 0.001 else 3
        field = QSpinBox() if option.kind is int else QDoubleSpinBox(decimals=decimals)
        field.setSingleStep(1 if option.kind is int else option.default / 2)
        # A step below the least stands for "not given".
        least = option.least - (option.default is None)
        field.setRange(option.kind(least), option.kind(option.most))
        field.setSpecialValueText("Pick for me" * (option.default is None))
    field.setToolTip(option.help)
    field.setFixedWidth(130)
    return field


class SettingsDialog(Dialog):
    """A field for each option. All but the count and the encoder wait behind "Advanced"."""

    def __init__(
        self, title: str, options: Iterable[Option], encoder: EncoderField, parent: QWidget
    ) -> None:
        super().__init__(title, title, parent)
        self._options = {option.name: option for option in [*options, SEED]}
        self.fields: dict[str, Any] = {
            name: encoder if name == "encoder" else _field(option)
            for name, option in self._options.items()
        }
        self.advanced = button("Advanced", self.show_fields)
        self.advanced.setCheckable(True)
        self.form = QFormLayout(horizontalSpacing=16, verticalSpacing=10)
        for name in _BASIC:
            add_field(self.form, self._options[name].label, self.fields[name])
        self.form.addRow("", row(self.advanced, None))
        for name, option in self._options.items():
            if name not in _BASIC:
                add_field(self.form, option.label, self.fields[name])
        encoder.setFixedWidth(420)

    def start_from(
        self,
        earlier: Mapping[str, Any],
        workspace: Workspace,
        characters: Callable[[], int] | None = None,
    ) -> None:
        """`characters` counts what will be encoded, if that is not the project's texts."""
        for name, option in self._options.items():
            value = earlier.get(name, option.default)
            self.fields[name].setValue(int(option.least) - 1 if value is None else value)
        self.fill(self.form)
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.show_fields()
        (self.fields["topics"] if "topics" in self.names() else self.ok).setFocus()
        self.fields["topics"].selectAll()
        workspace.runner.start(
            None, lambda _: (characters or workspace.project.characters)(), self._estimate
        )

    def _estimate(self, characters: int) -> None:
        if self.is_open:
            self.fields["encoder"].set_characters(characters)

    def names(self) -> list[str]:
        """The options that apply just now."""
        return list(self._options)

    @property
    def settings(self) -> dict[str, Any]:
        values = {name: self.fields[name].value() for name in [*self.names(), "seed"]}
        is_open = self.fields["topics"].value() < self._options["topics"].least
        return values | ({"topics": None} if is_open else {})

    def show_fields(self) -> None:
        for name, field in self.fields.items():
            wanted = name in _BASIC or self.advanced.isChecked()
            self.form.setRowVisible(field, wanted and name in [*self.names(), "seed"])
