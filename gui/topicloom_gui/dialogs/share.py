"""Handing a batch of work to other people."""

from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from topicloom.crowd.settings import MOST_ITEMS, PAIRS
from topicloom.records import BATCH_FORMS, Round
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import Line, add_field, button, combo, label, refill, row
from topicloom_gui.workspace import Workspace


class ShareDialog(Dialog):
    def __init__(self, workspace: Workspace, shown: Round | None, parent: QWidget) -> None:
        super().__init__("Share a batch", "Write the batch", parent)
        self._stem, self._rounds = (
            workspace.project.path.stem,
            {r.name: r for r in workspace.rounds},
        )
        self.round, self.form = combo("What to ask", 30), combo("Send it as", 30)
        refill(
            self.round, [("Pairs", PAIRS)] * bool(workspace.roles) + [(n, n) for n in self._rounds]
        )
        self.round.setCurrentIndex(max(0, self.round.findData(shown and shown.name)))
        refill(self.form, [(title, name) for name, title in BATCH_FORMS.items()])
        self.people = QLineEdit(placeholderText="Names, with commas between")
        self.count, self.overlap = (
            QSpinBox(minimum=1),
            QSpinBox(value=2),
        )
        self.overlap.setSpecialValueText("Everyone")
        self.known = QSpinBox(minimum=-1, maximum=MOST_ITEMS, value=-1)
        self.known.setSpecialValueText("About one in eight")
        self.instructions = QPlainTextEdit(
            placeholderText="Shown with each task", tabChangesFocus=True
        )
        self.instructions.setFixedHeight(70)
        self._where, self._note = Line(""), label(role="muted", wrap=True)
        change = button("Change…", lambda: files.ask_for_folder(self, self._keep_under), "link")
        place = row(self._where, change)
        place.setStretch(0, 1)
        self._layout_of_fields = form = QFormLayout(verticalSpacing=10)
        for title, field in (
            ("Ask about", self.round), ("Send it as", self.form), ("To", self.people),
            ("Items", self.count), ("People for each item", self.overlap),
            ("Known answers mixed in", self.known), ("Instructions", self.instructions),
        ):  # fmt: skip
            add_field(form, title, field)
        self.masks = QCheckBox("Mask e-mail addresses and phone numbers")
        form.addRow("", self.masks)
        form.addRow(label("Folder"), place)
        self.fill(form, self._note)
        self.setMinimumWidth(560)
        self._keep_under(workspace.project.path.parent)
        self.round.currentIndexChanged.connect(self._change_round)
        self.form.currentIndexChanged.connect(self._change_form)
        for signal in (
            self.form.currentIndexChanged,
            self.people.textChanged,
            self.count.valueChanged,
            self.overlap.valueChanged,
        ):
            signal.connect(self._check)
        self._change_round()
        self.people.setFocus()

    def _keep_under(self, parent: Path) -> None:
        names = (parent / f"{self._stem} batch {n}" for n in count(1))
        self.folder = next(each for each in names if not each.exists())
        self._where.show_text(str(self.folder))

    def _change_form(self) -> None:
        if self.choices["overlap"] is None:
            self.masks.setChecked(True)

    def _change_round(self) -> None:
        round = self._rounds.get(self.round.currentData())
        details = round.details if round else {}
        size = round.items if round and not details.get("is_open") else None
        self.count.setMaximum(min(size or MOST_ITEMS, MOST_ITEMS))
        self.count.setValue(size or 100)
        self.overlap.setValue(details.get("overlap", 2) or 0)
        self._check()

    @property
    def choices(self) -> dict[str, Any]:
        names = [name.strip() for name in self.people.text().split(",") if name.strip()]
        is_personal = self.form.currentData() in ("page", "project")
        return {
            "round": self.round.currentData(),
            "form": self.form.currentData(),
            "people": names * is_personal,
            "overlap": min(self.overlap.value() or len(names), len(names)) if is_personal else None,
            "mask": self.masks.isChecked(),
            "count": self.count.value(),
            "known": None if self.known.value() < 0 else self.known.value(),
            "instructions": self.instructions.toPlainText().strip(),
        }

    def _check(self) -> None:
        given = self.choices
        is_personal, people = given["overlap"] is not None, len(given["people"])
        for field in (self.people, self.overlap):
            self._layout_of_fields.setRowVisible(field, is_personal)
        self.ok.setEnabled(bool(people) or not is_personal)
        each = (
            f"Each person gets about {round(given['count'] * given['overlap'] / people):,}. "
            if people
            else ""
        )
        self._note.setText(f"{each}A batch holds the texts to be judged, and nothing else.")
