"""The codebook. A removed code keeps its row, since judgments name it."""

import json
from collections.abc import Iterable

from topicloom.records import Code
from topicloom.store.database import Store


def listed(store: Store, removed: bool = False) -> list[Code]:
    """With `removed`, those too."""
    with store.read() as db:
        query = (
            "SELECT topic, name, definition, examples FROM codes WHERE NOT removed OR ? ORDER BY id"
        )
        rows = db.execute(query, [removed]).fetchall()
    return [
        Code(topic, name, definition, json.loads(more)) for topic, name, definition, more in rows
    ]


def used_ids(store: Store) -> set[int]:
    """Numbers that mean some topic in any run."""
    with store.read() as db:
        rows = db.execute(
            "SELECT value FROM runs, json_each(summary, '$.used_ids') UNION SELECT topic FROM codes"
            " UNION SELECT topic FROM topic_names UNION SELECT topic FROM anchors"
        ).fetchall()
    return {topic for (topic,) in rows}


def put(store: Store, codes: Iterable[Code], undo_label: str | None) -> None:
    with store.write(undo_label) as db:
        db.conn.executemany(
            "INSERT INTO codes (topic, name, definition, examples) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET name = excluded.name, definition = excluded.definition,"
            " examples = excluded.examples, removed = 0, merged_into = NULL",
            [(c.topic, c.name, c.definition, json.dumps(c.examples)) for c in codes],
        )


def remove(store: Store, topic: int) -> None:
    with store.write("Remove code") as db:
        db.execute("UPDATE codes SET removed = 1 WHERE topic = ?", [topic])


def merge(store: Store, topics: Iterable[int], into: Code) -> None:
    with store.write("Merge codes") as db:
        db.conn.executemany(
            "UPDATE codes SET removed = 1, merged_into = ? WHERE ? IN (topic, merged_into)",
            [(into.topic, topic) for topic in topics],
        )
        db.execute(
            "UPDATE codes SET definition = ?, examples = ? WHERE topic = ?",
            (into.definition, json.dumps(into.examples), into.topic),
        )


def merges(store: Store) -> dict[int, int]:
    """What each merged code is read as. Judgments are stored as they were given."""
    with store.read() as db:
        return dict(db.execute("SELECT topic, merged_into FROM codes WHERE merged_into").fetchall())
