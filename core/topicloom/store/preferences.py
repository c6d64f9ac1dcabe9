"""The user's stop-word edits, and the small things that a window remembers about a project."""

import json
from typing import Any

from topicloom.store.database import Store


def recall(store: Store, key: str) -> Any:
    with store.read() as db:
        rows = db.execute("SELECT value FROM preferences WHERE key = ?", [key]).fetchall()
    return json.loads(rows[0][0]) if rows else None


def remember(store: Store, key: str, value: Any, undo_label: str | None = None) -> None:
    if recall(store, key) != value:
        with store.write(undo_label) as db:
            query = "INSERT INTO preferences VALUES (?, ?)"
            db.execute(
                f"{query} ON CONFLICT DO UPDATE SET value = excluded.value",
                (key, json.dumps(value)),
            )


def stop_word_edits(store: Store) -> dict[str, bool]:
    """Words that the user added (True) to the language's own list, or took off it (False)."""
    with store.read() as db:
        rows = db.execute("SELECT word, ignored FROM stop_words ORDER BY word").fetchall()
    return {word: bool(ignored) for word, ignored in rows}


def edit_stop_words(store: Store, edits: dict[str, bool]) -> None:
    with store.write("Edit stop words") as db:
        db.conn.executemany(
            "INSERT INTO stop_words (word, ignored) VALUES (?, ?) ON CONFLICT DO UPDATE"
            " SET ignored = excluded.ignored WHERE ignored != excluded.ignored",
            edits.items(),
        )
