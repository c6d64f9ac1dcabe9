"""Choosing among a project's fits. Each keeps the topic names and anchors that it last had."""

import json

from sqlite_utils import Database

from topicloom.records import MAP_MODEL, TRACKER, RunInfo
from topicloom.store.database import Store

LATEST_FIRST = "coalesce(fits.chosen_after, fits.id) DESC, fits.chosen_turn DESC"
_OF_TOPICS = (
    "FROM runs JOIN fits ON fits.id = fit_id JOIN imports ON imports.id = last_import"
    f" WHERE ready AND fits.visible AND imports.visible AND model NOT IN {(MAP_MODEL, TRACKER)}"
)
_STEERING = ("topic_names", "anchors")


def _current(db: Database) -> int | None:
    rows = db.execute(
        f"SELECT fit_id {_OF_TOPICS} AND part = '' ORDER BY {LATEST_FIRST} LIMIT 1"
    ).fetchall()
    return int(rows[0][0]) if rows else None


def listed(store: Store) -> list[RunInfo]:
    with store.read() as db:
        current = _current(db)
        rows = db.execute(
            "SELECT fit_id, max(runs.id), model, json_array_length(summary, '$.topics'), seed,"
            f" runs.created, name, summary ->> 'seconds', settings, part {_OF_TOPICS} "
            f"GROUP BY fit_id"
        ).fetchall()
    return [RunInfo(*row[:-2], json.loads(row[-2]), row[-1], row[0] == current) for row in rows]  # type: ignore[call-arg]


def names(store: Store, fit_id: int) -> dict[int, str]:
    """Of the topics of a fit that is not the current one."""
    with store.read() as db:
        [(kept,)] = db.execute("SELECT steering FROM fits WHERE id = ?", [fit_id])
    return dict(json.loads(kept).get("topic_names", []))


def put_aside(db: Database) -> None:
    """Call before another fit becomes current."""
    kept = {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in _STEERING}
    db.execute("UPDATE fits SET steering = ? WHERE id = ?", (json.dumps(kept), _current(db)))


def _take_up(db: Database) -> None:
    found = db.execute("SELECT steering FROM fits WHERE id = ?", [_current(db)]).fetchall()
    for table in _STEERING:
        db.execute(f"DELETE FROM {table}")
        for row in json.loads(found[0][0]).get(table, []) if found else ():
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def choose(store: Store, fit_id: int) -> None:
    with store.write("Change the current run") as db:
        put_aside(db)
        db.execute(
            "UPDATE fits SET (chosen_after, chosen_turn) ="
            " (SELECT max(id), max(chosen_turn) + 1 FROM fits) WHERE id = ?",
            [fit_id],
        )
        _take_up(db)


def rename(store: Store, fit_id: int, name: str) -> None:
    with store.write("Name run") as db:
        db.execute("UPDATE fits SET name = ? WHERE id = ?", (name, fit_id))


def hide(store: Store, fit_id: int) -> None:
    """It is deleted when the project closes."""
    with store.write("Delete run") as db:
        put_aside(db)
        db.execute("UPDATE fits SET visible = 0 WHERE id = ?", [fit_id])
        found = db.execute("UPDATE runs SET kept = 0 WHERE fit_id = ? RETURNING id", [fit_id])
        store.own_runs.update(run_id for (run_id,) in found.fetchall())
        _take_up(db)
