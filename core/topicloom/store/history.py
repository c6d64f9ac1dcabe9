"""Undo for every table at once: temporary triggers report the SQL that reverses each write."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlite_utils import Database

# Bulk rows are written hidden and published by a flag in another table, which is what undo flips.
_BULK_TABLES = (
    "texts",
    "turns",
    "articles",
    "arrays",
    "embeddings",
    "images",
    "revisions",
    "deletions",
    "results",
    "tasks",
    "search",
    "sqlite_",
)


@dataclass(frozen=True)
class Step:
    label: str
    inverse: tuple[str, ...]


def watch(db: Database, report: Callable[[str, str], None]) -> None:
    """Call `report(table, inverse SQL)` for every row that this connection writes."""
    db.conn.create_function("report_write", 2, report)
    for table in db.table_names():
        if table.startswith(_BULK_TABLES):
            continue
        columns = [column.name for column in db.table(table).columns]
        assignments = " || ', ' || ".join(f"'{name} = ' || quote(old.{name})" for name in columns)
        values = " || ', ' || ".join(f"quote(old.{name})" for name in columns)
        inverses = {
            "INSERT": f"'DELETE FROM {table} WHERE rowid = ' || new.rowid",
            "UPDATE": f"'UPDATE {table} SET ' || {assignments} || ' WHERE rowid = ' || new.rowid",
            "DELETE": f"'INSERT INTO {table} VALUES (' || {values} || ')'",
        }
        for event, inverse in inverses.items():
            db.execute(
                f"CREATE TEMP TRIGGER watch_{table}_{event} AFTER {event} ON main.{table}"
                f" BEGIN SELECT report_write('{table}', {inverse}); END"
            )
