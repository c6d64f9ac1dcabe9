"""The open project's sentence map, kept in step with the file."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from topicloom.maps.atlas import SentenceMap
from topicloom.project import Project
from topicloom_gui.jobs import Latest, Runner, Task

_SHOWN = {"imports", "fits", "runs", "region_names"}
_PLACED = {"imports", "stop_words", "fits"}


class Mapping(QObject):
    changed = Signal()
    frame = Signal(object)  # A layer of the map that is being trained.
    failed = Signal(object, object)  # The error, and the settings that were asked for.

    def __init__(self, project: Project, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._project, self._runner = project, runner
        self.atlas: SentenceMap | None = None
        self.loaded = False
        self.making: Task | None = None
        self._updating, self._update_wanted = False, True
        self._loader = Latest(runner, self._show)
        self.notice(frozenset(_SHOWN))

    def notice(self, tables: frozenset[str]) -> None:
        self._update_wanted |= bool(tables & _PLACED)
        if tables & (_SHOWN | _PLACED):
            self._loader.ask(lambda _: self._project.maps.current)

    def _show(self, new: SentenceMap | None) -> None:
        old, first = self.atlas, not self.loaded
        self.loaded = True
        if first or (old and (old.id, old.regions)) != (new and (new.id, new.regions)):
            self.atlas = new
            self.changed.emit()
        self._catch_up()

    def _catch_up(self) -> None:
        if not self._update_wanted or self._updating or self.atlas is None:
            return
        self._update_wanted, self._updating, maps = False, True, self._project.maps

        def ended() -> None:
            self._updating = False
            self._catch_up()

        self._runner.start(
            "Updating the map", lambda job: maps.needs_update and maps.update(job), ended=ended
        )

    def make(self, settings: dict[str, Any]) -> None:
        if self.making:
            self.making.job.cancel()
        self._project.remember("unfinished map", settings)

        def done(atlas: SentenceMap) -> None:
            self._project.remember("unfinished map", None)
            self._show(atlas)

        def ended() -> None:
            if self.making is task:
                self.making = None
                self.changed.emit()

        self.making = task = self._runner.start(
            "Making the map",
            lambda job: self._project.fit("som", job=job, **settings),
            done,
            lambda error: self.failed.emit(error, settings),
            ended,
            lambda layer: self.frame.emit(layer) if self.making is task else None,
        )
        self.changed.emit()
