"""Every run, with its measures."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout

from topicloom.jobs import Job
from topicloom.records import RunInfo
from topicloom.topics.settings import MODELS
from topicloom.trials.results import MEASURES, Scored, repeated
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.base import ask_for_text, confirm
from topicloom_gui.dialogs.part import show_part
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, View
from topicloom_gui.widgets.basic import (
    ActionButton,
    Line,
    card,
    combo,
    label,
    refill,
    row,
    stack,
    under_tabs,
)
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class Runs(View):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.found: list[Scored] = []
        self.table, self.against, self.about = (
            RowTable("Runs"),
            combo("Score against", 16),
            Line(""),
        )
        tools = [
            ActionButton(actions[n])
            for n in ("use_run", "show_part", "rename_run", "repeat_run", "delete_run")
        ]
        meanings = QGridLayout()
        meanings.setVerticalSpacing(2)
        meanings.setColumnStretch(1, 1)
        for line, measure in enumerate(MEASURES.values()):
            meanings.addWidget(label(measure.title), line, 0)
            meanings.addWidget(Line(measure.meaning, muted=True), line, 1)
        top = row(
            ActionButton(actions["measure"], "primary"),
            *tools,
            ActionButton(actions["save_figures"], "link"),
            None,
            self.against,
        )
        layout = stack(top, self.table, self.about, card(meanings), gap=10)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show, self._refuse)
        self.against.activated.connect(self.invalidate)
        self.table.chosen.connect(self._show_run)
        for name in ("use_run", "show_part"):
            self.table.activated.connect(actions[name].trigger)
        workspace.runs_changed.connect(self.invalidate)
        workspace.answers_changed.connect(self.invalidate)

    def refresh(self) -> None:
        columns = [(f"Score against {name}", name) for name in self.workspace.other_columns]
        refill(self.against, [("Score against…", None), *columns])
        self.against.setVisible(bool(columns))
        self._query.ask(self._comparing(quick=True))

    def _comparing(self, quick: bool) -> Callable[[Job], list[Scored]]:
        models, against = self.workspace.project.models, self.against.currentData()
        return lambda job: models.compare(against=against, quick=quick, job=job)

    def _refuse(self, error: Exception) -> None:
        self.workspace.runner.failed.emit(error)
        if self.against.currentIndex():
            self.against.setCurrentIndex(0)
            self.invalidate()

    def _show(self, found: list[Scored]) -> None:
        def cells(each: Scored) -> list[str]:
            run = each.run
            name = f"Run {run.number}: {run.name or run.model}" + " (current)" * run.is_current
            name += f", within {run.part}" * bool(run.part)
            return [name, str(run.topics), run.took, *map(each.shown, MEASURES)]

        self.found = found
        headings = ["Run", ">Topics", ">Took", *(f">{each.title}" for each in MEASURES.values())]
        self.table.show_rows(headings, found[::-1], cells, None, lambda each: each.run.number)

    def _show_run(self) -> None:
        run = self.table.current and self.table.current.run
        self.about.show_text(
            f"{MODELS[run.model].title}: {run.described}. Made {run.created} UTC." if run else ""
        )
        self.handlers_changed.emit()

    def handlers(self) -> Handlers:
        if self.table.current is None:
            return {}
        workspace, run, models = (
            self.workspace,
            self.table.current.run,
            self.workspace.project.models,
        )
        start, rename = workspace.runner.start, partial(self._rename, run)
        found: Handlers = {
            "measure": lambda: start(
                "Measuring", self._comparing(quick=False), ended=self.invalidate
            ),
            "rename": rename,
            "rename_run": rename,
            **dict.fromkeys(("delete", "delete_run"), partial(self._delete, run)),
            "repeat_run": lambda: start(
                "Repeating the run",
                partial(models.repeat, run),
                lambda gap: workspace.said.emit(repeated(gap)),
            ),
        }
        if run.part:
            return found | {"show_part": partial(show_part, workspace, run, self)}
        return found | (
            {}
            if run.is_current
            else {"use_run": partial(workspace.attempt, partial(models.use, run))}
        )

    def _rename(self, run: RunInfo) -> None:
        def take(name: str) -> None:
            self.workspace.attempt(lambda: self.workspace.project.models.rename(run, name))

        ask_for_text(self, "Name the run", "It keeps its number too.", run.name, take)

    def _delete(self, run: RunInfo) -> None:
        question = (
            f"Delete “{run.title}”, with the names and moves that only it has? Answers and "
            "judgments stay. You can undo this until you close the project."
        )
        question += " The latest other run becomes current." * run.is_current
        delete = partial(self.workspace.project.models.delete, run)
        confirm(self, "Delete", question, partial(self.workspace.attempt, delete))
