"""People's answers to pairs. A skip is an answer with no votes."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from topicloom.records import Answer
from topicloom.store.database import Store

_SAME_PAIR = "min(a, b) = min(:a, :b) AND max(a, b) = max(:a, :b) AND annotator = :annotator"


class Vote(NamedTuple):
    pair: tuple[int, int]
    annotator: str
    same: int
    different: int
    seconds: float | None = None
    time: str | None = None


def put(store: Store, votes: Iterable[Vote], undo_label: str) -> None:
    with store.write(undo_label) as db:
        add(db, votes)


def add(db: Database, votes: Iterable[Vote]) -> None:
    """Over the person's earlier answer, though a skip never erases one."""
    db.conn.executemany(
        "INSERT INTO answers (a, b, annotator, same_votes, different_votes, seconds, time)"
        " VALUES (?, ?, ?, ?, ?, ?, coalesce(?, strftime('%Y-%m-%dT%H:%M:%SZ')))"
        " ON CONFLICT DO UPDATE SET same_votes = excluded.same_votes,"
        " different_votes = excluded.different_votes, time = excluded.time"
        " WHERE excluded.same_votes + excluded.different_votes > 0"
        " AND (same_votes, different_votes) != (excluded.same_votes, excluded.different_votes)",
        [(*pair, *rest) for pair, *rest in votes],
    )


def remove(store: Store, a: int, b: int, annotator: str) -> None:
    with store.write("Remove answer") as db:
        db.execute(
            f"DELETE FROM answers WHERE {_SAME_PAIR}", {"a": a, "b": b, "annotator": annotator}
        )


def exists(store: Store, a: int, b: int, annotator: str) -> bool:
    """Whether this person has answered or skipped the pair, or anyone has in a quality check."""
    with store.read() as db:
        rows = db.execute(
            f"SELECT 1 FROM answers WHERE {_SAME_PAIR}"
            " UNION ALL SELECT 1 FROM checks WHERE a = min(:a, :b) AND b = max(:a, :b)",
            {"a": a, "b": b, "annotator": annotator},
        )
        return bool(rows.fetchall())


def listed(store: Store, annotator: str | None = None) -> list[Answer]:
    with store.read() as db:
        rows = db.execute(
            "SELECT x.id, y.id, annotator, same_votes, different_votes, time, seconds"
            " FROM answers"
            " JOIN texts x ON x.number = a JOIN texts y ON y.number = b"
            " WHERE annotator = coalesce(?, annotator) ORDER BY answers.id",
            [annotator],
        ).fetchall()
    return [Answer(*row) for row in rows]


def asked(store: Store, annotator: str | None) -> set[tuple[int, int]]:
    """Pairs, lower number first, that the annotator (or anyone) has answered or skipped."""
    with store.read() as db:
        return set(
            db.execute(
                "SELECT min(a, b), max(a, b) FROM answers WHERE annotator = coalesce(?, annotator)",
                [annotator],
            )
        )


def given(store: Store) -> list[Vote]:
    """Oldest first, without skips."""
    with store.read() as db:
        rows = db.execute(
            "SELECT min(a, b), max(a, b), annotator, same_votes, different_votes, seconds, time"
            " FROM answers WHERE same_votes + different_votes > 0 ORDER BY id"
        ).fetchall()
    return [Vote((a, b), *rest) for a, b, *rest in rows]


def any_given(store: Store) -> bool:
    with store.read() as db:
        query = "SELECT 1 FROM answers WHERE same_votes + different_votes > 0 LIMIT 1"
        return bool(db.execute(query).fetchall())


def ids(store: Store) -> dict[int, str]:
    """Of the texts in answered or known pairs."""
    with store.read() as db:
        rows = db.execute(
            "SELECT number, id FROM texts WHERE number IN (SELECT a FROM answers UNION SELECT b"
            " FROM answers UNION SELECT a FROM known_pairs UNION SELECT b FROM known_pairs)"
        )
        return dict(rows.fetchall())


def known(store: Store) -> dict[tuple[int, int], bool]:
    with store.read() as db:
        rows = db.execute("SELECT a, b, same FROM known_pairs ORDER BY id").fetchall()
    return {(a, b): bool(same) for a, b, same in rows}


def put_known(store: Store, pairs: Iterable[tuple[int, int, bool | None]], undo_label: str) -> None:
    """None takes a known answer back."""
    with store.write(undo_label) as db:
        for a, b, same in pairs:
            row = {"a": min(a, b), "b": max(a, b), "same": None if same is None else bool(same)}
            db.execute("DELETE FROM known_pairs WHERE a = :a AND b = :b AND same IS NOT :same", row)
            if same is not None:
                db.execute(
                    "INSERT OR IGNORE INTO known_pairs (a, b, same) VALUES (:a, :b, :same)", row
                )
