"""The items that people differ on most, to be settled."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox

from topicloom.crowd.rounds import Review
from topicloom.crowd.settings import PAIRS, PROPORTIONS, STUDY
from topicloom.wording import counted
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.settle import settling
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.panels.rounds.comparison import Comparison
from topicloom_gui.widgets.basic import ActionButton, framed, label, row, stack
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class Disputes(RoundView):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.found: Review | None = None
        self.note, self.settled = label(wrap=True), QCheckBox("Show the settled ones")
        self.table, self.comparison = RowTable("Disputed items"), Comparison(workspace.project)
        self._sides = [ActionButton(actions[name], show_key=True) for name in ("same", "different")]
        self._settle = ActionButton(actions["settle"])
        tools = row(*self._sides, self._settle, ActionButton(actions["unsettle"]), None)
        top, body = (
            row(self.note, self.settled),
            row(stack(self.table, tools), self.comparison, gap=12),
        )
        top.setStretch(0, 1)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        layout = stack(top, body, gap=12)
        layout.setContentsMargins(0, 12, 0, 0)
        layout.setStretch(1, 1)
        self.addWidget(framed(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show)
        self.settled.toggled.connect(self.invalidate)
        self.table.chosen.connect(self._show_item)
        self.table.activated.connect(actions["settle"].trigger)

    def refresh(self) -> None:
        crowd, round = self.workspace.project.crowd, self.round
        if round:
            self._query.ask(lambda job: crowd.review(round, job=job).worked_out())

    def _show(self, found: Review) -> None:
        self.found, consensus, kind = found, found.consensus, found.round.kind
        known = np.flatnonzero(consensus.sheet.judgments.is_known).tolist()
        note = f"{counted(len(consensus.disputed), 'item')} in dispute, the worst first."
        if not consensus.disputed:
            note = "Nothing is in dispute." if (consensus.counts > 1).any() else "No shared items."
        self.note.setText(note + " A settled item becomes a known answer." * (kind != STUDY))
        for each in self._sides:
            each.setVisible(kind == PAIRS)
        self._settle.setVisible(kind != PAIRS)
        apart = consensus.disagreement ** (0.5 if kind == PROPORTIONS else 1)

        def cells(at: int) -> list[str]:
            item = found.items[at]
            text = (
                item.text or ", ".join(c.name for c in item.choices) * (kind == STUDY) or item.key
            )
            return [text.replace("\n\n", " | "), f"{consensus.counts[at]:,}", f"{apart[at]:.0%}"]

        rows = known if self.settled.isChecked() else consensus.disputed
        self.table.show_rows(
            ["Item", ">People", ">Disagreement"],
            rows,
            cells,
            (found.round.id, self.settled.isChecked()),
        )

    def _show_item(self) -> None:
        self.comparison.show_item(self.found, self.table.current)
        self.handlers_changed.emit()

    def handlers(self) -> Handlers:
        review, at, workspace = self.found, self.table.current, self.workspace
        found = settling(self, workspace, review, at)
        if review and at is not None and review.round.kind == PAIRS:
            for side in ("same", "different"):
                settle = partial(workspace.project.crowd.settle, PAIRS, review.items[at], side)
                found[side] = partial(workspace.attempt, settle)
        return found
