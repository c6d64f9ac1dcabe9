"""The Proportions panel."""

from typing import Any

from PySide6.QtCore import Qt

from topicloom.crowd.settings import PROPORTIONS
from topicloom.records import Item, Round
from topicloom_gui.actions import Actions
from topicloom_gui.panels.rounds.base import RoundPanel
from topicloom_gui.panels.rounds.judging import Judging
from topicloom_gui.panels.rounds.review import PieReview
from topicloom_gui.widgets.basic import ActionButton, Empty, button, card, framed, row
from topicloom_gui.widgets.item_view import ItemView
from topicloom_gui.widgets.pie.editor import KEYS, PieEditor
from topicloom_gui.workspace import Workspace


class PieJudging(Judging):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        item, pie = ItemView(workspace.project, 1.5), PieEditor()
        save = button("Save  (Enter)", self._save, "primary")
        save.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        body = row(card(item), card(pie), gap=12)
        body.setStretch(0, 2)
        body.setStretch(1, 5)
        super().__init__(workspace, actions, framed(body), save)
        self._body = body
        self.item, self.pie, self.save = item, pie, save
        self.setFocusProxy(pie)
        pie.entered.connect(self._save)
        pie.changed.connect(self._show_state)

    def show_item(self, round: Round, item: Item, undone: Any) -> None:
        self.title.setText(
            f"How much of this {'picture' if item.image else 'text'} is each of these?"
        )
        self.item.show_item(item)
        self.pie.start(item.choices, undone)
        self._body.setStretch(0, 5 if item.image else 2)

    def _show_state(self) -> None:
        self.save.setEnabled(self.pie.is_touched)
        self.note.setText(KEYS)

    def _save(self) -> None:
        if self.pie.is_touched:
            self.answer(self.pie.shares.values)
        else:
            self.note.setText(
                "Nothing was saved. Change the pie first, or press = for even shares."
            )


class ProportionsPanel(RoundPanel):
    kinds = (PROPORTIONS,)

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        judging, review = PieJudging(workspace, actions), PieReview(workspace, actions)
        purpose = "Here people share out a text or a picture among categories, on a pie chart."
        empty = Empty("No rounds yet", purpose, actions["new_round"])
        tool = ActionButton(actions["new_round"], "link")
        super().__init__(workspace, empty, {"Judge": judging, "Review": review}, tool)
        self.judging, self.review = judging, review

    @property
    def method(self) -> str | None:
        return self.review.chosen_method

    def first_tab(self, round: Round) -> int:
        return int(bool(round.details.get("imported")))
