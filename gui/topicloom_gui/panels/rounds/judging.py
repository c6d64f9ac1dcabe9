"""Working through a round, an item at a time. Nobody else's answer shows here, nor the model's."""

import time
from abc import abstractmethod
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from topicloom.records import Item, Round
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.widgets.basic import (
    ActionButton,
    Empty,
    Part,
    label,
    row,
    stack,
    under_tabs,
)
from topicloom_gui.workspace import Workspace

_OWN_STEPS, _FEW = ("Judgment", "Skip item"), 10


class Judging(RoundView):
    shows_keys = True

    def __init__(self, workspace: Workspace, actions: Actions, body: QWidget, *first: Part) -> None:
        super().__init__(workspace)
        self.queue: list[Item] = []  # The first is on screen.
        self.title, self.progress = label(role="title", wrap=True), label(role="muted")
        self.note = label(role="muted", wrap=True)
        tools = [
            ActionButton(actions[name], show_key=self.shows_keys) for name in ("skip", "take_back")
        ]
        top, bottom = row(self.title, self.progress), row(*first, *tools, self.note, gap=10)
        top.setStretch(0, 1)
        bottom.setStretch(bottom.count() - 1, 1)
        layout = stack(top, body, bottom, gap=12)
        layout.setStretch(1, 1)
        self._page = under_tabs(layout)
        self.finished = Empty(
            "You have finished this round",
            "The next tab has the results. Someone else can go on here under their own name.",
            actions["take_back"],
        )
        self.finished.button.setProperty("role", "")
        self.finished.setFocusProxy(None)  # type: ignore[arg-type]
        self.addWidget(self._page)
        self.addWidget(self.finished)
        self._loader, self._since = Latest(workspace.runner, self._take), 0.0
        self._loaded: tuple[int, int, str] | None = None
        self._shown: object = None
        self._given: dict[str, Any] = {}  # By this person, in this round, that is not undone.
        self._owner: object = None
        self._done: list[tuple[int, Item]] = []  # In an open round, each with its size by then.
        workspace.stepped_back_or_forth.connect(self._reload)
        workspace.annotator_changed.connect(self.invalidate)

    @abstractmethod
    def show_item(self, round: Round, item: Item, undone: Any) -> None:
        """`undone` is the answer that was just taken back, if any."""

    @property
    def _is_open(self) -> bool:
        """Such a round chooses its texts as it goes."""
        return bool(self.round and self.round.details.get("is_open"))

    def _reload(self) -> None:
        self._loaded = None
        self.invalidate()

    def showEvent(self, event: Any) -> None:
        self._loaded, self._stale, self._since = None, True, time.monotonic()
        super().showEvent(event)

    def refresh(self) -> None:
        round, who = self.round, self.workspace.annotator
        if round and self._loaded != (wanted := (round.id, round.items * (not self._is_open), who)):
            self._loaded, self.queue = wanted, []
            if self._owner != wanted:
                self._owner, self._given, self._done = wanted, {}, []
            self._ask(round)

    def _ask(self, round: Round) -> None:
        who, crowd = self.workspace.annotator, self.workspace.project.crowd
        self._loader.ask(lambda _: crowd.next_items(round, annotator=who))

    def _take(self, items: list[Item]) -> None:
        if self.round and self._is_open:
            size = self.workspace.project.crowd.round(self.round.name).items
            first = self.queue[:1] or [item for at, item in self._done if at > size]
            taken = {item.key for item in first} | {i.key for at, i in self._done if at <= size}
            items = first + [item for item in items if item.key not in taken]
        self.queue = items
        self._show()

    def _show(self) -> None:
        round = self.round
        if round and self.queue:
            self.progress.setText(self._place(round))
            if self._shown != (shown := (self._loaded, self.queue[0])):
                self._shown, self._since = shown, time.monotonic()
                self.show_item(round, self.queue[0], self._given.pop(self.queue[0].key, None))
        else:
            self._shown, skips = None, list(self._given.values()).count(None)
            self.finished.title.setText(
                "You have finished this round" + f", skipping {skips}" * bool(skips)
            )
        self.setCurrentWidget(self._page if self.queue else self.finished)
        if self.isVisible():
            self.setFocus()
        self.handlers_changed.emit()

    def _place(self, round: Round) -> str:
        if self._is_open:
            return f"{self.workspace.project.crowd.round(round.name).judgments:,} done"
        if round.details.get("overlap"):
            return f"{len(self.queue):,} left"
        return f"{round.items - len(self.queue) + 1:,} of {round.items:,}"

    def handlers(self) -> Handlers:
        found: Handlers = {"skip": partial(self.answer, None)} if self.queue else {}
        # One stray key must not undo what the last person answered.
        if self.workspace.project.undo_label in _OWN_STEPS and self._given:
            found["take_back"] = partial(self.workspace.step, back=True)
        return found

    def answer(self, given: Any) -> None:
        workspace, seconds = self.workspace, round(time.monotonic() - self._since, 2)
        judge = partial(workspace.project.crowd.judge, self.round, seconds=seconds)
        if self.queue and workspace.attempt(
            lambda: judge(self.queue[0], given, workspace.annotator)
        ):
            item = self.queue.pop(0)
            self._given[item.key] = given
            if self.round and self._is_open:
                size = workspace.project.crowd.round(self.round.name).items
                self._done = [each for each in self._done if each[0] < size] + [(size, item)]
                if len(self.queue) <= _FEW:
                    self._ask(self.round)
            self._show()
