"""Finished tasks of searches and simulations, so that a cancelled one goes on where it stopped."""

import json
from typing import Any

from topicloom.store.database import Store


def recall(store: Store, keys: list[str]) -> dict[str, Any]:
    with store.read() as db:
        query = "SELECT key, value FROM results WHERE key IN (SELECT value FROM json_each(?))"
        rows = db.execute(query, [json.dumps(keys)]).fetchall()
    return {key: json.loads(value) for key, value in rows}


def keep(store: Store, key: str, value: Any) -> None:
    with store.write() as db:
        db.execute("REPLACE INTO results VALUES (?, ?)", (key, json.dumps(value)))
