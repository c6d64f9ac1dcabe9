"""Giving an item its known answer."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from topicloom.crowd.rounds import Review
from topicloom.crowd.settings import PROPORTIONS, STUDY
from topicloom.records import CODES
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.dialogs.picker import CodesPicker, Picker
from topicloom_gui.widgets.basic import card, label, row
from topicloom_gui.widgets.item_view import ItemView
from topicloom_gui.widgets.pie.editor import KEYS, PieEditor
from topicloom_gui.workspace import Workspace


def settling(
    parent: QWidget, workspace: Workspace, found: Review | None, at: int | None
) -> dict[str, Callable[[], object]]:
    """What the actions do for the item at this place."""
    if found is None or at is None or found.round.kind == STUDY:
        return {}

    def settle(answer: Any) -> None:
        crowd = workspace.project.crowd
        workspace.attempt(lambda: crowd.settle(found.round, found.items[at], answer))

    def ask() -> None:
        if found.round.kind == PROPORTIONS:
            SettleDialog(parent, workspace, found, at, settle).open()
            return
        names, first = found.consensus.categories, list(filter(None, [found.consensus.labels[at]]))
        if found.round.kind == CODES:
            given = found.standing[at].codes
            CodesPicker(parent, "The right codes are:", names[:-1], settle, given).open()
        else:
            Picker(parent, "The right answer is:", names, settle, first).open()

    is_known = found.consensus.sheet.judgments.is_known[at]
    return {"settle": ask} | ({"unsettle": partial(settle, None)} if is_known else {})


class SettleDialog(Dialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, found: Review, at: int,
        take: Callable[[Any], object],
    ) -> None:  # fmt: skip
        super().__init__("Set the known answer", "Settle", parent)
        item, self.pie = ItemView(workspace.project, 1.2), PieEditor()
        item.show_item(found.items[at])
        body = row(card(item), card(self.pie), gap=12)
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        self.fill(body, label(KEYS, "muted", wrap=True))
        self.resize(980, 480)
        self.pie.changed.connect(lambda: self.ok.setEnabled(self.pie.is_touched))
        self.pie.entered.connect(self.ok.click)
        self.accepted.connect(lambda: take(self.pie.shares.values))
        shares = found.consensus.shares[at, found.columns(at)].tolist()
        self.pie.start(found.items[at].choices, shares if any(shares) else None)
        self.pie.setFocus()
