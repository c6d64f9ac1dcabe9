"""Projects that full_project.py built with each released format."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from topicloom import Project


def rows_in(path, columns=None):
    with closing(sqlite3.connect(path)) as db:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'search%'"
        columns = columns or {
            table: ", ".join(row[1] for row in db.execute(f"PRAGMA table_info({table})"))
            for (table,) in db.execute(tables).fetchall()
        }
        return columns, [db.execute(f"SELECT {c} FROM {t}").fetchall() for t, c in columns.items()]


@pytest.mark.parametrize(
    "packed", sorted(Path(__file__).parents[1].glob("released/*.xz")), ids=lambda each: each.stem
)
def test_a_released_project_opens_whole_and_work_goes_on(packed, tmp_path):
    (path := tmp_path / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    columns, before = rows_in(path)
    Project(path).close()
    assert rows_in(path, columns)[1] == before
    with Project(path) as project:
        assert "Named" in [each.name for each in project.run.topics]
        assert "Coast" in [each.name for each in project.maps.current.regions]
        assert "Opening" in project.dialogues.current.classes
        project.delete_texts(["t9"])
        assert len(project.refit().numbers) == len(project.find())
        project.export("report", tmp_path / "report.html")
