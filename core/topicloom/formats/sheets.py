"""Workbooks: xlsx, xls and ods in, and xlsx out."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from typing import Any

from topicloom.background import start, wait_for
from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import grid, kinds
from topicloom.formats.table import How, Table, joined
from topicloom.jobs import Job
from topicloom.records import ALL_SHEETS

_DOMINANT = 3
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?", re.ASCII)


def spelled(value: Any) -> str:
    """As the cell would stand in a CSV file."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    return as_text(value) if isinstance(value, str | bool) else str(value)


def read(path: Path, how: How, job: Job) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    def load() -> dict[str, Any]:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            return {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in shown}

    try:
        sheets = {name: s for name, s in wait_for(start(load, True), job.check).items() if s.height}
    except CalamineError as error:
        if "limit" in str(error).lower():
            raise TopicloomError(
                f"A sheet of {path.name} spans over 100 million cells. Clear stray cells far "
                "from the table, or save it as CSV."
            ) from error
        if path.suffix.lower() == ".doc":
            raise TopicloomError(
                f"{path.name} is in Word's old format. Save it as .docx."
            ) from error
        raise kinds.damaged(path) from error
    if not sheets:
        return Table(path)

    def table_of(name: str) -> Table:
        # The rows start at the top of the sheet, and the cells at its first used column.
        rows = (tuple(map(spelled, row)) for row in sheets[name].iter_rows())
        return grid.read(path, enumerate(rows, 1), how.has_header, job)

    if how.sheet == ALL_SHEETS:
        name, table = ALL_SHEETS, joined(path, "sheet", {name: table_of(name) for name in sheets})
    else:
        name = _chosen(path, {name: s.height * s.width for name, s in sheets.items()}, how)
        table = table_of(name)
        if rest := ", ".join(f"“{other}”" for other in sheets if other != name):
            table.report.notes.append(f"Read the sheet “{name}”, and not {rest} (--sheet).")
    table.sheets, table.sheet = list(sheets), name
    return table


def _chosen(path: Path, sizes: dict[str, int], how: How) -> str:
    largest, *rest = sorted(sizes, key=sizes.__getitem__, reverse=True)
    if how.sheet is None and (
        how.is_preview or not rest or sizes[largest] >= _DOMINANT * sizes[rest[0]]
    ):
        return largest
    for name in sizes:
        if name.strip().casefold() == str(how.sheet).strip().casefold():
            return name
    cause = "several sheets with data" if how.sheet is None else f"no sheet “{how.sheet}” with data"
    raise TopicloomError(
        f"{path.name} has {cause}. Choose one (--sheet), or * for all: {', '.join(sizes)}."
    )


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A text is written as a string, so that it can never be a formula or a link."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True})
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    try:
        for at, row in enumerate(chain([columns], rows)):
            if at == _MOST_ROWS or len(row) > _MOST_COLUMNS:
                raise TopicloomError(
                    "This table is too large for a sheet. Export it as CSV or Parquet."
                )
            for column, cell in enumerate(row):
                if type(cell) in (int, float):
                    sheet.write_number(at, column, cell)
                elif type(cell) is bool:
                    sheet.write_boolean(at, column, cell)
                elif len(text := as_text(cell)) > _MOST_CHARACTERS:
                    raise TopicloomError(
                        f"Row {at + 1} has a cell of over {_MOST_CHARACTERS:,} characters, which a "
                        "sheet would cut short. Export it as CSV, JSON Lines or Parquet."
                    )
                elif at and _NUMBER.fullmatch(text) and spelled(float(text)) == text != "-0":
                    sheet.write_number(at, column, float(text))
                elif text:
                    sheet.write_string(at, column, text, None if at else bold)
                if at == 1:
                    width = max(len(columns[column]), len(as_text(cell)))
                    sheet.set_column(column, column, min(max(width + 3, 10), 70))
    finally:
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
