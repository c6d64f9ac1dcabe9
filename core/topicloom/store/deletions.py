"""Deleting texts. It is stored as an import, so runs, caches and undo follow it as they do those.

An erased text keeps an empty row, because earlier runs count on its place.
"""

import json
from itertools import batched

from sqlite_utils import Database

from topicloom.jobs import Job
from topicloom.store import imports
from topicloom.store.database import Store

_BATCH = 5000
_CHOSEN = "(SELECT value FROM json_each(:numbers))"
_OF_PAIRS = [
    f"{table} WHERE (a IN {_CHOSEN} OR b IN {_CHOSEN})"
    for table in ("answers", "checks", "known_pairs")
]
_ITEMS = f"items WHERE text IN {_CHOSEN}"
_JUDGMENTS = f"judgments WHERE item IN (SELECT id FROM {_ITEMS})"


def judgments_on(store: Store, numbers: list[int]) -> int:
    """Of every kind, but without skips."""
    answers, checks, known = _OF_PAIRS
    parts = (
        f"{answers} AND same_votes + different_votes > 0",
        f"{checks} AND same IS NOT NULL",
        known,
        f"{_JUDGMENTS} AND value IS NOT NULL",
        f"{_ITEMS} AND known IS NOT NULL",
    )
    with store.read() as db:
        query = " + ".join(f"(SELECT count(*) FROM {part})" for part in parts)
        [(count,)] = db.execute(f"SELECT {query}", {"numbers": json.dumps(numbers)})
    return int(count)


def delete(store: Store, numbers: list[int], job: Job) -> None:
    before = imports.visible(store)
    import_id = imports.begin(store, "texts", store.path, before[-1].columns, before[-1].roles)
    for batch in batched(numbers, _BATCH, strict=False):
        job.check()
        with store.write() as db:
            query = "INSERT INTO deletions SELECT value, ? FROM json_each(?)"
            db.execute(query, (import_id, json.dumps(batch)))
        store.give_way()

    def drop_judgments(db: Database) -> None:
        for part in (*_OF_PAIRS, _JUDGMENTS, _ITEMS, f"anchors WHERE text IN {_CHOSEN}"):
            db.execute(f"DELETE FROM {part}", {"numbers": json.dumps(numbers)})

    earlier = [each.id for each in before]
    imports.publish(store, [import_id], earlier, "texts", drop_judgments, "Delete")


def sweep(store: Store) -> None:
    """Erase what can no longer be undone. Another program may still want to, so give it a day."""
    with store.read() as db:
        waiting = db.execute(
            "SELECT DISTINCT i.id, created < datetime('now', '-1 day') FROM deletions d"
            " JOIN imports i ON i.id = d.import_id JOIN texts t USING (number)"
            " WHERE visible AND t.id != ''"
        ).fetchall()
    chosen = "number IN (SELECT number FROM deletions WHERE import_id = ?) AND id != ''"
    for import_id, abandoned in waiting:
        if abandoned or import_id in store.own_imports:
            with store.write() as db:
                imports.unindex(db, chosen, import_id)
                db.execute(
                    (
                        f"UPDATE texts SET id = '', digest = 0, text = '', cells = '{{}}' "
                        f"WHERE {chosen}"
                    ),
                    [import_id],
                )
