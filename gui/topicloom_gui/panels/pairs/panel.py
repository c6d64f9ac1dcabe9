"""The Pairs panel."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from topicloom_gui.actions import Actions
from topicloom_gui.panels.base import Handlers, Panel, View
from topicloom_gui.panels.pairs.asking import Asking
from topicloom_gui.panels.pairs.checking import Checking
from topicloom_gui.panels.pairs.review import Review
from topicloom_gui.panels.who import Who
from topicloom_gui.widgets.basic import Empty, framed, stack
from topicloom_gui.workspace import Workspace

_OWN_STEPS = ("Answer", "Skip pair", "Remove answer")
_CHECK_STEPS = ("Check", "Skip check")


class PairsPanel(Panel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.asking, self.review = Asking(workspace, actions), Review(workspace, actions)
        self.checking, self.tabs = Checking(workspace, actions), QTabWidget()
        self._views: list[View] = [self.asking, self.review, self.checking]
        for view, title in zip(self._views, ("Answer", "Review", "Check quality"), strict=True):
            self.tabs.addTab(view, title)
            view.handlers_changed.connect(self.handlers_changed)
        self.who = Who(workspace)
        self.tabs.setCornerWidget(self.who)
        self._page = framed(stack(self.tabs, margin=14))
        purpose = "Here you say whether two texts are about the same thing, and the topics follow."
        self._empty = Empty("No texts yet", purpose, actions["import"])
        self.addWidget(self._empty)
        self.addWidget(self._page)
        workspace.texts_changed.connect(self.invalidate)
        self.tabs.currentChanged.connect(self.enter)
        workspace.annotator_changed.connect(self.enter)

    def enter(self) -> None:
        if self.isVisible():
            (self.tabs.currentWidget() if self.workspace.roles else self._empty).setFocus()

    def remember_place(self) -> None:
        self.asking.remember_place()

    def handlers(self) -> Handlers:
        if not self.workspace.roles:
            return {}
        found = self._views[self.tabs.currentIndex()].handlers()
        # One stray key must not undo an import, a fit, or an answer of another tab or person.
        is_own = self.tabs.currentWidget() is not self.asking or self.asking.feed.has_past
        own = _CHECK_STEPS if self.tabs.currentWidget() is self.checking else _OWN_STEPS
        if self.workspace.project.undo_label in own and is_own:
            found["take_back"] = partial(self.workspace.step, back=True)
        return found

    def refresh(self) -> None:
        self.turn_to(self._page if self.workspace.roles else self._empty)
