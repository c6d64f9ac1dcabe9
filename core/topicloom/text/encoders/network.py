"""What an encoder needs from the library that runs its model."""

from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from topicloom.arrays import Floats


class Piece(NamedTuple):
    """As much of a text as the model reads at once."""

    owner: int
    tokens: int
    content: Any  # In whatever form the network takes it.


class Network(Protocol):
    workers: int  # How many threads may call it at once.
    chunk_characters: int  # Under a second's work for one of them.
    batch_tokens: int
    pads: bool  # Whether a batch may mix lengths.

    def pieces(self, owners: list[int], texts: list[str]) -> list[Piece]: ...

    def vectors(self, batch: list[Piece]) -> Floats: ...


def even_spans(count: int, limit: int) -> list[tuple[int, int]]:
    """The fewest spans of at most `limit`, all alike, so that none is a meaningless scrap."""
    if count <= limit:
        return [(0, count)]
    parts = -(-count // limit)
    return list(pairwise(count * part // parts for part in range(parts + 1)))
