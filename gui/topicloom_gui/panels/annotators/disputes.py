"""The items that people differ on most, to be settled."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox

from topicloom.crowd.rounds import Review
from topicloom.crowd.settings import PAIRS, PROPORTIONS, STUDY
from topicloom.wording import counted
from topicloom_gui.actions import Actions
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.items import ItemList
from topicloom_gui.widgets.basic import ActionButton, label, row
from topicloom_gui.workspace import Workspace


class Disputes(ItemList):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace, actions, "Disputed items")
        self.note, self.settled = label(wrap=True), QCheckBox("Show the settled ones")
        self._sides = [ActionButton(actions[name], show_key=True) for name in ("same", "different")]
        self._settle = ActionButton(actions["settle"])
        tools = [*self._sides, self._settle, ActionButton(actions["unsettle"])]
        self.arrange(row(self.note, self.settled), tools, (1, 1))
        self.settled.toggled.connect(self.invalidate)

    def list_items(self, found: Review) -> None:
        consensus, kind = found.consensus, found.round.kind
        known = np.flatnonzero(consensus.sheet.judgments.is_known).tolist()
        note = f"{counted(len(consensus.disputed), 'item')} in dispute, the worst first."
        if not consensus.disputed:
            note = "Nothing is in dispute." if (consensus.counts > 1).any() else "No shared items."
        if self.settled.isChecked():
            note = f"{counted(len(known), 'item')} settled."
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

    def handlers(self) -> Handlers:
        review, at, workspace = self.found, self.table.current, self.workspace
        found = super().handlers()
        if review and at is not None and review.round.kind == PAIRS:
            for side in ("same", "different"):
                settle = partial(workspace.project.crowd.settle, PAIRS, review.items[at], side)
                found[side] = partial(workspace.attempt, settle)
        return found
