"""Imports: written hidden in short batches, published with one commit, swept if never shown."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from topicloom.errors import TopicloomError
from topicloom.records import Roles
from topicloom.store import preferences
from topicloom.store.database import Store
from topicloom.text.scripts import spaced_out

_BATCH_ROWS = 1500
_BATCH_CHARACTERS = 300_000


@dataclass(frozen=True)
class Import:
    id: int
    source: str
    columns: list[str]
    roles: Roles


class NewText(NamedTuple):
    id: str
    digest: int
    text: str
    cells: str


def visible(store: Store, kind: str = "texts") -> list[Import]:
    with store.read() as db:
        rows = db.execute(
            "SELECT id, source, columns, text_column, id_column, tag_column, date_column"
            " FROM imports WHERE visible AND kind = ? ORDER BY id",
            [kind],
        ).fetchall()
    return [
        Import(id, source, json.loads(names), Roles(*roles)) for id, source, names, *roles in rows
    ]


def column_names(store: Store) -> list[str]:
    return list(dict.fromkeys(name for each in visible(store) for name in each.columns))


def _digest(source: Path) -> str:
    # Enough to know the file again, without putting the user's folders in a file that is shared.
    return hashlib.blake2b(os.fsencode(source.resolve()), digest_size=8).hexdigest()


def note_sources(store: Store, paths: Iterable[Path]) -> None:
    """Files of answers are no imports of texts, but must not be written over either."""
    known = preferences.recall(store, "sources") or []
    preferences.remember(store, "sources", sorted({*known, *map(_digest, paths)}))


def is_source(store: Store, path: Path) -> bool:
    with store.read() as db:
        query = "SELECT 1 FROM imports WHERE visible AND source_digest = ?"
        found = db.execute(query, [_digest(path)]).fetchall()
    return path.exists() and (
        bool(found) or _digest(path) in (preferences.recall(store, "sources") or [])
    )


def begin(store: Store, kind: str, source: Path, columns: list[str], roles: Roles) -> int:
    with store.write() as db:
        [(import_id,)] = db.execute(
            "INSERT INTO imports (kind, source, source_digest, columns, text_column, id_column,"
            " tag_column, date_column) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            (kind, source.name, _digest(source), json.dumps(columns), *astuple(roles)),
        )
    store.own_imports.add(import_id)
    return int(import_id)


class Revision(NamedTuple):
    """A text as it is, and as it will be while its import is visible."""

    number: int
    old: NewText
    new: NewText


def stage(
    store: Store, source: Path, columns: list[str], roles: Roles, rows: Iterable[NewText | Revision]
) -> int | None:
    """None if there was nothing to store."""
    import_id, rows = None, iter(rows)
    while batch := list(_batch(rows)):
        import_id = import_id or begin(store, "texts", source, columns, roles)
        if new := [(*row, spaced_out(row.text)) for row in batch if isinstance(row, NewText)]:
            _write_batch(store, import_id, new)
        if revised := [row for row in batch if isinstance(row, Revision)]:
            _write_revisions(store, import_id, revised)
    return import_id


def _batch(rows: Iterator[NewText | Revision]) -> Iterator[NewText | Revision]:
    size = 0
    for row in islice(rows, _BATCH_ROWS):
        yield row
        text = row.new if isinstance(row, Revision) else row
        if (size := size + len(text.text) + len(text.cells)) > _BATCH_CHARACTERS:
            return


def _write_revisions(store: Store, import_id: int, revised: list[Revision]) -> None:
    """A trigger swaps the two versions whenever the import is shown or hidden."""
    rows = [
        (
            import_id,
            is_new,
            number,
            *side[1:],
            spaced_out(side.text) if old.text != new.text else None,
        )
        for number, old, new in revised
        for is_new, side in enumerate((old, new))
    ]
    with store.write() as db:
        db.conn.executemany("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    store.give_way()


def _write_batch(store: Store, import_id: int, batch: list[tuple[str, int, str, str, str]]) -> None:
    # One statement for all rows: each call into SQLite has to win back the interpreter lock.
    values = "VALUES " + ", ".join(["(?, ?, ?, ?, ?)"] * len(batch))
    with store.write() as db:
        [(last,)] = db.execute(
            "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'texts'"
        )
        db.conn.execute(
            f"INSERT INTO texts SELECT column1, {import_id}, column2, column3, column4, column5"
            f" FROM ({values})",
            [cell for n, row in enumerate(batch, last + 1) for cell in (n, *row[:4])],
        )
        db.conn.execute(
            "INSERT INTO search (rowid, text) VALUES " + ", ".join(["(?, ?)"] * len(batch)),
            [cell for n, row in enumerate(batch, last + 1) for cell in (n, row[4])],
        )
    store.give_way()


def publish(
    store: Store,
    staged: list[int],
    checked_against: list[int],
    kind: str,
    also: Callable[[Database], None] | None = None,
    verb: str = "Import",
) -> None:
    with store.write(f"{verb} {kind}") as db:
        if [each.id for each in visible(store, kind)] != checked_against:
            raise TopicloomError(
                f"The project's {kind} were changed elsewhere in the meantime, so "
                f"nothing was done. Try again."
            )
        for import_id in staged:
            db.execute("UPDATE imports SET visible = 1 WHERE id = ?", [import_id])
        if also:
            also(db)


def unindex(db: Database, condition: str, import_id: int) -> None:
    db.conn.create_function("spaced_out", 1, spaced_out)
    db.execute(
        "INSERT INTO search (search, rowid, text)"
        f" SELECT 'delete', number, spaced_out(text) FROM texts WHERE {condition}",
        [import_id],
    )
    # Until the index is merged, it still holds the deleted words.
    db.execute("INSERT INTO search (search) VALUES ('optimize')")


def sweep(store: Store) -> None:
    """Delete cancelled and undone imports. Another program's may be under way, so give it a day."""
    with store.read() as db:
        hidden = db.execute(
            "SELECT id, created < datetime('now', '-1 day') FROM imports WHERE NOT visible"
        ).fetchall()
        revised = {row[0] for row in db.execute("SELECT DISTINCT import_id FROM revisions")}
    for import_id in revised & store.own_imports:
        # Nothing can undo it now, and a correction may have been made to take something out.
        with store.write() as db:
            db.execute("DELETE FROM revisions WHERE import_id = ?", [import_id])
            db.execute("INSERT INTO search (search) VALUES ('optimize')")
    for import_id, abandoned in hidden:
        if abandoned or import_id in store.own_imports:
            with store.write() as db:
                unindex(db, "import_id = ?", import_id)
                db.execute("DELETE FROM texts WHERE import_id = ?", [import_id])
                db.execute("DELETE FROM imports WHERE id = ?", [import_id])
