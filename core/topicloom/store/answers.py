"""People's answers to pairs. A skip is an answer with no votes."""

from collections.abc import Iterable

import numpy as np

from topicloom.arrays import Ints
from topicloom.records import Answer
from topicloom.store.database import Store

_SAME_PAIR = "min(a, b) = min(:a, :b) AND max(a, b) = max(:a, :b) AND annotator = :annotator"


def put(store: Store, answers: Iterable[tuple[int, int, str, int, int]], undo_label: str) -> None:
    """Store (text, text, annotator, same votes, different votes), over any earlier answer."""
    with store.write(undo_label) as db:
        for a, b, annotator, same, different in answers:
            row = {"a": a, "b": b, "annotator": annotator, "same": same, "different": different}
            # A skip never erases an answer.
            db.execute(
                "INSERT INTO answers (a, b, annotator, same_votes, different_votes)"
                " VALUES (:a, :b, :annotator, :same, :different)"
                " ON CONFLICT DO UPDATE SET"
                " same_votes = :same, different_votes = :different, time = excluded.time"
                " WHERE :same + :different > 0"
                " AND (same_votes, different_votes) != (:same, :different)",
                row,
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
            "SELECT x.id, y.id, annotator, same_votes, different_votes, time FROM answers"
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


def votes(store: Store) -> Ints:
    """A row per pair, oldest first: two numbers, then everyone's mean votes for each side."""
    with store.read() as db:
        rows = db.execute(
            "SELECT min(a, b), max(a, b), round(avg(same_votes)), round(avg(different_votes))"
            " FROM answers WHERE same_votes + different_votes > 0 GROUP BY 1, 2 ORDER BY min(id)"
        ).fetchall()
    return np.array(rows, np.int64).reshape(-1, 4)
