"""Answers given to check quality. They are kept apart, so that no model can train on them."""

from typing import Any

from topicloom.store.database import Store


def put(
    store: Store, a: int, b: int, annotator: str, same: bool | None, chance: float, population: int
) -> None:
    with store.write("Skip check" if same is None else "Check") as db:
        db.execute(
            "INSERT INTO checks (a, b, annotator, same, chance, population)"
            " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET same = excluded.same, annotator = excluded.annotator, time = excluded.time"
            " WHERE excluded.same IS NOT NULL",
            (min(a, b), max(a, b), annotator, same, chance, population),
        )


def asked(store: Store) -> set[tuple[int, int]]:
    with store.read() as db:
        return set(db.execute("SELECT a, b FROM checks"))


def answered(store: Store, population: int) -> list[tuple[int, int, int, float]]:
    """(text, text, same, chance) of the pairs drawn from this many texts and never trained on."""
    with store.read() as db:
        return db.execute(
            "SELECT a, b, same, chance FROM checks c WHERE same IS NOT NULL AND population = ?"
            " AND annotator NOT IN (SELECT annotator FROM left_out)"
            " AND (a, b) NOT IN (SELECT a, b FROM known_pairs)"
            " AND NOT EXISTS (SELECT 1 FROM answers x WHERE min(x.a, x.b) = c.a"
            " AND max(x.a, x.b) = c.b AND same_votes + different_votes > 0) ORDER BY id",
            [population],
        ).fetchall()


def listed(store: Store) -> list[tuple[Any, ...]]:
    with store.read() as db:
        return db.execute(
            "SELECT x.id, y.id, annotator, same, chance, time FROM checks"
            " JOIN texts x ON x.number = a JOIN texts y ON y.number = b"
            " WHERE same IS NOT NULL ORDER BY checks.id"
        ).fetchall()
