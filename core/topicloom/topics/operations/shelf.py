"""What an open project keeps in memory between operations, because it is slow to make again."""

import threading
from collections.abc import Callable
from typing import Any

from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import runs
from topicloom.store.database import Store
from topicloom.topics.operations import stored
from topicloom.topics.operations.stored import Stored


class Shelf:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.recent: Stored | None = None
        self._kept: dict[str, tuple[object, Any]] = {}
        self._making: dict[tuple[str, str], threading.Lock] = {}

    def clear(self) -> None:
        self.recent, self._kept = None, {}

    def keep[T](self, slot: str, key: object, make: Callable[[], T], job: Job) -> T:
        """The slot's value if it was made for this key. Two threads never make the same one."""
        lock = self._making.setdefault((slot, repr(key)), threading.Lock())
        while not lock.acquire(timeout=0.05):
            job.check()
        try:
            kept = self._kept.get(slot)
            if kept is None or kept[0] != key:
                # The old value goes first: there may not be room for both.
                kept = None
                self._kept.pop(slot, None)
                kept = self._kept[slot] = key, make()
            value: T = kept[1]
            return value
        finally:
            lock.release()

    def current(self) -> Stored | None:
        def get(run_id: int) -> Stored:
            recent = self.recent
            if not recent or recent.id != run_id:
                self.recent = recent = stored.Stored(run_id, *runs.load(self.store, run_id))
            return recent

        return runs.current(self.store, None, get)

    def current_of[Fit: stored.StoredFit](self, model: str, kind: type[Fit]) -> Fit | None:
        """The map or the tracker. Its slot is the model's name."""

        def get(run_id: int) -> Fit:
            return self.keep(
                model, run_id, lambda: kind(run_id, *runs.load(self.store, run_id)), Job()
            )

        return runs.current(self.store, model, get)

    def required(self) -> Stored:
        current = self.current()
        if current is None:
            raise TopicloomError("This project has no topics yet. Find topics first (fit).")
        return current
