"""The Coding panel."""

from topicloom.records import CODES
from topicloom_gui.actions import Actions
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.coding.book import Book
from topicloom_gui.panels.coding.coding import Coding
from topicloom_gui.panels.rounds.base import RoundPanel
from topicloom_gui.widgets.basic import ActionButton, Empty
from topicloom_gui.workspace import Workspace


class CodingPanel(RoundPanel):
    kinds = (CODES,)

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        coding, book = Coding(workspace, actions), Book(workspace, actions)
        empty = Empty("No texts yet", "Here you give codes to your texts.", actions["import"])
        tool = ActionButton(actions["new_coding"], "link")
        super().__init__(workspace, empty, {"Code": coding, "Codebook": book}, tool)
        self.coding, self.book = coding, book
        workspace.texts_changed.connect(self.invalidate)

    def has_work(self) -> bool:
        """The codebook needs no round."""
        return bool(self.round or self.workspace.roles)

    def refresh(self) -> None:
        super().refresh()
        self.tabs.setTabEnabled(0, self.round is not None)
        for each in (self.chooser, self.who):
            each.setVisible(self.round is not None)

    def handlers(self) -> Handlers:
        return super().handlers() if self.round else self.book.handlers()
