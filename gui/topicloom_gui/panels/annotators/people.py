"""Each annotator's record in one round."""

from functools import partial

from topicloom.crowd.consensus import ENOUGH, Annotator, Consensus
from topicloom.crowd.settings import STUDY
from topicloom.wording import counted, one_line
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.annotators.matrix import Matrix
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.widgets.basic import (
    ActionButton,
    card,
    framed,
    label,
    row,
    scrolling,
    stack,
    under_tabs,
)
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace

_HEADINGS = ["Annotator", ">Judgments", ">Pace", ">Reliability", ">Known right", ">Status"]
_MOST_KAPPAS = 8


class People(RoundView):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.found: Consensus | None = None
        self.agreement, self.table = label(role="heading"), RowTable("Annotators")
        self.name, self.verdict = label(role="title", wrap=True), label(wrap=True)
        self.matrix, self.kappas = Matrix(), label(role="muted", wrap=True)
        self._about_matrix = label(
            "Rows are the consensus, and columns what they said, in percent.", "muted", True
        )
        self._tools = {name: ActionButton(actions[name]) for name in ("leave_out", "count_again")}
        details = stack(
            self.verdict, self.matrix, self._about_matrix,
            label("Agreement with each other person", "heading"), self.kappas, None, gap=10,
        )  # fmt: skip
        top = row(self.name, *self._tools.values())
        top.setStretch(0, 1)
        body = row(self.table, card(top, scrolling(framed(details))), gap=12)
        body.setStretch(0, 6)
        body.setStretch(1, 5)
        layout = stack(self.agreement, body, gap=12)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show)
        self.table.chosen.connect(self._show_person)

    def refresh(self) -> None:
        crowd, round = self.workspace.project.crowd, self.round
        if round:
            self._query.ask(lambda job: crowd.review(round, job=job).worked_out().consensus)

    def _show(self, found: Consensus) -> None:
        self.found = found
        self.agreement.setText(found.agreement)
        people = sorted(found.annotators, key=lambda each: (not each.flagged, -each.judgments))

        def cells(person: Annotator) -> list[str]:
            *figures, status = person.cells()
            return [*figures, status.partition(":")[0]]

        self.table.show_rows(
            _HEADINGS, people, cells, self.round and self.round.id, lambda each: each.name
        )

    def _show_person(self) -> None:
        person: Annotator | None = self.table.current
        if self.found and person and self.round:
            self.name.setText(one_line(person.name, 40))
            self.verdict.setText(_verdict(person))
            self.matrix.show_matrix(self.found.categories, self.found.confusion(person.name))
            # In a study the categories are only places in a list.
            for each in (self.matrix, self._about_matrix):
                each.setVisible(bool(self.matrix.names) and self.round.kind != STUDY)
            lines = [
                f"{one_line(name, 30)}: {_kappa(k)} on {counted(n, 'item')}"
                for name, (k, n) in self.found.kappas(person.name).items()
            ]
            more = [f"and {len(lines) - _MOST_KAPPAS:,} more"] * (len(lines) > _MOST_KAPPAS)
            self.kappas.setText("\n".join(lines[:_MOST_KAPPAS] + more) or "No shared items")
            for name, tool in self._tools.items():
                tool.setVisible(person.left_out == (name == "count_again"))
        self.handlers_changed.emit()

    def handlers(self) -> Handlers:
        person, crowd = self.table.current, self.workspace.project.crowd
        if person is None:
            return {}
        name = "count_again" if person.left_out else "leave_out"
        return {name: partial(self.workspace.attempt, partial(getattr(crowd, name), person.name))}


def _kappa(value: float | None) -> str:
    return "always the same answer" if value is None else f"kappa {value:z.2f}"


def _verdict(person: Annotator) -> str:
    flag = f"Flagged, as this person {person.reason}. " * person.flagged
    if person.left_out:
        return f"{flag}Left out of every consensus and model. Their answers are kept."
    if person.compared < ENOUGH and not flag:
        return "Reliability is not known until someone trusted judges five of the same items."
    return flag + ("Their answers count for very little." if flag else "Nothing stands out.")
