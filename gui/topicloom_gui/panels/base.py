"""What the shell asks of a panel."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from topicloom.records import Text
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

    def refresh(self) -> None:
        raise NotImplementedError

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


class Panel(View):
    def enter(self) -> None:
        """Put the keyboard where the work is."""
        if page := self.currentWidget():
            page.setFocus()

    def turn_to(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.enter()

    def ask_to_move(self, texts: Callable[[], list[Text]], count: int) -> None:
        workspace, what = self.workspace, counted(count, "text")

        def move(topic: int) -> None:
            workspace.runner.start(
                "Moving texts",
                lambda job: workspace.project.move_texts([text.id for text in texts()], topic, job),
                lambda run: workspace.said.emit(f"Moved {what} to “{run.topic(topic).name}”."),
            )

        if workspace.run:
            ask_for_topic(self, "Move", f"Move {what} to:", workspace.run.topics, move)
