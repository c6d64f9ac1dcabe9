"""Stored runs. A fit is a model with its settings and seed; its runs each go on from the last."""

import io
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlite_utils import Database

from topicloom.arrays import Array
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import MAP_MODEL, TRACKER
from topicloom.store import fits
from topicloom.store.database import Store
from topicloom.version import __version__

_PART_BYTES = 1 << 20
_STORING = {MAP_MODEL: "Storing the map", TRACKER: "Storing the tracker"}


@dataclass(frozen=True)
class Record:
    model: str
    settings: dict[str, Any]
    seed: int
    revision: str = ""  # A digest of the texts, stop words and answers that went in.
    last_import: int = 0
    summary: dict[str, Any] = field(default_factory=dict)
    version: str = __version__
    fit_id: int | None = None  # None starts a new fit.
    parent_id: int | None = None
    part: str = ""  # Which texts it covers, if not all.


class Replaced(TopicloomError):
    def __init__(self) -> None:
        super().__init__("The topics were changed elsewhere in the meantime. Try again.")


def current_id(store: Store, model: str | None = None) -> int | None:
    """A project has current topics and, beside them, a map and a tracker, named by `model`."""
    with store.read() as db:
        rows = db.execute(
            "SELECT runs.id FROM runs"
            " JOIN fits ON fits.id = fit_id JOIN imports ON imports.id = last_import"
            " WHERE ready AND fits.visible AND imports.visible AND part = ''"
            " AND coalesce(model = ?, model NOT IN (?, ?))"
            f" ORDER BY {fits.LATEST_FIRST}, runs.id DESC LIMIT 1",
            (model, MAP_MODEL, TRACKER),
        ).fetchall()
    return int(rows[0][0]) if rows else None


def load(store: Store, run_id: int) -> tuple[Record, dict[str, Array]]:
    with store.read() as db:
        rows = db.execute(
            "SELECT model, settings, seed, revision, last_import, summary, version, fit_id,"
            " parent_id, part FROM runs JOIN fits ON fits.id = fit_id WHERE runs.id = ?",
            [run_id],
        ).fetchall()
        parts = db.execute(
            "SELECT name, rowid FROM arrays WHERE run_id = ? ORDER BY name, part", [run_id]
        ).fetchall()
    if not rows:
        raise Replaced
    files: dict[str, list[bytes]] = {}
    for name, rowid in parts:
        with store.read() as db:
            found = db.execute(
                "SELECT data FROM arrays WHERE rowid = ? AND run_id = ?", (rowid, run_id)
            ).fetchall()
        if not found:
            raise Replaced
        files.setdefault(name, []).append(found[0][0])
    model, settings, seed, revision, last_import, summary, *rest = rows[0]
    record = Record(
        model, json.loads(settings), seed, revision, last_import, json.loads(summary), *rest
    )
    return record, {
        name: np.load(io.BytesIO(b"".join(data)), allow_pickle=False)
        for name, data in files.items()
    }


def current[Loaded](store: Store, model: str | None, get: Callable[[int], Loaded]) -> Loaded | None:
    """What `get` makes of the current run's id, even if runs are being replaced meanwhile."""
    while (run_id := current_id(store, model)) is not None:
        with suppress(Replaced):
            return get(run_id)
    return None


