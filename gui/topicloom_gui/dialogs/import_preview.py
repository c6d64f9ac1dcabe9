"""A look at a file before it is imported, with its columns' roles guessed and changeable."""

import os
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QWidget

from topicloom.project import Project
from topicloom.records import FORMATS, Preview
from topicloom.wording import counted
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.jobs import Latest, Runner
from topicloom_gui.widgets.basic import (
    button,
    combo,
    framed,
    label,
    one_line,
    refill,
    row,
    stack,
    table,
)

_ROLES = {"text": "Text", "id": "Id", "tag": "Tags", "date": "Date"}
_WITHOUT = {"text": "Choose…", "id": "None: number them", "tag": "None", "date": "None"}


def _free_path(source: Path) -> Path:
    folder = source.absolute().parent
    if not os.access(folder, os.W_OK):
        folder = platformdirs.user_documents_path()
        folder = folder if folder.is_dir() else Path.home()
    names = (f"{source.stem}{f' {n}' * (n > 1)}{files.SUFFIX}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


class ImportDialog(Dialog):
    def __init__(self, path: Path, runner: Runner, current: Path | None, parent: QWidget) -> None:
        """`current` is the open project, if the texts may be added to it."""
        super().__init__(f"Import {path.name}", "Import", parent)
        self._path, self._query = path, Latest(runner, self._show, self._refuse)
        self.summary, self._where = label(wrap=True), label(role="muted", wrap=True)
        self.format = combo("Read as", 22)
        refill(self.format, [("What it looks like", None), *((v, k) for k, v in FORMATS.items())])
        self.format.setEnabled(not path.is_dir())
        self.format.currentIndexChanged.connect(self._read)
        self.roles = {role: combo(title) for role, title in _ROLES.items()}
        self._rows, self._table = QStandardItemModel(self), table("First rows")
        self._table.setModel(self._rows)
        for box in self.roles.values():
            box.currentIndexChanged.connect(self._mark_roles)
        pickers = [
            stack(label(_ROLES[role], "heading"), box, gap=4) for role, box in self.roles.items()
        ]
        change = button("Change…", self._ask_where, "link")
        self.start_new = button("Start a new project instead", self._start_new, "link")
        place = framed(line := row(self._where, self.start_new, change))
        line.setStretch(0, 1)
        self.fill(
            row(*pickers, stack(label("Read as", "heading"), self.format, gap=4)),
            self._table,
            self.summary,
            place,
        )
        self._keep_in(current or _free_path(path))
        self.resize(940, 540)
        self._read()

    @property
    def choices(self) -> dict[str, Any]:
        roles = {role: box.currentData() or "" for role, box in self.roles.items()}
        return roles | {"format": self.format.currentData()}

    def _ask_where(self) -> None:
        files.ask_for_new_project(self, self.project_path, self._keep_in)

    def _start_new(self) -> None:
        self._keep_in(_free_path(self._path))

    def _keep_in(self, path: Path) -> None:
        self.project_path = path
        self.start_new.setVisible(path.exists())
        verb = "The texts will be added to" if path.exists() else "The project will be kept in"
        self._where.setText(f"{verb} {path}")

    def _read(self) -> None:
        path, format = self._path, self.format.currentData()
        self.ok.setEnabled(False)
        self.summary.setText("Reading…")
        self._query.ask(lambda job: Project.preview(path, format, job))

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
        for cells in preview.rows:
            self._rows.appendRow([QStandardItem(one_line(cell)) for cell in cells[:200]])
        for role, box in self.roles.items():
            guess = getattr(preview.roles, role)
            refill(box, [(_WITHOUT[role], None), *((name, name) for name in preview.columns)])
            box.setCurrentIndex(preview.columns.index(guess) + 1 if guess else 0)
        found = f"{counted(preview.total, 'row')}. Every column is kept as it is."
        if preview.roles.text is None:
            found = "No column seems to hold text. Choose one above, or another file."
        self.summary.setText(" ".join([found, *preview.notes]))
        self._mark_roles()
        self.ok.setFocus()

    def _mark_roles(self) -> None:
        text, header = self.roles["text"].currentIndex() - 1, self._table.horizontalHeader()
        self.ok.setEnabled(text >= 0)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        self._table.resizeColumnsToContents()
        widths = [min(header.sectionSize(n) + 12, 180) for n in range(header.count())]
        for column, width in enumerate(widths):
            spare = self._table.viewport().width() - sum(widths) + width
            header.resizeSection(column, max(spare, 320) if column == text else width)
