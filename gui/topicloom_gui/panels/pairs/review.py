"""Past answers, to read again and correct."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from topicloom.jobs import Job
from topicloom.records import VOTES, Answer, Pair
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, View
from topicloom_gui.panels.pairs.question import TwoTexts, verdict
from topicloom_gui.widgets.basic import (
    ActionButton,
    label,
    row,
    stack,
    under_tabs,
)
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace

Row = tuple[Answer, Pair, bool]  # The last says whether the model doubts it.

_HEADINGS = ("First text", "Second text", "<Your answer")


def _cells(row: Row) -> list[str]:
    answer, pair, doubted = row
    said = verdict(answer.same_votes, answer.different_votes) + "  ·  doubted" * doubted
    return [pair.a.text, pair.b.text, said]


class Review(View):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._query = Latest(workspace.runner, self._show)
        self.table, self.texts = RowTable("Your answers"), TwoTexts(1.2)
        self.only_doubted, self.note = QCheckBox(), label(role="muted")
        tools = [
            ActionButton(actions[name], show_key=True) for name in ("same", "different", "remove")
        ]
        self.texts.setFixedHeight(140)
        layout = stack(
            row(self.note, None, self.only_doubted),
            self.table,
            self.texts,
            row(*tools, None),
            gap=12,
        )
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self.table.chosen.connect(self._show_current)
        self.only_doubted.toggled.connect(self.invalidate)
        workspace.answers_changed.connect(self.invalidate)
        workspace.topics_changed.connect(self.invalidate)

    def handlers(self) -> Handlers:
        if self.table.current is None:
            return {}
        workspace, answer = self.workspace, self.table.current[0]
        who = {"a": answer.id_a, "b": answer.id_b, "annotator": answer.annotator}

        def change(**given: Any) -> None:
            edit: Any = workspace.project.label_pair if given else workspace.project.remove_answer
            workspace.attempt(lambda: edit(**who, **given))

        found: Handlers = {f"votes_{n}": partial(change, same_votes=n) for n in range(VOTES + 1)}
        return found | {
            "same": found[f"votes_{VOTES}"],
            "different": found["votes_0"],
            "remove": change,
            "delete": change,
        }

    def refresh(self) -> None:
        project, annotator = self.workspace.project, self.workspace.annotator

        def load(job: Job) -> list[Row]:
            doubted, rows = set(project.doubted_answers()), []
            for answer in reversed(project.answers(annotator)):
                job.check()
                rows.append(
                    (
                        answer,
                        Pair(project.text(answer.id_a), project.text(answer.id_b)),
                        answer in doubted,
                    )
                )
            return rows

        self._query.ask(load)

    def _show(self, rows: list[Row]) -> None:
        doubted = [each for each in rows if each[2]]
        self.only_doubted.setText(f"Only those that the model doubts ({len(doubted)})")
        self.only_doubted.setVisible(bool(doubted) or self.only_doubted.isChecked())
        self.note.setText(
            "Newest first. Choose one to correct it."
            if rows
            else "Your answers will be listed here."
        )
        rows = doubted if self.only_doubted.isChecked() else rows
        self.table.show_rows(_HEADINGS, rows, _cells, None, lambda row: row[1])

    def _show_current(self) -> None:
        self.texts.show_pair(self.table.current[1] if self.table.current else None)
        self.handlers_changed.emit()