def stage(store: Store, record: Record, arrays: dict[str, Array], job: Job) -> tuple[int, int]:
    """Write a run that nobody sees yet. Returns its id and its fit's."""
    with store.write() as db:
        fit_id = record.fit_id
        if fit_id is None:
            [(fit_id,)] = db.execute(
                "INSERT INTO fits (model, settings, seed, part) VALUES (?, ?, ?, ?) RETURNING id",
                (record.model, json.dumps(record.settings), record.seed, record.part),
            )
        [(run_id,)] = db.execute(
            "INSERT INTO runs (fit_id, parent_id, last_import, revision, version, summary)"
            " VALUES (?, (SELECT id FROM runs WHERE id = ?), ?, ?, ?, ?) RETURNING id",
            (fit_id, record.parent_id, record.last_import, record.revision, record.version,
             json.dumps(record.summary)),
        )  # fmt: skip
    store.own_runs.add(run_id)
    batches: list[list[tuple[int, str, int, memoryview]]] = []
    size = _PART_BYTES
    for name, array in arrays.items():
        np.save(file := io.BytesIO(), array, allow_pickle=False)
        for part, start in enumerate(range(0, file.tell(), _PART_BYTES)):
            if size >= _PART_BYTES:
                batches.append([])
                size = 0
            batches[-1].append(
                (run_id, name, part, memoryview(file.getvalue())[start : start + _PART_BYTES])
            )
            size += len(batches[-1][-1][-1])
    doing = _STORING.get(record.model, "Storing topics")
    for done, batch in enumerate(batches):
        job.progress(doing, done / len(batches))
        with store.write() as db:
            db.conn.executemany("INSERT INTO arrays VALUES (?, ?, ?, ?)", batch)
        store.give_way()
    return run_id, fit_id


def publish(
    store: Store, run_id: int, undo_label: str, also: Callable[[Database], None] | None = None
) -> None:
    """Make the run current. Only the first run of a fit is a step that can be undone."""
    with store.write() as db:
        db.execute("UPDATE runs SET ready = 1 WHERE id = ?", [run_id])
        [(fit_id, visible, first)] = db.execute(
            "SELECT fit_id, visible, (SELECT min(id) FROM runs WHERE fit_id = fits.id) = runs.id"
            " FROM runs JOIN fits ON fits.id = fit_id WHERE runs.id = ?",
            [run_id],
        )
    if first and not visible:
        with store.write(undo_label) as db:
            fits.put_aside(db)
            db.execute("UPDATE fits SET visible = 1 WHERE id = ?", [fit_id])
            if also:
                also(db)
    _drop_replaced(store, run_id)


def _drop_replaced(store: Store, run_id: int) -> None:
    """Refits replace each other. The parent stays, in case this run comes to be kept."""
    with store.read() as db:
        replaced = db.execute(
            "SELECT old.id FROM runs old JOIN runs new USING (fit_id, last_import)"
            " WHERE new.id = ? AND old.id < new.id AND old.id IS NOT new.parent_id"
            " AND old.ready AND NOT old.kept",
            [run_id],
        ).fetchall()
    for (old_id,) in replaced:
        delete(store, old_id)


def delete(store: Store, run_id: int) -> None:
    finished = False
    while not finished:
        with store.write() as db:
            db.execute("UPDATE runs SET ready = 0 WHERE id = ? AND ready", [run_id])
            # Freed pages are overwritten, so a large run goes a few parts at a time.
            parts = db.execute(
                "SELECT rowid, length(data) FROM arrays WHERE run_id = ?", [run_id]
            ).fetchall()
            size = 0
            while parts and size < _PART_BYTES:
                rowid, length = parts.pop()
                db.execute("DELETE FROM arrays WHERE rowid = ?", [rowid])
                size += length
            if finished := not parts:
                db.execute("DELETE FROM runs WHERE id = ?", [run_id])
        store.give_way()


def keep(store: Store, run_id: int) -> None:
    """Protect a run, and the run that it started from, against being replaced."""
    with store.write() as db:
        db.execute(
            "UPDATE runs SET kept = 1"
            " WHERE NOT kept AND id IN (:id, (SELECT parent_id FROM runs WHERE id = :id))",
            {"id": run_id},
        )


def sweep(store: Store) -> None:
    """Delete cancelled and undone runs. Another program's may be under way, so give it a day."""
    with store.read() as db:
        hidden = db.execute(
            "SELECT runs.id, created < datetime('now', '-1 day') FROM runs"
            " JOIN fits ON fits.id = fit_id WHERE NOT (ready AND visible) AND NOT kept"
        ).fetchall()
    for run_id, abandoned in hidden:
        if abandoned or run_id in store.own_runs:
            delete(store, run_id)
