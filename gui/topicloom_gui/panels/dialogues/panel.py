"""The Dialogues panel."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.classes import ClassesDialog
from topicloom_gui.panels.base import Handlers, Panel
from topicloom_gui.panels.dialogues.listing import Listing
from topicloom_gui.panels.dialogues.overview import Overview
from topicloom_gui.panels.dialogues.replay import Replay
from topicloom_gui.widgets.basic import ActionButton, Empty, framed, row, stack, under_tabs
from topicloom_gui.workspace import Workspace

_PURPOSE = (
    "Replay a conversation, with each turn's topic predicted from what was said so far. Bring a "
    "table of turns, a chat log, a transcript or subtitles."
)


class DialoguesPanel(Panel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._visited: set[tuple[str, int]] = set()
        self.listing, self.replay = Listing(workspace.runner), Replay(workspace, actions)
        self.overview, self.tabs = Overview(workspace), QTabWidget()
        self.listing.setFixedWidth(200)
        self._train = ActionButton(actions["train"], "primary")
        self._next = ActionButton(actions["next_to_label"], show_key=True)
        self._retrain = ActionButton(actions["train"], "link")
        self._retrain.setText("Tracker settings…")
        buttons = framed(row(self._retrain, self._next, self._train, margin=1))
        self.tabs.setCornerWidget(buttons, Qt.Corner.TopRightCorner)
        for name, parts in (
            ("Replay", (self.listing, self.replay)),
            ("Overview", (self.overview,)),
        ):
            layout = row(*parts, gap=12)
            self.tabs.addTab(under_tabs(layout), name)
        self._page = framed(stack(self.tabs, margin=12))
        self._page.setFocusProxy(self.replay)
        self._empty = Empty("No dialogues yet", _PURPOSE, actions["import_dialogues"])
        self._loading = framed(stack())
        for page in (self._loading, self._empty, self._page):
            self.addWidget(page)
        workspace.following.changed.connect(self.invalidate)
        self.tabs.currentChanged.connect(self.invalidate)
        self.listing.chosen.connect(self._open)
        self.listing.search.returnPressed.connect(self._find_next)
        self.listing.view.clicked.connect(lambda: self.replay.setFocus())
        self.listing.view.activated.connect(lambda: self.replay.setFocus())

    def refresh(self) -> None:
        following = self.workspace.following
        if (tracking := following.tracking) is None:
            self.turn_to(self._empty if following.loaded else self._loading)
            return
        self._train.setVisible(not following.exists)
        self._train.setEnabled(not following.making)
        for each in (self._next, self._retrain):
            each.setVisible(following.exists)
        self.listing.show_tracking(tracking)
        self._show_dialogue()
        if self.tabs.currentIndex():
            self.overview.show_tracking(tracking)
        self.turn_to(self._page)

    def _show_dialogue(self) -> None:
        tracking = self.workspace.following.tracking
        if tracking and self.listing.current in tracking.transcript.places:
            self.replay.show_dialogue(tracking, self.listing.current)

    def _open(self) -> None:
        self._show_dialogue()
        self.replay.go_to_match(self.listing.search.text(), 0)

    def _find_next(self) -> None:
        self.replay.go_to_match(self.listing.search.text(), self.replay.chat.position + 1)
        self.replay.setFocus()

    def handlers(self) -> Handlers:
        if self.currentWidget() is not self._page:
            return {}
        found: Handlers = {
            "classes": lambda: ClassesDialog(self.workspace, self).open(),
            "search": self._search,
            "overview": lambda: self.tabs.setCurrentIndex(1 - self.tabs.currentIndex()),
        }
        if self.workspace.following.exists:
            found["next_to_label"] = self._next_to_label
        if self.tabs.currentIndex():
            return found
        found["previous_dialogue"] = partial(self.listing.step, -1)
        found["find_next"] = self._find_next
        found["next_dialogue"] = partial(self.listing.step, 1)
        return found | self.replay.handlers()

    def _search(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.listing.search.setFocus()
        self.listing.search.selectAll()

    def _next_to_label(self) -> None:
        """A turn that was offered and passed over is not offered again."""
        place = self.replay.tracking.least_certain(self._visited)
        if place is None:
            self._visited.clear()
            self.workspace.said.emit("Every turn has been labelled or passed over.")
            return
        self._visited.add(place)
        self.tabs.setCurrentIndex(0)
        self.listing.go_to(place[0])
        self.replay.transport.pause()
        self.replay.chat.go_to(place[1])
        self.replay.setFocus()
