"""Reading the project's texts: by number, by id, by search, or all of them in short batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from topicloom.arrays import Ints
from topicloom.cells import as_text, from_json
from topicloom.errors import TopicloomError
from topicloom.records import Text
from topicloom.store.database import Store
from topicloom.text.cleaning import letters
from topicloom.text.scripts import spaced_out, with_prefixes

_BATCH = 2000
_WHOLE = "number, id, text, cells, text_column"


def _text(number: int, id: str, text: str, cells: str, text_column: str) -> Text:
    # The text is stored once, outside the cells, unless the file gave it as something else.
    return Text(number, id, text, {text_column: text} | from_json(cells))


def _scan(store: Store, columns: str, source: str = "visible_texts") -> Iterator[tuple[Any, ...]]:
    """Rows that start with their number, in import order."""
    last = 0
    while True:
        with store.read() as db:
            rows = db.execute(
                f"SELECT {columns} FROM {source} WHERE number > ? ORDER BY number LIMIT ?",
                (last, _BATCH),
            ).fetchall()
        yield from rows
        if len(rows) < _BATCH:
            return
        last = rows[-1][0]


def _numbers(store: Store, query: str, *parameters: object) -> Ints:
    with store.read() as db:
        [(joined,)] = db.execute(f"SELECT group_concat(number, ' ') FROM ({query})", parameters)
    return np.sort(np.fromstring(joined or "", np.int64, sep=" "))


def numbers(store: Store) -> Ints:
    query = "SELECT number FROM texts WHERE import_id IN (SELECT id FROM imports WHERE visible)"
    return np.setdiff1d(_numbers(store, query), deleted(store), assume_unique=True)


def deleted(store: Store, since_import: int = 0) -> Ints:
    query = "SELECT number FROM imports CROSS JOIN deletions ON id = import_id WHERE visible"
    return _numbers(store, f"{query} AND id > ?", since_import)


def search(store: Store, query: str) -> Ints:
    """Texts, hidden ones too, that hold every word or "quoted phrase". Nothing is an operator."""
    pieces = spaced_out(query, joiner="-").replace("\0", " ").split('"')
    forms = (with_prefixes(word) for piece in pieces[::2] for word in piece.split())
    terms = ["(" + " OR ".join(f'"{form}"*' for form in each) + ")" for each in forms]
    terms += [f'"{phrase}"' for phrase in pieces[1::2]]
    # An explicit AND would let a term of signs alone rule everything out.
    query = " AND ".join(term for term in terms if letters(term)) or '""'
    return _numbers(store, "SELECT rowid AS number FROM search WHERE search MATCH ?", query)


def everything(store: Store) -> Iterator[Text]:
    return (_text(*row) for row in _scan(store, _WHOLE))


def contents(store: Store, imports: Sequence[int] | None = None) -> Iterator[tuple[int, str]]:
    """With `imports`, the texts that the project had when it had just those."""
    if imports is None:
        return _scan(store, "number, text")
    listed = ", ".join(map(str, map(int, imports)))
    return _scan(
        store,
        "number, text",
        f"(SELECT * FROM texts WHERE +import_id IN ({listed}) AND NOT EXISTS (SELECT 1"
        f" FROM deletions d WHERE d.number = texts.number AND +d.import_id IN ({listed})))",
    )


def identities(store: Store) -> Iterator[tuple[int, str, int, int]]:
    return _scan(store, "number, id, digest, import_id")


def column(store: Store, name: str) -> Iterator[tuple[int, str]]:
    return ((text.number, as_text(text.cells.get(name))) for text in everything(store))


def in_role(store: Store, role: str) -> Iterator[tuple[int, Any]]:
    """Each text's cell in the column that its own file used for tags, or for dates."""
    for number, cells, name in _scan(store, f"number, cells, {role}_column"):
        yield number, from_json(cells).get(name) if name else None


def by_number(store: Store, wanted: Iterable[int]) -> list[Text]:
    with store.read() as db:
        rows = db.execute(
            "SELECT number, t.id, text, cells, text_column"
            " FROM json_each(?) CROSS JOIN visible_texts t ON number = value ORDER BY key",
            [json.dumps([int(number) for number in wanted])],
        ).fetchall()
    return [_text(*row) for row in rows]


def by_id(store: Store, id: str) -> Text:
    with store.read() as db:
        rows = db.execute(f"SELECT {_WHOLE} FROM visible_texts WHERE id = ?", [str(id)]).fetchall()
    if not rows:
        raise TopicloomError(
            f"No text has the id “{id}”. Use the ids in the project's exported texts."
        )
    return _text(*rows[0])


def stored(store: Store, ids: Sequence[str]) -> dict[str, tuple[int, int, str, str, str]]:
    """For each of these ids that is in use: number, digest, text, cells and the text's column."""
    with store.read() as db:
        rows = db.execute(
            "SELECT t.id, number, digest, text, cells, text_column"
            " FROM json_each(?) CROSS JOIN visible_texts t ON t.id = value",
            [json.dumps(ids)],
        ).fetchall()
    return {row[0]: row[1:] for row in rows}
