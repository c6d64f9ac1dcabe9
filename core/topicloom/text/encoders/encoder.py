"""Turning texts of any length into vectors, a chunk at a time."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import numpy as np

from topicloom.algebra import unit
from topicloom.arrays import Bools, Floats, Ints
from topicloom.background import wait_for
from topicloom.jobs import Cancelled, Job
from topicloom.text.encoders.network import Network, Piece

_STAGE = "Encoding texts"
_OVERHEAD = 8  # What a text costs beyond its characters, in characters.
_PASSAGE = 20_000  # The most characters of one text that are tokenised in one call.


class Encoder:
    def __init__(self, key: str, network: Network) -> None:
        self.key = key
        self.workers = network.workers
        self._network = network

    def encode(
        self, texts: Sequence[str], job: Job, wanted: Bools | None = None, alone: bool = False
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield positions in `texts` and their unit vectors, for each text that is wanted.

        A quantised model's output shifts with the batch. So the chunks depend on `texts` alone,
        and a call that wants the chunks which another never yielded gets the very same vectors.
        With `alone`, each text is a batch of its own, and its vector depends on nothing else.
        """
        job.progress(_STAGE, 0)
        sizes = _sizes(texts)
        chunks = self.chunks(texts, wanted)
        total = sum(int(sizes[chunk].sum()) for chunk in chunks)
        waiting = iter(chunks)
        running: deque[tuple[Ints, Future[Floats]]] = deque()
        work, pool = _Work(self._network, alone), ThreadPoolExecutor(self.workers)
        try:
            while True:
                for chunk in islice(waiting, 2 * self.workers - len(running)):
                    running.append((chunk, pool.submit(work.vectors, [texts[i] for i in chunk])))
                if not running:
                    return
                chunk, future = running.popleft()
                yield chunk, wait_for(future, lambda: job.progress(_STAGE, work.done / total))
        finally:
            work.stopped = True
            pool.shutdown(wait=False, cancel_futures=True)

    def chunks(self, texts: Sequence[str], wanted: Bools | None) -> list[Ints]:
        found = _chunks(_sizes(texts), self._network.chunk_characters)
        return [own for c in found if len(own := c if wanted is None else c[wanted[c]])]

    def chunk(self, texts: list[str]) -> Floats:
        """What `encode` gives for one of those chunks."""
        return _Work(self._network, alone=False).vectors(texts)

    def one(self, text: str) -> Floats:
        """What `encode` gives for it alone, without the cost of starting threads."""
        vector: Floats = _Work(self._network, alone=True).vectors([text])[0]
        return vector


def _sizes(texts: Sequence[str]) -> Ints:
    return np.fromiter((len(text) + _OVERHEAD for text in texts), np.int64, len(texts))


def _chunks(sizes: Ints, characters: int) -> list[Ints]:
    # Like lengths fill the batches, and with the longest first the workers end together.
    order = np.argsort(-sizes, kind="stable")
    before = np.cumsum(sizes[order]) - sizes[order]
    return np.split(order, np.flatnonzero(np.diff(before // characters)) + 1)


class _Work:
    """What the workers of one call share."""

    def __init__(self, network: Network, alone: bool) -> None:
        self.done = 0
        self.stopped = False
        self._network = network
        self._batch_tokens = 0 if alone else network.batch_tokens
        self._lock = threading.Lock()

    def vectors(self, texts: list[str]) -> Floats:
        sums = None
        for owners, passages in _rounds(texts):
            for batch in self._batches(self._network.pieces(owners, passages)):
                if self.stopped:
                    raise Cancelled
                vectors = unit(self._network.vectors(batch))
                if sums is None:
                    sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
                for piece, vector in zip(batch, vectors, strict=True):
                    sums[piece.owner] += max(piece.tokens, 1) * vector
            self._count(sum(map(len, passages)))
        self._count(_OVERHEAD * len(texts))
        assert sums is not None
        return unit(sums).astype(np.float16)

    def _count(self, characters: int) -> None:
        with self._lock:
            self.done += characters

    def _batches(self, pieces: list[Piece]) -> Iterator[list[Piece]]:
        batch: list[Piece] = []
        for piece in sorted(pieces, key=lambda piece: -piece.tokens):
            if batch:
                longest = batch[0].tokens
                full = (len(batch) + 1) * (longest + 2) > self._batch_tokens
                if full or (piece.tokens != longest and not self._network.pads):
                    yield batch
                    batch = []
            batch.append(piece)
        yield batch


def _rounds(texts: list[str]) -> Iterator[tuple[list[int], list[str]]]:
    """Passages and whose they are, few enough at a time that even a book takes little memory."""
    owners: list[int] = []
    passages: list[str] = []
    size = 0
    for owner, text in enumerate(texts):
        for passage in _passages(text):
            if size > 3 * _PASSAGE:
                yield owners, passages
                owners, passages, size = [], [], 0
            owners.append(owner)
            passages.append(passage)
            size += len(passage)
    yield owners, passages


def _passages(text: str) -> Iterator[str]:
    start = 0
    while True:
        end = start + _PASSAGE
        if end < len(text):
            end = text.rfind(" ", end - 200, end) + 1 or end
        # The tokenizer refuses half of a surrogate pair.
        yield text[start:end].encode(errors="replace").decode()
        if end >= len(text):
            return
        start = end
