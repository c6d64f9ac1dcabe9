"""The Annotators panel."""

from topicloom.crowd.settings import PAIRS
from topicloom.records import CODES, Round
from topicloom_gui.actions import Actions
from topicloom_gui.panels.annotators.codes import ByCode
from topicloom_gui.panels.annotators.disputes import Disputes
from topicloom_gui.panels.annotators.people import People
from topicloom_gui.panels.rounds.base import RoundPanel
from topicloom_gui.widgets.basic import Empty
from topicloom_gui.workspace import Workspace

_PAIRS = Round(0, PAIRS.title(), PAIRS, [], {}, 0, 0)


class AnnotatorsPanel(RoundPanel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        people, disputes = People(workspace, actions), Disputes(workspace, actions)
        by_code = ByCode(workspace)
        purpose = "Here you see how well people agree, and whose answers can be trusted."
        empty = Empty("Nobody has answered yet", purpose, actions["import_answers"])
        super().__init__(
            workspace, empty, {"People": people, "Disputed": disputes, "Codes": by_code}
        )
        self.by_code = by_code
        self.people, self.disputes = people, disputes
        workspace.answers_changed.connect(self.invalidate)

    def show_round(self) -> None:
        super().show_round()
        self.tabs.setTabVisible(2, self.round is not None and self.round.kind == CODES)

    def offered(self) -> list[Round]:
        pairs = [_PAIRS] * self.workspace.project.crowd.has_pairs
        return pairs + [each for each in self.workspace.rounds if each.judgments]
