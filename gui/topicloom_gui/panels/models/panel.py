"""The Models panel."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QTabWidget

from topicloom_gui.actions import Actions
from topicloom_gui.dialogs import files
from topicloom_gui.panels.base import Handlers, Panel, View
from topicloom_gui.panels.models.runs import Runs
from topicloom_gui.panels.models.sides import Sides
from topicloom_gui.panels.models.trials import Search, Simulation, Trial
from topicloom_gui.widgets.basic import ActionButton, Empty, framed, stack
from topicloom_gui.workspace import Workspace


class ModelsPanel(Panel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.runs, self.sides = Runs(workspace, actions), Sides(workspace)
        self.search, self.simulation, self.tabs = (
            Search(workspace),
            Simulation(workspace),
            QTabWidget(),
        )
        self._views: list[View] = [self.runs, self.sides, self.search, self.simulation]
        titles = "Runs", "Side by side", "How many topics?", "Simulate answers"
        for view, title in zip(self._views, titles, strict=True):
            self.tabs.addTab(view, title)
            view.handlers_changed.connect(self.handlers_changed)
        self.tabs.setCornerWidget(ActionButton(actions["fit"], "link"))
        self._page = framed(stack(self.tabs, margin=14))
        self._empty = Empty(
            "No texts yet", "Here you compare runs, and choose their settings.", actions["import"]
        )
        self.addWidget(self._empty)
        self.addWidget(self._page)
        self.tabs.currentChanged.connect(self.enter)
        workspace.texts_changed.connect(self.invalidate)
        workspace.runner.changed.connect(self.handlers_changed)

    def enter(self) -> None:
        (self.tabs.currentWidget() if self.workspace.roles else self._empty).setFocus()

    def refresh(self) -> None:
        self.turn_to(self._page if self.workspace.roles else self._empty)

    def handlers(self) -> Handlers:
        view, rows = self._views[self.tabs.currentIndex()], list[dict[str, Any]]()
        if view is self.runs:
            rows = [each.row() for each in self.runs.found]
        elif isinstance(view, Trial) and view.chart.curves:
            rows = view.chart.curves.rows()
        return view.handlers() | ({"save_figures": partial(self._save, rows)} if rows else {})

    def _save(self, rows: list[dict[str, Any]]) -> None:
        workspace, project = self.workspace, self.workspace.project

        def write(path: Path) -> None:
            if workspace.attempt(lambda: project.models.write(rows, path)):
                workspace.said.emit(f"Wrote {path}.")

        files.ask_for_export(self, project.path.with_name(f"{project.path.stem}-models.csv"), write)
