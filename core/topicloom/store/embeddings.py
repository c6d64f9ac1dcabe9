"""Each distinct text's vector under each encoder, so that nothing is encoded twice."""

from collections.abc import Iterator

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.store.database import Store

_CHUNK = 1000


def put(store: Store, encoder: str, last_import: int, digests: Ints, vectors: Floats) -> None:
    for first in range(0, len(digests), _CHUNK):
        part = slice(first, first + _CHUNK)
        blobs = digests[part].astype("<i8").tobytes(), vectors[part].astype("<f2").tobytes()
        with store.write() as db:
            db.execute("INSERT INTO embeddings VALUES (?, ?, ?, ?)", (encoder, last_import, *blobs))
        store.give_way()


def chunks(store: Store, encoder: str) -> Iterator[tuple[Ints, Floats]]:
    last = 0
    while True:
        with store.read() as db:
            rows = db.execute(
                "SELECT rowid, digests, vectors FROM embeddings WHERE encoder = ? AND rowid > ?"
                " ORDER BY rowid LIMIT 1",
                (encoder, last),
            ).fetchall()
        if not rows:
            return
        [(last, digests, vectors)] = rows
        found = np.frombuffer(digests, "<i8")
        yield found, np.frombuffer(vectors, "<f2").reshape(len(found), -1)
