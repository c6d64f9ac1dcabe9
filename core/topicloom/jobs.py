"""What a long operation may ask of whoever started it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from topicloom.wording import duration


class Cancelled(Exception):
    """The job stopped because it was asked to. It changed nothing."""


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float | None = None
    seconds_left: float | None = None

    @property
    def time_left(self) -> str:
        return "" if self.seconds_left is None else f"{duration(self.seconds_left)} left"


class Job:
    """Pass one to an operation to watch it or, from any thread, to cancel it."""

    def __init__(
        self,
        on_progress: Callable[[Progress], None] | None = None,
        on_snapshot: Callable[[Any], None] | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.scheduler = scheduler  # A Dask cluster's address, for work that can be spread.
        self._on_progress = on_progress
        self._on_snapshot = on_snapshot
        self._cancelled = threading.Event()
        self._stage, self._stage_start, self._first_fraction = "", 0.0, 0.0
        self._next_snapshot = 0.0

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def progress(self, stage: str, fraction: float | None = None) -> None:
        """Report how far a stage has come. This is also where a cancelled job stops."""
        self.check()
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._stage_start, self._first_fraction = stage, now, fraction or 0.0
        left, elapsed = None, now - self._stage_start
        if fraction and fraction > self._first_fraction and elapsed > 1:
            left = elapsed * (1 - fraction) / (fraction - self._first_fraction)
        if self._on_progress:
            self._on_progress(Progress(stage, fraction, left))

    def frame(self, make: Callable[[], object]) -> None:
        """Publish a partial result that is quick to make, if someone watches."""
        if self._on_snapshot:
            self._on_snapshot(make())

    def snapshot(self, make: Callable[[], object]) -> None:
        """Publish a partial result if someone watches, in at most a fifth of the job's time."""
        start = time.monotonic()
        if self._on_snapshot and start >= self._next_snapshot:
            self._on_snapshot(make())
            end = time.monotonic()
            self._next_snapshot = end + max(0.15, 4 * (end - start))
