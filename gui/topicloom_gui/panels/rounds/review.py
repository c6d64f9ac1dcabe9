"""Each item's consensus beside everyone's pies and the model's, the worst first."""

import numpy as np

from topicloom.crowd.rounds import Review
from topicloom.crowd.settings import METHODS, PROPORTIONS
from topicloom.wording import percent
from topicloom_gui.actions import Actions
from topicloom_gui.panels.rounds.items import ItemList
from topicloom_gui.widgets.basic import ActionButton, combo, label, refill, row
from topicloom_gui.workspace import Workspace


class PieReview(ItemList):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace, actions, "Items")
        self.summary, self.method = label(wrap=True), combo("Method", 18)
        refill(self.method, [(title, name) for name, title in METHODS[PROPORTIONS].items()])
        tools = [ActionButton(actions[name]) for name in ("settle", "unsettle")]
        self.arrange(row(self.summary, label("Consensus by", "muted"), self.method), tools, (2, 3))
        self.method.activated.connect(self.invalidate)

    @property
    def chosen_method(self) -> str:
        return str(self.method.currentData())

    def list_items(self, found: Review) -> None:
        consensus = found.consensus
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
