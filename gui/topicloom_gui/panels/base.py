"""What the shell asks of a panel."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from topicloom.arrays import positions
from topicloom.topics.run import Run, Topic
from topicloom.wording import counted
from topicloom_gui.dialogs.base import ask_for_topic
from topicloom_gui.workspace import Workspace

Handlers = dict[str, Callable[[], object]]


class View(QStackedWidget):
    """Shows some of a workspace's state. While hidden, it only notes that it is out of date."""

    handlers_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self._stale = workspace, True

    @abstractmethod
    def refresh(self) -> None:
        """Show the workspace as it is now."""

    def handlers(self) -> Handlers:
        """What the actions that depend on a panel do here and now."""
        return {}

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()
            self.handlers_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()
        self.handlers_changed.emit()


def _likeliest_first(run: Run, numbers: Sequence[int]) -> list[Topic]:
    """The topic that the texts are in already comes last."""
    rows = positions(run.numbers, np.array(numbers))
    rows = rows[rows >= 0]
    appeal = run.proportions[rows].sum(axis=0)
    if len(own := np.unique(run.columns[rows])) == 1:
        appeal[own] = -1
    return [run.topics[column] for column in np.argsort(-appeal, kind="stable")]


class Panel(View):
    def enter(self) -> None:
        """Put the keyboard where the work is."""
        if page := self.currentWidget():
            page.setFocus()

    def turn_to(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.enter()

    def ask_to_move(self, numbers: Sequence[int]) -> None:
        workspace, what = self.workspace, counted(len(numbers), "text")
        project, run = workspace.project, workspace.run

        def move(topic: int) -> None:
            workspace.runner.start(
                "Moving texts",
                lambda job: project.move_texts([t.id for t in project.texts(numbers)], topic, job),
                lambda run: workspace.said.emit(f"Moved {what} to “{run.topic(topic).name}”."),
            )

        if run:
            topics = _likeliest_first(run, numbers)
            ask_for_topic(self, "Move", f"Move {what} to (likeliest first):", topics, move)
