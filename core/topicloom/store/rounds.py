"""Rounds, their items, and people's judgments of them. A skip is a judgment with no value."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlite_utils import Database

from topicloom.records import CODES, NO_CODE, Category, Round
from topicloom.store import codes
from topicloom.store.database import Store


@dataclass(frozen=True)
class StoredItem:
    key: str
    text: int | None = None  # One of the project's, by number.
    content: str = ""
    image: str | None = None
    known: Any = None  # Like a judgment's value.
    # "offered" and "model" for topics; "options", "run" and "answer" in a study.
    details: dict[str, Any] = field(default_factory=dict)
    id: int = 0


class Judgment(NamedTuple):
    item: int
    annotator: str
    value: Any  # A label's place, a share for each choice, codes' topics, or None.
    seconds: float | None = None
    time: str | None = None


def _json(value: Any) -> str | None:
    return None if value is None else json.dumps(value)


def _reader(store: Store, round_id: int) -> Callable[[str | None], Any]:
    """From a stored answer to its value, in which a merged code stands for the one it joined."""
    with store.read() as db:
        kinds = db.execute("SELECT kind FROM rounds WHERE id = ?", [round_id]).fetchall()
    if kinds == [(CODES,)] and (merges := codes.merges(store)):
        return lambda said: said and list(dict.fromkeys(merges.get(t, t) for t in json.loads(said)))
    return lambda said: said and json.loads(said)


def listed(store: Store) -> list[Round]:
    with store.read() as db:
        rows = db.execute(
            "SELECT id, name, kind, categories, details,"
            " (SELECT count(*) FROM items WHERE round_id = r.id),"
            " (SELECT count(value) FROM items JOIN judgments ON item = items.id"
            " WHERE round_id = r.id) FROM rounds r ORDER BY id"
        ).fetchall()
    book = [Category(c.name, c.topic, c.definition) for c in codes.listed(store)]
    return [
        Round(
            id,
            name,
            kind,
            [*book, Category(NO_CODE, 0)]
            if kind == CODES
            else [Category(**c) for c in json.loads(names)],
            json.loads(more),
            *counts,
        )
        for id, name, kind, names, more, *counts in rows
    ]


def add(db: Database, name: str, kind: str, categories: list[Category], details: Any) -> int:
    [(round_id,)] = db.execute(
        "INSERT INTO rounds (name, kind, categories, details) VALUES (?, ?, ?, ?) RETURNING id",
        (name, kind, _json(list(map(vars, categories))), _json(details)),
    )
    return int(round_id)


def set_categories(db: Database, round_id: int, categories: list[Category]) -> None:
    db.execute(
        "UPDATE rounds SET categories = :new WHERE id = :id AND categories != :new",
        {"new": _json(list(map(vars, categories))), "id": round_id},
    )


def add_items(db: Database, round_id: int, new: Iterable[StoredItem]) -> dict[str, int]:
    """Returns the id of every item of the round."""
    db.conn.executemany(
        "INSERT INTO items (round_id, key, text, content, image, known, details)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (round_id, i.key, i.text, i.content, i.image, _json(i.known), _json(i.details))
            for i in new
        ],
    )
    return dict(db.execute("SELECT key, id FROM items WHERE round_id = ?", [round_id]).fetchall())


def rename(store: Store, round_id: int, name: str) -> None:
    with store.write("Rename round") as db:
        db.execute("UPDATE rounds SET name = ? WHERE id = ?", (name, round_id))


def delete(store: Store, round_id: int) -> None:
    with store.write("Delete round") as db:
        db.execute(
            "DELETE FROM judgments WHERE item IN (SELECT id FROM items WHERE round_id = ?)",
            [round_id],
        )
        db.execute("DELETE FROM items WHERE round_id = ?", [round_id])
        db.execute("DELETE FROM rounds WHERE id = ?", [round_id])


def items(store: Store, round_id: int, key: str | None = None) -> list[StoredItem]:
    with store.read() as db:
        rows = db.execute(
            "SELECT key, text, content, image, known, details, id FROM items"
            f" WHERE round_id = :round {'' if key is None else 'AND key = :key'} ORDER BY id",
            {"round": round_id, "key": key},
        ).fetchall()
    read = _reader(store, round_id)
    return [
        StoredItem(key, text, content, image, read(known), json.loads(details), id)
        for key, text, content, image, known, details, id in rows
    ]


def set_known(db: Database, item: int, value: Any) -> None:
    db.execute(
        "UPDATE items SET known = :new WHERE id = :id AND known IS NOT :new",
        {"new": _json(value), "id": item},
    )


def put(db: Database, new: Iterable[Judgment]) -> None:
    """Over the person's earlier judgment, though a skip never erases one."""
    db.conn.executemany(
        "INSERT INTO judgments (item, annotator, value, seconds, time)"
        " VALUES (?, ?, ?, ?, coalesce(?, strftime('%Y-%m-%dT%H:%M:%SZ'))) ON CONFLICT DO UPDATE"
        " SET value = excluded.value, seconds = excluded.seconds, time = excluded.time"
        " WHERE excluded.value IS NOT NULL AND value IS NOT excluded.value",
        [(item, who, _json(value), *rest) for item, who, value, *rest in new],
    )


def remove(store: Store, item: int, annotator: str) -> None:
    with store.write("Remove judgment") as db:
        db.execute("DELETE FROM judgments WHERE item = ? AND annotator = ?", (item, annotator))


def judgments(store: Store, round_id: int, annotator: str | None = None) -> list[Judgment]:
    with store.read() as db:
        rows = db.execute(
            "SELECT item, annotator, value, seconds, time FROM items JOIN judgments"
            " ON item = items.id WHERE round_id = ? AND annotator = coalesce(?, annotator)"
            " ORDER BY judgments.id",
            (round_id, annotator),
        ).fetchall()
    read = _reader(store, round_id)
    return [Judgment(item, who, read(value), *rest) for item, who, value, *rest in rows]


def add_image(store: Store, data: bytes) -> str:
    digest = hashlib.blake2b(data, digest_size=12).hexdigest()
    with store.write() as db:
        db.execute("INSERT OR IGNORE INTO images VALUES (?, ?)", (digest, data))
    return digest


def image(store: Store, digest: str) -> bytes:
    with store.read() as db:
        return b"".join(
            row[0] for row in db.execute("SELECT data FROM images WHERE digest = ?", [digest])
        )


def sweep(store: Store) -> None:
    """Delete the pictures of rounds that were undone or deleted."""
    unused = "FROM images WHERE digest NOT IN (SELECT image FROM items WHERE image IS NOT NULL)"
    with store.read() as db:
        found = db.execute(f"SELECT 1 {unused} LIMIT 1").fetchall()
    if found:
        with store.write() as db:
            db.execute(f"DELETE {unused}")
