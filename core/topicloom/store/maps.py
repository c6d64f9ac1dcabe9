"""What a project keeps for its map besides the runs: region names, and unfinished training."""

from collections.abc import Mapping

from sqlite_utils import Database

from topicloom.arrays import Array
from topicloom.jobs import Job
from topicloom.store import runs
from topicloom.store.database import Store

_CHECKPOINT = "checkpoint"


def region_names(store: Store, fit_id: int | None) -> dict[int, str]:
    with store.read() as db:
        rows = db.execute("SELECT region, name FROM region_names WHERE fit_id = ?", [fit_id])
        return dict(rows.fetchall())


def name_regions(db: Database, fit_id: int | None, names: Mapping[int, str]) -> None:
    for region, name in names.items():
        db.execute("DELETE FROM region_names WHERE fit_id = ? AND region = ?", (fit_id, region))
        if name:
            db.execute("INSERT INTO region_names VALUES (NULL, ?, ?, ?)", (fit_id, region, name))


def rename_region(store: Store, fit_id: int | None, region: int, name: str) -> None:
    with store.write("Rename region") as db:
        name_regions(db, fit_id, {region: name})


def _checkpoints(store: Store) -> list[tuple[int, str, int]]:
    with store.read() as db:
        rows = db.execute(
            "SELECT runs.id, revision, ready FROM runs JOIN fits ON fits.id = fit_id"
            " WHERE model = ? ORDER BY runs.id DESC",
            [_CHECKPOINT],
        )
        return list(rows)


def save_checkpoint(store: Store, key: str, last_import: int, arrays: dict[str, Array]) -> None:
    """A run that is never shown. It replaces the one before only once it is whole."""
    record = runs.Record(_CHECKPOINT, {}, 0, key, last_import)
    run_id, _ = runs.stage(store, record, arrays, Job())
    with store.write() as db:
        db.execute("UPDATE runs SET ready = 1, kept = 1 WHERE id = ?", [run_id])
    drop_checkpoints(store, but=run_id)


def load_checkpoint(store: Store, key: str) -> dict[str, Array]:
    found = [id for id, revision, ready in _checkpoints(store) if ready and revision == key]
    return runs.load(store, found[0])[1] if found else {}


def drop_checkpoints(store: Store, but: int | None = None) -> None:
    for run_id, *_ in _checkpoints(store):
        if run_id != but:
            runs.delete(store, run_id)
