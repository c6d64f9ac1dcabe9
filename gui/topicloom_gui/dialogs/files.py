"""Choosing files and folders."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

SUFFIX = ".topicloom"
_PROJECTS = f"Topicloom projects (*{SUFFIX})"
_EXPORTS = {
    "CSV (*.csv)": "csv",
    "Excel (*.xlsx)": "xlsx",
    "Tab-separated (*.tsv)": "tsv",
    "JSON Lines (*.jsonl)": "jsonl",
    "Parquet (*.parquet)": "parquet",
}
_READ = (
    "csv tsv txt xlsx xls ods json jsonl ndjson parquet docx pdf html htm md vtt srt xml zip bz2 gz"
)
_PICTURES = {"PNG picture (*.png)": "png", "SVG drawing (*.svg)": "svg"}

Take = Callable[[Path], object]


def _dialog(parent: QWidget, title: str, filters: list[str], take: Take) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: take(Path(dialog.selectedFiles()[0])))
    return dialog


def ask_for_texts(parent: QWidget, take: Take) -> None:
    filters = [f"Tables and documents (*.{' *.'.join(_READ.split())})", "All files (*)"]
    _dialog(parent, "Choose a file", filters, take).open()


def ask_for_answers(parent: QWidget, take: Callable[[list[Path]], object]) -> None:
    filters = [f"Answers (*.json *.jsonl *.csv *.tsv *.zip *{SUFFIX})", "All files (*)"]
    dialog: QFileDialog = _dialog(
        parent, "Collect answers", filters, lambda _: take(list(map(Path, dialog.selectedFiles())))
    )
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def ask_for_project(parent: QWidget, take: Take) -> None:
    _dialog(parent, "Open project", [_PROJECTS, "All files (*)"], take).open()


def ask_for_folder(parent: QWidget, take: Take) -> None:
    dialog = _dialog(parent, "Choose a folder", [], take)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def _saving(dialog: QFileDialog, suggested: Path) -> QFileDialog:
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.setDirectory(str(suggested.parent))
    dialog.selectFile(suggested.name)
    return dialog


def ask_for_new_project(parent: QWidget, suggested: Path, take: Take) -> None:
    dialog = _saving(_dialog(parent, "Keep the project in", [_PROJECTS], take), suggested)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # An existing project is added to.
    dialog.open()


def ask_for_export(parent: QWidget, suggested: Path, take: Take, has_chart: bool = False) -> None:
    tables = _EXPORTS | _PICTURES if has_chart else _EXPORTS
    kinds = {".png": _PICTURES, ".html": {"Web page (*.html)": "html"}}.get(
        suggested.suffix, tables
    )
    dialog = _saving(_dialog(parent, "Export", list(kinds), take), suggested)
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(kinds[name]))
    dialog.open()
