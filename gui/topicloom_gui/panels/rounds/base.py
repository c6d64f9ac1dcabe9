"""A panel of tabs about one chosen round."""

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QTabWidget

from topicloom.records import Round
from topicloom.wording import counted
from topicloom_gui.dialogs.base import ask_for_text, confirm
from topicloom_gui.panels.base import Handlers, Panel, View
from topicloom_gui.panels.who import Who
from topicloom_gui.widgets.basic import Empty, Part, combo, framed, refill, row, stack
from topicloom_gui.workspace import Workspace


class RoundView(View):
    round: Round | None = None


class RoundPanel(Panel):
    kinds: ClassVar[tuple[str, ...]]

    def __init__(
        self, workspace: Workspace, empty: Empty, views: dict[str, RoundView], *tools: Part
    ) -> None:
        super().__init__(workspace)
        self._views, self._empty = list(views.values()), empty
        self.tabs, self.chooser, self.who = QTabWidget(), combo("Round", 20), Who(workspace)
        for title, view in views.items():
            self.tabs.addTab(view, title)
            view.handlers_changed.connect(self.handlers_changed)
        corner = row(self.who, self.chooser, *tools)
        corner.setContentsMargins(0, 1, 0, 1)
        self.tabs.setCornerWidget(framed(corner))
        self._page = framed(stack(self.tabs, margin=14))
        self.addWidget(empty)
        self.addWidget(self._page)
        self.round: Round | None = None
        self._offered: list[Round] = []
        self.chooser.activated.connect(self._choose)
        self.tabs.currentChanged.connect(self.enter)
        workspace.rounds_changed.connect(self.invalidate)
        workspace.annotator_changed.connect(self.enter)

    @property
    def method(self) -> str | None:
        """Of aggregation, where the panel lets one be chosen."""
        return None

    def first_tab(self, round: Round) -> int:
        return 0

    def has_work(self) -> bool:
        return self.round is not None

    def offered(self) -> list[Round]:
        return [each for each in self.workspace.rounds if each.kind in self.kinds]

    def enter(self) -> None:
        if self.isVisible():
            (self.tabs.currentWidget() if self.has_work() else self._empty).setFocus()

    def refresh(self) -> None:
        before, self._offered = {each.id for each in self._offered}, self.offered()
        refill(self.chooser, [(each.name, each.id) for each in self._offered])
        if new := [at for at, each in enumerate(self._offered) if each.id not in before]:
            self.chooser.setCurrentIndex(new[-1])
            self.tabs.setCurrentIndex(self.first_tab(self._offered[new[-1]]))
        self.show_round()

    def _choose(self) -> None:
        self.show_round()
        self.enter()

    def show_round(self) -> None:
        self.round = self._offered[self.chooser.currentIndex()] if self._offered else None
        for view in self._views:
            view.round = self.round
            view.invalidate()
        self.turn_to(self._page if self.has_work() else self._empty)

    def handlers(self) -> Handlers:
        if self.round is None:
            return {}
        found = self._views[self.tabs.currentIndex()].handlers()
        if self.round.id:
            found["rename"] = found["rename_round"] = partial(self._rename, self.round)
            found["delete_round"] = partial(self._delete, self.round)
        return found

    def _rename(self, round: Round) -> None:
        def rename(name: str) -> None:
            self.workspace.attempt(lambda: self.workspace.project.crowd.rename_round(round, name))

        ask_for_text(self, "Rename round", "Its judgments stay.", round.name, rename)

    def _delete(self, round: Round) -> None:
        what = f"“{round.name}” with its {counted(round.judgments, 'judgment')}"
        question = f"Delete {what}? You can undo this until you close the project."
        delete = partial(self.workspace.project.crowd.delete_round, round)
        confirm(self, "Delete", question, partial(self.workspace.attempt, delete))
