"""The shell: menus, the first screen or a project's desk, messages, and the status bar."""

import gc
import traceback
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget

from topicloom.errors import OUT_OF_MEMORY, TopicloomError
from topicloom.records import BATCH
from topicloom_gui import actions, theme, welcome
from topicloom_gui.dialogs.shortcuts import ShortcutSheet
from topicloom_gui.jobs import Runner
from topicloom_gui.status_bar import StatusBar
from topicloom_gui.widgets import focus
from topicloom_gui.widgets.banner import Banner
from topicloom_gui.widgets.basic import framed, stack

# These are slow to import, so the first screen shows without them.
if TYPE_CHECKING:
    from topicloom.project import Project
    from topicloom_gui.commands import Commands
    from topicloom_gui.desk import Desk
    from topicloom_gui.safekeeping import Safekeeping
    from topicloom_gui.workspace import Workspace


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.desk: Desk | None = None
        self._safekeeping: Safekeeping
        self.runner, self.acts = Runner(self), actions.build(self)
        self.banner, self.welcome = Banner(), welcome.Welcome(self.acts)
        self.status = StatusBar(self.runner, self.acts["cancel"])
        self._screens = QStackedWidget()
        self._screens.addWidget(self.welcome)
        layout = stack(self.banner, self._screens, gap=0)
        layout.setStretch(1, 1)
        self.setCentralWidget(framed(layout))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowTitle("Topicloom")
        self.resize(1240, 680)
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)
        self.runner.failed.connect(self.report)
        self.welcome.chosen.connect(lambda path: self.commands.open_project(path))
        for name, action in self.acts.items():
            action.triggered.connect(partial(self._perform, name))
        appearances = QActionGroup(self)
        for name in theme.APPEARANCES:
            appearances.addAction(self.acts[name]).setCheckable(True)
            self.acts[name].setChecked(name == theme.chosen())
        self.refresh_actions()
        self.welcome.setFocus()

    @cached_property
    def commands(self) -> Commands:
        from topicloom_gui import commands, desk

        desk.load_icons()
        return commands.Commands(self)

    def _run_command(self, name: str) -> None:
        self.commands.handlers()[name]()

    def _handlers(self) -> dict[str, Callable[[], object]]:
        """What each action does just now. One that is not here is disabled."""
        handlers: dict[str, Callable[[], object]] = {
            "quit": self.close,
            "shortcuts": lambda: ShortcutSheet(self).open(),
            **{name: partial(theme.choose, name) for name in theme.APPEARANCES},
            **{name: partial(self._run_command, name) for name in actions.STARTERS},
        }
        if desk := self.desk:
            project = desk.workspace.project
            handlers |= self.commands.handlers()
            handlers |= {name: partial(desk.go_to, name) for name in actions.PANELS}
            handlers |= {"close": self.close_project, "search": self._search}
            if project.undo_label:
                handlers["undo"] = partial(desk.workspace.step, back=True)
            if project.redo_label:
                handlers["redo"] = partial(desk.workspace.step, back=False)
            handlers |= desk.handlers() | self._safekeeping.handlers()
        return handlers

    def _perform(self, name: str, _checked: bool = False) -> None:
        if handler := self._handlers().get(name):
            handler()

    def refresh_actions(self) -> None:
        handlers, project = self._handlers(), self.desk.workspace.project if self.desk else None
        for name, action in self.acts.items():
            if name != "cancel":
                action.setEnabled(name in handlers)
        for name in ("undo", "redo"):
            step = getattr(project, f"{name}_label", None) or ""
            self.acts[name].setText(f"{name.title()} {step.lower()}".strip())

    def _search(self) -> None:
        if self.desk:
            self.desk.go_to("texts")
            self.desk.texts.search.setFocus()
            self.desk.texts.search.selectAll()

    def show_project(self, project: Project) -> Workspace:
        from topicloom_gui.desk import Desk
        from topicloom_gui.modelling import Modelling
        from topicloom_gui.safekeeping import Safekeeping
        from topicloom_gui.workspace import Workspace

        self.close_project()
        workspace = Workspace(project, self.runner, self)
        self._safekeeping = Safekeeping(self, workspace)
        self.desk = desk = Desk(workspace, self.acts, self._screens)
        workspace.said.connect(self.status.say)
        workspace.stepped_back_or_forth.connect(self.banner.hide)
        for signal in (workspace.fit_failed, workspace.mapping.failed, workspace.following.failed):
            signal.connect(lambda *cause: Modelling(self, workspace).explain_failure(*cause))
        for signal in (
            workspace.history_changed,
            workspace.texts_changed,
            workspace.rounds_changed,
            workspace.topics_changed,
            workspace.mapping.changed,
            workspace.following.changed,
        ):
            signal.connect(self.refresh_actions)
        desk.handlers_changed.connect(self.refresh_actions)
        self._screens.addWidget(desk)
        self._screens.setCurrentWidget(desk)
        self.setWindowTitle(f"{project.path.stem} – Topicloom")
        welcome.remember(project.path)
        if batch := project.recall(BATCH):
            self.banner.tell(
                f"{batch['instructions']} When you have answered, send this file back.".strip()
            )
        self.refresh_actions()
        return workspace

    def close_project(self) -> None:
        self.banner.hide()
        desk, self.desk = self.desk, None
        if desk is None:
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._safekeeping.stop()
        self.runner.stop_all()
        desk.remember_place()
        desk.workspace.close()
        self._screens.removeWidget(desk)
        desk.deleteLater()
        desk.workspace.deleteLater()
        QTimer.singleShot(0, self, self._collect_if_idle)
        self.setWindowTitle("Topicloom")
        self.welcome.setFocus()
        self.refresh_actions()

    def _collect_if_idle(self) -> None:
        if self.desk is None:
            gc.collect()

    def report(self, error: Exception) -> None:
        if isinstance(error, TopicloomError) and self.desk and self._safekeeping.tell_if_gone():
            return
        if isinstance(error, TopicloomError):
            self.banner.tell(str(error), "problem")
        elif isinstance(error, MemoryError):
            self.banner.tell(OUT_OF_MEMORY, "problem")
        else:
            self.report_bug(type(error), error, error.__traceback__)

    def report_bug(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(kind, error, trace)
        self.banner.tell(
            f"Something went wrong inside Topicloom ({kind.__name__}: {error}). Your earlier work "
            "is saved. The details are in the terminal.",
            "problem",
        )

    def focusNextPrevChild(self, forward: bool) -> bool:
        return focus.tab(self, forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.commands.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        self.close_project()
        self.runner.stop_all()
