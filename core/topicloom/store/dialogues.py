"""Turns and articles, which are written once, in hidden batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from topicloom.jobs import Job
from topicloom.store.database import Store

_BATCH_ROWS, _BATCH_CHARACTERS = 1000, 300_000


class NewTurn(NamedTuple):
    dialogue: str
    turn: str
    speaker: str
    text: str
    time: str
    spelled_class: str
    article: str
    cells: str  # The user's other columns, as JSON.


class NewArticle(NamedTuple):
    title: str
    digest: int
    text: str


def add(
    store: Store, table: str, import_id: int, rows: Iterable[NewTurn | NewArticle], job: Job
) -> None:
    batch: list[Sequence[object]] = []
    size = 0
    for row in rows:
        job.check()
        batch.append(row)
        size += len(row.text)
        if len(batch) >= _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            _write(store, table, import_id, batch)
            batch, size = [], 0
    if batch:
        _write(store, table, import_id, batch)


def _write(store: Store, table: str, import_id: int, batch: list[Sequence[object]]) -> None:
    values = ", ".join([f"(NULL, {import_id}{', ?' * len(batch[0])})"] * len(batch))
    with store.write() as db:
        db.conn.execute(f"INSERT INTO {table} VALUES {values}", [c for row in batch for c in row])
    store.give_way()


def _scan(store: Store, table: str, columns: str, imports: Iterable[int]) -> Iterator[list[Any]]:
    for import_id in imports:
        last, rows = 0, [[0]]
        while rows:
            # One value for many rows: each call into SQLite has to win back the interpreter lock.
            with store.read() as db:
                [(joined,)] = db.execute(
                    f"SELECT json_group_array(json_array(number, {columns})) FROM (SELECT *"
                    f" FROM {table} WHERE import_id = ? AND number > ? ORDER BY number LIMIT ?)",
                    (import_id, last, _BATCH_ROWS),
                )
            yield from (rows := sorted(json.loads(joined)))
            last = rows[-1][0] if rows else 0


def turns(store: Store, imports: Iterable[int]) -> Iterator[list[Any]]:
    """Each is its number, its import, and then the fields of a `NewTurn`."""
    columns = "import_id, dialogue, turn, speaker, text, time, class, article, cells"
    return _scan(store, "turns", columns, imports)


def titles(store: Store, imports: Iterable[int]) -> Iterator[list[Any]]:
    """Each article's number, title and digest."""
    return _scan(store, "articles", "title, digest", imports)


def article_texts(store: Store, imports: Iterable[int]) -> Iterator[str]:
    return (text for _, text in _scan(store, "articles", "text", imports))


def article_text(store: Store, number: int) -> str:
    with store.read() as db:
        rows = db.execute("SELECT text FROM articles WHERE number = ?", [number]).fetchall()
    return str(rows[0][0]) if rows else ""
