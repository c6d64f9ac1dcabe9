"""Each item's consensus beside everyone's pies and the model's, the worst first."""

import numpy as np

from topicloom.crowd.rounds import Review
from topicloom.crowd.settings import METHODS, PROPORTIONS
from topicloom.wording import percent
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.settle import settling
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.panels.rounds.comparison import Comparison
from topicloom_gui.widgets.basic import ActionButton, combo, framed, label, refill, row, stack
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class PieReview(RoundView):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.found: Review | None = None
        self.summary, self.method = label(wrap=True), combo("Method", 18)
        refill(self.method, [(title, name) for name, title in METHODS[PROPORTIONS].items()])
        self.table, self.comparison = RowTable("Items"), Comparison(workspace.project)
        tools = [ActionButton(actions[name]) for name in ("settle", "unsettle")]
        top = row(self.summary, label("Consensus by", "muted"), self.method)
        body = row(stack(self.table, row(*tools, None)), self.comparison, gap=12)
        top.setStretch(0, 1)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        layout = stack(top, body, gap=12)
        layout.setContentsMargins(0, 12, 0, 0)
        layout.setStretch(1, 1)
        self.addWidget(framed(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show)
        self.method.activated.connect(self.invalidate)
        self.table.chosen.connect(self._show_item)
        self.table.activated.connect(actions["settle"].trigger)

    def refresh(self) -> None:
        crowd, round, method = self.workspace.project.crowd, self.round, self.method.currentData()
        if round:
            self._query.ask(lambda job: crowd.review(round, method, job).worked_out())

    def _show(self, found: Review) -> None:
        self.found, consensus = found, found.consensus
        self.summary.setText(found.summary)
        known, has_model = consensus.sheet.judgments.is_known, found.model is not None
        apart = np.where(consensus.counts > 1, np.sqrt(consensus.disagreement), np.nan)
        scores = found.overlaps if has_model else apart

        def cells(at: int) -> list[str]:
            item, score = found.items[at], "–" if np.isnan(scores[at]) else percent(scores[at])
            return [
                "✓ " * int(known[at]) + (item.text or item.key),
                f"{consensus.counts[at]:,}",
                score,
            ]

        headings = ["Item", ">People", ">Model’s overlap" if has_model else ">Disagreement"]
        self.table.show_rows(headings, found.order, cells, found.round.id)

    def _show_item(self) -> None:
        self.comparison.show_item(self.found, self.table.current)
        self.handlers_changed.emit()

    def handlers(self) -> Handlers:
        return settling(self, self.workspace, self.found, self.table.current)
