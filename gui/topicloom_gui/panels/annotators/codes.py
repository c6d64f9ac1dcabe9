"""How well coders agree on each code."""

from topicloom.crowd.consensus import Consensus
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.widgets.basic import label, stack, under_tabs
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class ByCode(RoundView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = RowTable("Agreement on each code")
        note = "Krippendorff’s alpha on whether a code was given: 1 is perfect, and 0 is chance."
        layout = stack(label(note, wrap=True), self.table, gap=12)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show)

    def refresh(self) -> None:
        crowd, round = self.workspace.project.crowd, self.round
        if round:
            self._query.ask(lambda job: crowd.review(round, job=job).consensus.by_code())

    def _show(self, rows: list[list[str]]) -> None:
        self.table.show_rows(Consensus.CODE_HEADINGS, rows, lambda each: each, None)
