"""Two runs side by side."""

from typing import TYPE_CHECKING

from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import View
from topicloom_gui.widgets.basic import button, combo, label, refill, row, stack, under_tabs
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom.trials.relations import Difference


class Sides(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.first, self.second = combo("From", 32), combo("To", 32)
        self.summary, self.table = label(wrap=True), RowTable("Changes")
        self.show_moved = button("Show this row’s moved texts", self._show_moved)
        top = row(label("From"), self.first, label("to"), self.second, None)
        layout = stack(top, self.summary, self.table, row(self.show_moved, None), gap=12)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show)
        for each in (self.first, self.second):
            each.activated.connect(self._ask)
        self.table.activated.connect(self._show_moved)
        workspace.runs_changed.connect(self.invalidate)

    def refresh(self) -> None:
        runs = [(each.title, each.number) for each in reversed(self.workspace.project.runs())]
        for each in (self.first, self.second):
            refill(each, runs)
        if self.first.currentIndex() == self.second.currentIndex() and len(runs) > 1:
            self.first.setCurrentIndex(1 - min(self.second.currentIndex(), 1))
        self._ask()

    def _ask(self) -> None:
        models, runs = (
            self.workspace.project.models,
            (self.first.currentData(), self.second.currentData()),
        )
        self._query.ask(lambda _: models.difference(*runs) if runs[0] != runs[1] else None)

    def _show(self, found: Difference | None) -> None:
        self.summary.setText(
            found.summary if found else "Choose two different runs. Each fit of topics makes one."
        )
        headings = ["<Change", "Before", "After", ">Stayed", ">Left", ">Came"]
        self.table.show_rows(
            headings, found.relations if found else [], lambda r: r.cells(), object()
        )
        self.show_moved.setEnabled(bool(found))

    def _show_moved(self) -> None:
        if self.table.current:
            self.workspace.show_only.emit(self.table.current.moved)
