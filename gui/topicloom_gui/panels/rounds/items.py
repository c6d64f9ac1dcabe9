"""A list of a round's items, beside all that was said of the chosen one."""

from abc import abstractmethod
from collections.abc import Sequence

from PySide6.QtWidgets import QBoxLayout, QWidget

from topicloom.crowd.rounds import Review
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.settle import settling
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.panels.rounds.comparison import Comparison
from topicloom_gui.widgets.basic import row, stack, under_tabs
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class ItemList(RoundView):
    def __init__(self, workspace: Workspace, actions: Actions, name: str) -> None:
        super().__init__(workspace)
        self.found: Review | None = None
        self.table, self.comparison = RowTable(name), Comparison(workspace.project)
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._take)
        self.table.chosen.connect(self._show_item)
        self.table.activated.connect(actions["settle"].trigger)

    def arrange(self, top: QBoxLayout, tools: Sequence[QWidget], widths: tuple[int, int]) -> None:
        body = row(stack(self.table, row(*tools, None)), self.comparison, gap=12)
        for at, width in enumerate(widths):
            body.setStretch(at, width)
        top.setStretch(0, 1)
        layout = stack(top, body, gap=12)
        layout.setStretch(1, 1)
        self.addWidget(under_tabs(layout))

    @property
    def chosen_method(self) -> str | None:
        return None

    @abstractmethod
    def list_items(self, found: Review) -> None: ...

    def refresh(self) -> None:
        crowd, round, method = self.workspace.project.crowd, self.round, self.chosen_method
        if round:
            self._query.ask(lambda job: crowd.review(round, method, job).worked_out())

    def _take(self, found: Review) -> None:
        self.found = found
        self.list_items(found)

    def _show_item(self) -> None:
        self.comparison.show_item(self.found, self.table.current)
        self.handlers_changed.emit()

    def handlers(self) -> Handlers:
        return settling(self, self.workspace, self.found, self.table.current)
