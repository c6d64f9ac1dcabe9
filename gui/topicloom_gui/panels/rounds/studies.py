"""The Studies panel."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from topicloom.crowd.scores import Findings
from topicloom.crowd.settings import QUESTIONS, STUDY, TASKS
from topicloom.records import Item, Round
from topicloom.wording import counted
from topicloom_gui import theme
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.rounds.base import RoundPanel, RoundView
from topicloom_gui.panels.rounds.judging import Judging
from topicloom_gui.widgets.badges import Mark
from topicloom_gui.widgets.basic import (
    ActionButton,
    Empty,
    Reading,
    card,
    framed,
    label,
    row,
    scrolling,
    stack,
    under_tabs,
)
from topicloom_gui.widgets.intervals import IntervalChart
from topicloom_gui.workspace import Workspace


class _Option(QFrame):
    clicked = Signal()

    def __init__(self, number: int, text: str, role: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(f"{number}: {text}")
        mark = Mark(str(number), QColor(theme.tokens().accent))
        self.setLayout(row(mark, label(text, role, wrap=True), margin=14, gap=14))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.rect().contains(event.position().toPoint()):
            self.clicked.emit()


class Choosing(Judging):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        prompt, options = Reading("What to match", 1.3), scrolling(QWidget())
        prompt.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        prompt_card = card(prompt)
        body = row(prompt_card, options, gap=12)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        super().__init__(workspace, actions, framed(body))
        self.prompt, self._prompt_card, self._list = prompt, prompt_card, options
        self.options: list[_Option] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The task")
        self.note.setText("Press its number, or click it.")

    def show_item(self, round: Round, item: Item, undone: object) -> None:
        self.title.setText(QUESTIONS[round.details["task"]])
        self.prompt.show_text(item.text.replace("\n", "\n\n"))
        self._prompt_card.setVisible(bool(item.text))
        role = "" if item.text else "title"
        self.options = [_Option(n, each.name, role) for n, each in enumerate(item.choices, 1)]
        for at, option in enumerate(self.options):
            # Queued, because answering replaces the option that was clicked.
            option.clicked.connect(partial(self.answer, at), Qt.ConnectionType.QueuedConnection)
        self._list.setWidget(framed(stack(*self.options, None)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at = int(event.text()) - 1 if event.text().isdecimal() else -1
        if 0 <= at < len(self.options) and not event.isAutoRepeat():
            self.answer(at)
        else:
            event.ignore()


class Results(RoundView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.title, self.note = label(role="title"), label(role="muted", wrap=True)
        self.accuracy, self.plurality = (
            IntervalChart("Accuracy"),
            IntervalChart("Plurality accuracy"),
        )
        layout = stack(
            self.title,
            card(label("Accuracy: how many answers were right", "heading"), self.accuracy),
            card(
                label(
                    "Plurality accuracy: how often a task’s commonest answer was right", "heading"
                ),
                self.plurality,
            ),
            self.note,
            None,
            gap=12,
        )
        self.addWidget(scrolling(under_tabs(layout)))
        self._cards, self._is_blind = (
            [self.accuracy.parentWidget() or self, self.plurality.parentWidget() or self],
            False,
        )
        workspace.annotator_changed.connect(self.invalidate)
        self._query = Latest(workspace.runner, self._show)

    def refresh(self) -> None:
        crowd, round = self.workspace.project.crowd, self.round
        if round:
            left = len(crowd.next_items(round, annotator=self.workspace.annotator))
            # Figures that moved with each answer would tell which run it was from.
            self._is_blind = 0 < left < round.items
            self.title.setText(TASKS[round.details["task"]])
            self._query.ask(lambda _: crowd.findings(round))

    def _show(self, found: Findings) -> None:
        for each in self._cards:
            each.setVisible(not self._is_blind)
        self.accuracy.show_rows([(s.name, s.accuracy) for s in found.scores], found.chance)
        self.plurality.show_rows([(s.name, s.plurality) for s in found.scores], found.chance)
        answers = sum(each.answers for each in found.scores)
        self.note.setText(f"From {counted(answers, 'answer')}. {found.summary}")
        if self._is_blind:
            self.note.setText(
                "The results stay hidden until you have answered or skipped each task."
            )


class StudiesPanel(RoundPanel):
    kinds = (STUDY,)

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        choosing, results = Choosing(workspace, actions), Results(workspace)
        purpose = "Here people test, blind, whether topics make sense, and which run’s make most."
        empty = Empty("No studies yet", purpose, actions["new_study"])
        tool = ActionButton(actions["new_study"], "link")
        super().__init__(workspace, empty, {"Answer": choosing, "Results": results}, tool)
        self.choosing, self.results = choosing, results
