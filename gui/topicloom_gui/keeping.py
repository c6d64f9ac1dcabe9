"""A model of the open project, trained and brought up to date in the background."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Signal

from topicloom.project import Project
from topicloom_gui.jobs import Callback, Latest, Runner, Task


class Kept(QObject):
    changed = Signal()
    failed = Signal(str, object, object)  # The model, the error, and the settings asked for.

    model: ClassVar[str]
    titles: ClassVar[tuple[str, str]]  # For making it, and for updating it.
    shown: ClassVar[set[str]]  # The tables that it is read from.
    inputs: ClassVar[set[str]]  # The tables that put it behind.

    def __init__(self, project: Project, area: Any, runner: Runner, parent: QObject) -> None:
        """`area` is the part of the project that has `current`, `needs_update` and `update`."""
        super().__init__(parent)
        self._project, self._area, self._runner = project, area, runner
        self.loaded = False
        self.making: Task | None = None
        self._updating, self._update_wanted = False, True
        self._loader = Latest(runner, self._show)
        self.notice(frozenset(self.shown))

    @abstractmethod
    def _take(self, current: Any) -> bool:
        """Hold what was read, and say whether it is news."""

    def notice(self, tables: frozenset[str]) -> None:
        self._update_wanted |= bool(tables & self.inputs)
        if tables & (self.shown | self.inputs):
            self._loader.ask(lambda _: self._area.current)

    def _show(self, current: Any) -> None:
        first, self.loaded = not self.loaded, True
        if self._take(current) or first:
            self.changed.emit()
        self._catch_up()

    @property
    @abstractmethod
    def exists(self) -> bool: ...

    def _catch_up(self) -> None:
        """One update at a time takes in every change so far."""
        if not self._update_wanted or self._updating or self.making or not self.exists:
            return
        self._update_wanted, self._updating, area = False, True, self._area

        def ended() -> None:
            self._updating = False
            self._catch_up()

        self._runner.start(
            self.titles[1], lambda job: area.needs_update and area.update(job), ended=ended
        )

    def _make(
        self, settings: dict[str, Any], made: Callable[[], object], frame: Callback | None = None
    ) -> None:
        if self.making:
            self.making.job.cancel()

        def done(current: Any) -> None:
            made()
            self._show(current)

        def ended() -> None:
            if self.making is task:
                self.making = None
                self.changed.emit()
                self._catch_up()

        self.making = task = self._runner.start(
            self.titles[0],
            lambda job: self._project.fit(self.model, job=job, **settings),
            done,
            lambda error: self.failed.emit(self.model, error, settings),
            ended,
            lambda partial: frame(partial) if frame and self.making is task else None,
        )
        self.changed.emit()
