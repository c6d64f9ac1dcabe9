"""Running operations on plain threads, and hearing from them on the window's."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from topicloom.jobs import Cancelled, Job, Progress

Work = Callable[[Job], Any]
Callback = Callable[[Any], object]


@dataclass(eq=False)
class Task:
    title: str | None  # Shown in the status bar. None for a quick query.
    done: Callback | None
    failed: Callable[[Exception], object] | None
    ended: Callable[[], object] | None
    job: Job = field(init=False)
    thread: threading.Thread = field(init=False)
    progress: Progress = field(default=Progress(""))


class Runner(QObject):
    """Each task ends exactly once: done, failed or cancelled. Then `ended` is called."""

    changed = Signal()
    failed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self.scheduler: str | None = None  # Never stored: texts leave only when the user says so.
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str | None,
        work: Work,
        done: Callback | None = None,
        failed: Callable[[Exception], object] | None = None,
        ended: Callable[[], object] | None = None,
        snapshot: Callback | None = None,
    ) -> Task:
        task = Task(title, done, failed, ended)

        def show(partial: object) -> None:
            self.post(lambda: snapshot and task in self.tasks and snapshot(partial))

        def run() -> None:
            outcome: tuple[object, Exception | None]
            try:
                outcome = work(task.job), None
            except Exception as error:
                outcome = None, error
            self.post(lambda: self._end(task, *outcome))

        # The status bar reads progress from a timer, so a job may report as often as it likes.
        task.job = Job(
            lambda state: setattr(task, "progress", state),
            show if snapshot else None,
            self.scheduler,
        )
        task.thread = threading.Thread(target=run, name=title or "query")
        self.tasks.append(task)
        task.thread.start()
        self.changed.emit()
        return task

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, have something called on the window's."""
        self._posted.emit(call)

    def _call(self, call: Callable[[], object]) -> None:
        call()

    def _end(self, task: Task, result: object, error: Exception | None) -> None:
        if task not in self.tasks:
            return
        self.tasks.remove(task)
        try:
            if error is None and task.done:
                task.done(result)
            elif error and not isinstance(error, Cancelled):
                (task.failed or self.failed.emit)(error)
        finally:
            if task.ended:
                task.ended()
            self.changed.emit()

    def stop_all(self) -> None:
        """Cancel everything and wait for it. No callback runs afterwards."""
        tasks, self.tasks = self.tasks, []
        for task in tasks:
            task.job.cancel()
        for task in tasks:
            task.thread.join()
        self.changed.emit()


class Latest:
    """Runs one query at a time, and shows only the answer to the newest."""

    def __init__(
        self, runner: Runner, done: Callback, failed: Callable[[Exception], object] | None = None
    ) -> None:
        self._runner, self._done, self._failed = runner, done, failed
        self._waiting: Work | None = None
        self.busy = False

    def ask(self, work: Work) -> None:
        self._waiting = work
        if not self.busy:
            self._next()

    def _next(self) -> None:
        work, self._waiting = self._waiting, None
        self.busy = work is not None
        if work:
            self._runner.start(None, work, self._deliver, self._fail, self._next)

    def _deliver(self, result: object) -> None:
        if self._waiting is None:
            self._done(result)

    def _fail(self, error: Exception) -> None:
        if self._waiting is None:
            (self._failed or self._runner.failed.emit)(error)
