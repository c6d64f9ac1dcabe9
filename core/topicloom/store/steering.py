"""What people have done to topics: their names, and the anchors of merges, splits and moves."""

from collections.abc import Callable, Mapping

import numpy as np
from sqlite_utils import Database

from topicloom.arrays import Ints
from topicloom.store.database import Store


def names(store: Store) -> dict[int, str]:
    with store.read() as db:
        query = "SELECT topic, name FROM {}"
        named = db.execute(query.format("topic_names")).fetchall()
        return dict(named + db.execute(query.format("codes WHERE NOT removed")).fetchall())


def _name(db: Database, topic: int, name: str) -> None:
    db.execute("DELETE FROM topic_names WHERE topic = ?", [topic])
    if name:
        db.execute("INSERT INTO topic_names VALUES (?, ?)", (topic, name))


def rename(store: Store, topic: int, name: str) -> None:
    with store.write("Rename topic") as db:
        _name(db, topic, name)
        if name:
            db.execute("UPDATE codes SET name = ? WHERE topic = ? AND NOT removed", (name, topic))


def anchors(store: Store) -> Ints:
    """A row each: the text's number, the topic's id, and whether a person moved that text."""
    with store.read() as db:
        rows = db.execute("SELECT text, topic, moved FROM anchors ORDER BY text").fetchall()
    return np.array(rows, np.int64).reshape(-1, 3)


def change(old: Ints, new: Ints, renamed: Mapping[int, str]) -> Callable[[Database], None]:
    """The writes that go into one undo step with a steered run."""
    before, after = ({tuple(row) for row in rows.tolist()} for rows in (old, new))

    def write(db: Database) -> None:
        db.conn.executemany("DELETE FROM anchors WHERE text = ?", [r[:1] for r in before ^ after])
        db.conn.executemany("INSERT INTO anchors VALUES (?, ?, ?)", after - before)
        for topic, name in renamed.items():
            _name(db, topic, name)

    return write


def release(store: Store) -> None:
    with store.write("Release merges, splits and moves") as db:
        db.execute("DELETE FROM anchors")
