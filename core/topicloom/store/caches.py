"""Arrays that are slow to make again, kept as runs that nobody sees. One of each kind stays."""

from topicloom.arrays import Array
from topicloom.jobs import Job
from topicloom.store import runs
from topicloom.store.database import Store

CHECKPOINT = "checkpoint"  # Of a map's unfinished training.
ARTICLE_WORDS = "article words"


def _listed(store: Store, kind: str) -> list[tuple[int, str, int]]:
    with store.read() as db:
        rows = db.execute(
            "SELECT runs.id, revision, ready FROM runs JOIN fits ON fits.id = fit_id"
            " WHERE model = ? ORDER BY runs.id DESC",
            [kind],
        )
        return list(rows)


def save(store: Store, kind: str, key: str, last_import: int, arrays: dict[str, Array]) -> None:
    """It replaces the one before only once it is whole."""
    run_id, _ = runs.stage(store, runs.Record(kind, {}, 0, key, last_import), arrays, Job())
    with store.write() as db:
        db.execute("UPDATE runs SET ready = 1, kept = 1 WHERE id = ?", [run_id])
    drop(store, kind, but=run_id)


def load(store: Store, kind: str, key: str) -> dict[str, Array]:
    found = [id for id, revision, ready in _listed(store, kind) if ready and revision == key]
    return runs.load(store, found[0])[1] if found else {}


def drop(store: Store, kind: str, but: int | None = None) -> None:
    for run_id, *_ in _listed(store, kind):
        if run_id != but:
            runs.delete(store, run_id)
