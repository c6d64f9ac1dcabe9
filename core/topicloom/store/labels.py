"""The list of classes, and the labels that turns were given after their import.

A file's own labels stay in its turns as they were spelled, and `class_spellings` says which class
each spelling means. So merging or removing a class never rewrites the turns.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from topicloom.store.database import Store


@dataclass(frozen=True)
class Labels:
    names: dict[int, str]  # By class id.
    examples: dict[int, list[int]]  # The turns that a found class was made from.
    suggested: set[int]  # Found classes that nobody has renamed, merged or used.
    spellings: dict[tuple[int, str], int]  # By import and spelling.
    classes: dict[int, int | None]  # By turn. None takes the file's label away.
    articles: dict[int, str]


_UNTOUCHED = (
    "suggested AND id NOT IN (SELECT class_id FROM labelled_classes WHERE class_id IS NOT NULL)"
)


def load(store: Store) -> Labels:
    with store.read() as db:
        listed = db.execute(
            f"SELECT id, name, examples, {_UNTOUCHED} FROM classes ORDER BY id"
        ).fetchall()
        spellings = db.execute("SELECT import_id, spelling, class_id FROM class_spellings")
        return Labels(
            {id: name for id, name, *_ in listed},
            {id: json.loads(examples) for id, _, examples, _ in listed},
            {id for id, *_, untouched in listed if untouched},
            {(import_id, spelling): id for import_id, spelling, id in spellings},
            dict(db.execute("SELECT turn, class_id FROM labelled_classes").fetchall()),
            dict(db.execute("SELECT turn, title FROM labelled_articles").fetchall()),
        )


def add_class(db: Database, name: str, examples: Sequence[int] = ()) -> int:
    [(class_id,)] = db.execute(
        "INSERT INTO classes (name, examples, suggested) VALUES (?, ?, ?) RETURNING id",
        (name, json.dumps(examples), bool(examples)),
    )
    return int(class_id)


def drop_suggested(db: Database) -> None:
    db.execute(f"DELETE FROM classes WHERE {_UNTOUCHED}")


def rename_class(db: Database, class_id: int, name: str) -> None:
    db.execute("UPDATE classes SET name = ?, suggested = 0 WHERE id = ?", (name, class_id))


def merge_class(db: Database, class_id: int, into: int, examples: Sequence[int]) -> None:
    for table in ("class_spellings", "labelled_classes"):
        db.execute(f"UPDATE {table} SET class_id = ? WHERE class_id = ?", (into, class_id))
    db.execute(
        "UPDATE classes SET examples = ?, suggested = 0 WHERE id = ?", (json.dumps(examples), into)
    )
    remove_class(db, class_id)


def remove_class(db: Database, class_id: int) -> None:
    db.execute("DELETE FROM class_spellings WHERE class_id = ?", [class_id])
    db.execute("UPDATE labelled_classes SET class_id = NULL WHERE class_id = ?", [class_id])
    db.execute("DELETE FROM classes WHERE id = ?", [class_id])


def spell(db: Database, import_id: int, meanings: Mapping[str, int]) -> None:
    db.conn.executemany(
        "INSERT INTO class_spellings VALUES (NULL, ?, ?, ?)",
        [(import_id, spelling, class_id) for spelling, class_id in meanings.items()],
    )
    db.execute(
        "UPDATE classes SET suggested = 0 WHERE id IN (SELECT class_id FROM class_spellings)"
    )


def set_classes(db: Database, by_turn: Iterable[tuple[int, int | None]]) -> None:
    db.conn.executemany(
        "INSERT INTO labelled_classes VALUES (?, ?) ON CONFLICT DO UPDATE"
        " SET class_id = excluded.class_id WHERE class_id IS NOT excluded.class_id",
        by_turn,
    )


def set_articles(db: Database, by_turn: Iterable[tuple[int, str]]) -> None:
    db.conn.executemany(
        "INSERT INTO labelled_articles VALUES (?, ?) ON CONFLICT DO UPDATE"
        " SET title = excluded.title WHERE title != excluded.title",
        by_turn,
    )
