"""A look at a file before it is imported, with its columns' roles guessed and changeable."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from topicloom.project import Project
from topicloom.records import ADDED, ALL_SHEETS, FORMATS, JUDGED, ROLES, Preview
from topicloom.wording import counted, one_line
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.jobs import Latest, Runner
from topicloom_gui.widgets.basic import button, combo, framed, label, refill, row, stack, table

_TITLES = {"tag": "Tags", "pairs": "Answers to pairs", "batch": "Answers to a batch"}
_WITHOUT = {
    "text": "Choose…",
    "title": "Choose…",
    "id": "None: number them",
    "dialogue": "All one",
    "turn": "In order",
    "item": "Choose…",
    "annotator": "All mine",
}


def _free_path(source: Path, is_pasted: bool) -> Path:
    folder = source.absolute().parent
    if is_pasted or not os.access(folder, os.W_OK):
        folder = platformdirs.user_documents_path()
        folder = folder if folder.is_dir() else Path.home()
    names = (f"{source.stem}{f' {n}' * (n > 1)}{files.SUFFIX}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def _titled(box: QComboBox) -> QWidget:
    return framed(stack(label(box.accessibleName(), "heading"), box, gap=4))


class ImportDialog(Dialog):
    def __init__(
        self,
        path: Path,
        runner: Runner,
        current: Path | None,
        kind: str | None,
        parent: QWidget,
        is_pasted: bool,
    ) -> None:
        """`current` is the open project, if the texts may be added to it. `kind` may be guessed."""
        super().__init__(f"Import {path.name}", "Import", parent)
        self._path, self._query = path, Latest(runner, self._show, self._refuse)
        self._columns: Sequence[str] = ()
        self.summary, self._where = label(wrap=True), label(role="muted", wrap=True)
        self.format = combo("Read as", 22)
        refill(self.format, [("Automatic", None), *((v, k) for k, v in FORMATS.items())])
        self.format.setEnabled(not path.is_dir())
        self.format.currentIndexChanged.connect(self._read)
        self.kind, self._wanted = combo("The file holds"), kind
        refill(self.kind, [(_TITLES.get(each, each.title()), each) for each in ROLES])
        self.kind.setCurrentIndex(self.kind.findData(kind if kind in ROLES else "texts"))
        self.kind.currentIndexChanged.connect(self._change_kind)
        order = dict.fromkeys(["title", *ROLES["dialogues"], *ROLES["texts"], *ROLES["labels"]])
        self.roles = {role: combo(_TITLES.get(role, role.title()), 6) for role in order}
        self._rows, self._table = QStandardItemModel(self), table("First rows")
        self._table.setModel(self._rows)
        for box in self.roles.values():
            box.currentIndexChanged.connect(self._mark_roles)
        self._pickers = {role: _titled(box) for role, box in self.roles.items()}
        self.sheet = combo("Sheet")
        self.sheet.activated.connect(self._read)
        self._sheet_picker = _titled(self.sheet)
        self._sheet_picker.hide()
        self.round, self.known = combo("Round", 18), QCheckBox("These are known answers")
        self.round.setEditable(True)
        self.offer_rounds([])
        self._round_picker = _titled(self.round)
        self.together, self.further = combo("Further text columns", 24), QListWidget()
        refill(
            self.together,
            [
                ("None", None),
                ("Are other questions", "questions"),
                ("Are joined to the text", "join"),
            ],
        )
        self.further.setAccessibleName("Which further columns")
        self.further.setFlow(QListWidget.Flow.LeftToRight)
        self.further.setWrapping(True)
        self.further.setSpacing(3)
        self.further.setFixedHeight(64)
        self._together_picker = _titled(self.together)
        self.together.currentIndexChanged.connect(self._show_pickers)
        change = button("Change…", self._ask_where, "link")
        self.start_new = button("Start a new project instead", self._start_new, "link")
        place = framed(line := row(self._where, self.start_new, change))
        line.setStretch(0, 1)
        self.fill(
            row(
                _titled(self.kind),
                _titled(self.format),
                self._sheet_picker,
                self._round_picker,
                self._together_picker,
                None,
            ),
            row(*self._pickers.values()),
            self.further,
            self.known,
            self._table,
            self.summary,
            place,
        )
        self._new_path = _free_path(path, is_pasted)
        self._keep_in(current or self._new_path)
        self.resize(940, 600)
        self._show_pickers()
        self._read()

    @property
    def choices(self) -> dict[str, Any]:
        kind = self.kind.currentData()
        columns = {role: self.roles[role].currentData() or "" for role in ROLES[kind]}
        found = {"kind": kind, "columns": columns, "format": self.format.currentData()}
        found["sheet"] = self.sheet.currentData()
        if kind == "texts" and (how := self.together.currentData()):
            items = map(self.further.item, range(self.further.count()))
            ticked = [each.text() for each in items if each.checkState() == Qt.CheckState.Checked]
            wanted = {columns.pop("text"), *ticked}
            found[how] = [name for name in self._columns if name in wanted]
        if kind in JUDGED:
            found["round"] = self.round.currentText()
        return found | ({"known": self.known.isChecked()} if kind in (*JUDGED, "pairs") else {})

    def offer_rounds(self, names: list[str]) -> None:
        self.round.clear()
        self.round.addItems(list(dict.fromkeys([self._path.stem, *names])))

    def _change_kind(self) -> None:
        self._wanted = self.kind.currentData()
        self._show_pickers()
        self._read()

    def _show_pickers(self) -> None:
        is_texts = self.kind.currentData() == "texts"
        self._together_picker.setVisible(is_texts)
        self.further.setVisible(is_texts and bool(self.together.currentData()))
        self._round_picker.setVisible(self.kind.currentData() in JUDGED)
        self.known.setVisible(self.kind.currentData() in (*JUDGED, "pairs"))
        for role, picker in self._pickers.items():
            picker.setVisible(role in ROLES[self.kind.currentData()])

    def _ask_where(self) -> None:
        files.ask_for_new_project(self, self.project_path, self._keep_in)

    def _start_new(self) -> None:
        self._keep_in(self._new_path)

    def _keep_in(self, path: Path) -> None:
        self.project_path = path
        self.start_new.setVisible(path.exists())
        verb = "This will be added to" if path.exists() else "The project will be kept in"
        self._where.setText(f"{verb} {path}")

    def _read(self) -> None:
        path, format, kind = self._path, self.format.currentData(), self._wanted
        sheet = self.sheet.currentData()
        self.ok.setEnabled(False)
        self.summary.setText("Reading…")
        self._query.ask(lambda job: Project.preview(path, format, job, kind, sheet))

    def _refuse(self, error: Exception) -> None:
        if self.is_open:
            self._rows.clear()
            self.summary.setText(str(error))
            for box in self.roles.values():
                refill(box, [])

    def _show(self, preview: Preview) -> None:
        if not self.is_open:
            return
        self._rows.clear()
        self._rows.setHorizontalHeaderLabels([one_line(name, 60) for name in preview.columns])
        self._columns = preview.columns
        self.further.clear()
        for name in preview.columns:
            QListWidgetItem(name, self.further).setCheckState(Qt.CheckState.Unchecked)
        for cells in preview.rows:
            self._rows.appendRow([QStandardItem(one_line(cell)) for cell in cells[:200]])
        refill(
            self.sheet,
            [*((name, name) for name in preview.sheets), ("All of them", ALL_SHEETS)]
            * bool(preview.sheets),
        )
        self.sheet.setCurrentIndex(self.sheet.findData(preview.sheet))
        self._sheet_picker.setVisible(len(preview.sheets) > 1)
        with QSignalBlocker(self.kind):
            self.kind.setCurrentIndex(self.kind.findData(preview.kind))
        self._show_pickers()
        for role, guess in preview.roles.items():
            box = self.roles[role]
            refill(
                box,
                [(_WITHOUT.get(role, "None"), None), *((name, name) for name in preview.columns)],
            )
            box.setCurrentIndex(preview.columns.index(guess) + 1 if guess else 0)
        found = (
            f"{counted(preview.total, 'row' if preview.kind == 'texts' else ADDED[preview.kind])}."
        )
        found += " Every column is kept as it is." * (preview.kind in ("texts", "dialogues"))
        if preview.roles.get("text", "") is None:
            found = "No column seems to hold text. Choose one above, or another file."
        self.summary.setText(" ".join([found, *preview.notes]))
        self._mark_roles()
        self.ok.setFocus()

    def _mark_roles(self) -> None:
        text, header = self.roles["text"].currentIndex() - 1, self._table.horizontalHeader()
        has_text = "text" in ROLES[self.kind.currentData()]
        text = text if has_text else -1
        self.ok.setEnabled(text >= 0 or not has_text)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        self._table.resizeColumnsToContents()
        widths = [min(header.sectionSize(n) + 12, 180) for n in range(header.count())]
        for column, width in enumerate(widths):
            spare = self._table.viewport().width() - sum(widths) + width
            header.resizeSection(column, max(spare, 320) if column == text else width)
