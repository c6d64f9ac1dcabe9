"""Who has answered anything, and who is left out."""

from topicloom.store.database import Store


def names(store: Store) -> list[str]:
    """The most recent first."""
    with store.read() as db:
        rows = db.execute(
            "SELECT annotator FROM (SELECT annotator, time FROM answers"
            " UNION ALL SELECT annotator, time FROM judgments"
            " UNION ALL SELECT annotator, time FROM checks) GROUP BY 1 ORDER BY max(time) DESC, 1"
        ).fetchall()
    return [name for (name,) in rows]


def left_out(store: Store) -> frozenset[str]:
    with store.read() as db:
        return frozenset(name for (name,) in db.execute("SELECT annotator FROM left_out"))


def leave_out(store: Store, who: list[str], out: bool) -> None:
    with store.write("Leave out" if out else "Count again") as db:
        db.conn.executemany(
            "INSERT OR IGNORE INTO left_out (annotator) VALUES (?)"
            if out
            else "DELETE FROM left_out WHERE annotator = ?",
            [(name,) for name in who],
        )
