"""What was sent out in batches, so that answers find their pair or item again."""

from collections.abc import Iterable
from typing import NamedTuple

from topicloom.store.database import Store


class Sent(NamedTuple):
    token: str
    a: int | None
    b: int | None
    item: int | None
    shown: str  # A digest of its texts as they were.


def add(store: Store, sent: Iterable[Sent]) -> None:
    with store.write() as db:
        db.conn.executemany(
            "INSERT INTO tasks (token, a, b, item, shown) VALUES (?, ?, ?, ?, ?)", sent
        )


def by_token(store: Store) -> dict[str, Sent]:
    with store.read() as db:
        rows = db.execute("SELECT token, a, b, item, shown FROM tasks").fetchall()
    return {row[0]: Sent(*row) for row in rows}
