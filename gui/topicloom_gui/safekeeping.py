"""Watching the open project's file, backing it up, and restoring a backup."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from topicloom.safekeeping import Backups
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom_gui.window import Window

_LOOK_EVERY, _BACK_UP_EVERY = 1000, 11 * 60 * 1000


def restorer(window: Window, project: Path) -> Callable[[], object]:
    """The project need not open."""

    def restore(name: str) -> None:
        window.runner.start(
            "Restoring", lambda _: Backups.restore(project, name), window.commands.open_project
        )

    def ask() -> None:
        if names := Backups.of(project):
            question = "Open as a new project:"
            Picker(window, question, names, restore).open()
        else:
            window.banner.tell(
                "There are no backups yet. Once people have answered, one is made every "
                "ten minutes and on closing."
            )

    return ask


class Safekeeping:
    def __init__(self, window: Window, workspace: Workspace) -> None:
        self._window, self._project = window, workspace.project
        self._modified: int | None = 0
        self._query = Latest(window.runner, lambda _: None, lambda _: None)
        self._timers = [QTimer(workspace, interval=ms) for ms in (_LOOK_EVERY, _BACK_UP_EVERY)]
        for timer, call in zip(self._timers, (self._look, self._back_up), strict=True):
            timer.timeout.connect(call)
            timer.start()

    def stop(self) -> None:
        for timer in self._timers:
            timer.stop()

    def handlers(self) -> Handlers:
        restore = restorer(self._window, self._project.path)
        return {"save_copy": self._ask_copy, "back_up": self._back_up_now, "restore": restore}

    def tell_if_gone(self) -> bool:
        if is_gone := not self._project.path.exists():
            message = (
                f"{self._project.path} has been moved or deleted, so nothing more can be "
                f"stored in it."
            )
            self._window.banner.tell(message, "problem", ("Save a copy…", self._ask_copy))
        return is_gone

    def _look(self) -> None:
        before, path = self._modified, self._project.path
        try:
            self._modified = path.stat().st_mtime_ns
        except OSError:
            self._modified = None
        if self._modified is None and before is not None:
            self.tell_if_gone()
        elif self._modified != before:
            self._query.ask(lambda _: self._project.notice_changes())

    def _back_up(self) -> None:
        if self._project.backups.is_due:
            self._window.runner.start("Keeping a backup", self._project.backups.make)

    def _back_up_now(self) -> None:
        window = self._window
        window.runner.start(
            "Keeping a backup",
            self._project.backups.make,
            lambda made: window.status.say(f"Backed up as {made}."),
        )

    def _ask_copy(self) -> None:
        window, path = self._window, self._project.path

        def saved(target: Path) -> None:
            open_it = partial(window.commands.open_project, target)
            if path.exists():
                window.banner.tell(f"Saved a copy as {target}.", offer=("Open it", open_it))
            elif open_it():
                window.banner.tell(f"You are now working in {target}.")

        def save(target: Path) -> None:
            window.runner.start(
                "Saving a copy",
                partial(self._project.backups.save_copy, target),
                lambda _: saved(target),
            )

        files.ask_for_new_project(window, path.with_stem(f"{path.stem} copy"), save)
