"""A long list that takes little more memory than the file it came from."""

import pickle
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

BLOCK = 2000
_JOINT = "\x1e\0"

type _Block = list[Any] | bytes | tuple[bytes, ...]  # Open, pickled, or a string for each column.


def _packed(items: list[Any]) -> _Block:
    if all(type(item) is tuple for item in items):
        columns = [_JOINT.join(cells) for cells in zip(*items, strict=False)]
        if all(column.count(_JOINT) == len(items) - 1 for column in columns):
            return tuple(column.encode(errors="surrogatepass") for column in columns)
    return pickle.dumps(items)


def _cells(column: bytes) -> list[str]:
    return column.decode(errors="surrogatepass").split(_JOINT)


def _unpacked(block: _Block) -> list[Any]:
    if isinstance(block, tuple):
        return list(zip(*map(_cells, block), strict=True))
    return list(pickle.loads(block)) if isinstance(block, bytes) else block


class Packed[Item]:
    """Indexing unpacks a block for good, and looping does not. Tuples must hold strings."""

    def __init__(self) -> None:
        self._blocks: list[_Block] = []
        self._open: list[Item] = []

    def extend(self, items: Sequence[Item]) -> None:
        self._open += items
        while len(self._open) >= BLOCK:
            self._blocks.append(_packed(self._open[:BLOCK]))
            del self._open[:BLOCK]

    def __len__(self) -> int:
        return len(self._blocks) * BLOCK + len(self._open)

    def blocks(self, step: int = 1) -> Iterator[list[Item]]:
        return map(_unpacked, filter(None, [*self._blocks, self._open][::step]))

    def columns(self, places: Sequence[int]) -> Iterator[list[Sequence[str]]]:
        """Of a list of tuples, a block at a time."""
        for block in filter(None, [*self._blocks, self._open]):
            if isinstance(block, tuple):
                yield [_cells(block[at]) for at in places]
            else:
                rows = _unpacked(block)
                yield [[row[at] for row in rows] for at in places]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self.blocks())

    def __getitem__(self, index: int) -> Item:
        number, offset = divmod(index, BLOCK)
        if number == len(self._blocks):
            return self._open[offset]
        block = self._blocks[number] = _unpacked(self._blocks[number])
        item: Item = block[offset]
        return item
