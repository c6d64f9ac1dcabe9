"""Checking quality: fresh pairs that no model trains on, and what they say about the topics."""

from functools import partial

from topicloom.records import Check
from topicloom.topics.quality import Quality
from topicloom.wording import counted, percent
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, View
from topicloom_gui.panels.pairs.feed import Feed, Fetch
from topicloom_gui.panels.pairs.question import Question
from topicloom_gui.widgets.basic import Empty, card, label, row, under_tabs
from topicloom_gui.workspace import Workspace

# Figures that moved with each answer would give away what the model had thought.
_ROUND = 10


class Checking(View):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.question, self.feed = (
            Question(actions, with_votes=False),
            Feed(workspace, self._fetcher, self),
        )
        self._query, self._is_new_run = Latest(workspace.runner, self._show_quality), True
        self._run_id: int | None = None
        self._round = 0
        self.checked = label(role="heading")
        self.values = [label(role="title") for _ in range(2)]
        self.intervals = [label(role="muted", wrap=True) for _ in range(2)]
        side = card(
            self.checked,
            label(
                "These pairs test the topics and never train them. Answer 60 or more.",
                "muted",
                True,
            ),
            None,
            self.values[0],
            label("of pairs that share a topic belong together (precision)", wrap=True),
            self.intervals[0],
            None,
            self.values[1],
            label("of pairs that belong together share a topic (recall)", wrap=True),
            self.intervals[1],
            None,
            label(
                f"The figures update every {_ROUND} answers, so that they give no hint.",
                "muted",
                True,
            ),
        )
        side.setFixedWidth(290)
        layout = row(self.question, side, gap=14)
        self._page = under_tabs(layout)
        self._empty = Empty(
            "No topics to check",
            "Here you measure how well the topics match your judgment.",
            actions["fit"],
        )
        self.addWidget(self._empty)
        self.addWidget(self._page)
        self.setFocusProxy(self.question)
        self.feed.changed.connect(self._show_pair)
        workspace.topics_changed.connect(self.invalidate)
        workspace.answers_changed.connect(self.invalidate)

    def _fetcher(self) -> Fetch:
        project = self.workspace.project
        return lambda count, skip, _: project.next_checks(count, skip)

    def handlers(self) -> Handlers:
        check, workspace = self.feed.current, self.workspace
        if not isinstance(check, Check) or workspace.run is None:
            return {}

        def answer(same: bool | None) -> None:
            if workspace.attempt(
                lambda: workspace.project.answer_check(check, same, workspace.annotator)
            ):
                self.feed.advance()

        return {
            "same": partial(answer, True),
            "different": partial(answer, False),
            "skip": partial(answer, None),
        }

    def refresh(self) -> None:
        run, project = self.workspace.run, self.workspace.project
        self.setCurrentWidget(self._page if run else self._empty)
        if run:
            if run.id != self._run_id:
                self._run_id, self._is_new_run = run.id, True
                self.feed.restart()
            self._query.ask(lambda _: project.quality())

    def _show_pair(self) -> None:
        self.question.show_pair(self.feed.current, self.feed.problem)
        self.handlers_changed.emit()

    def _show_quality(self, quality: Quality) -> None:
        total = quality.together + quality.apart
        self.checked.setText(f"{counted(total, 'pair')} checked")
        if self._is_new_run or total // _ROUND != self._round:
            self._is_new_run, self._round = False, total // _ROUND
            estimates = (quality.precision, quality.recall) if total >= _ROUND else (None, None)
            for value, interval, found in zip(self.values, self.intervals, estimates, strict=True):
                value.setText(percent(found.value) if found else "–")
                interval.setText(
                    f"95% interval: {percent(found.low)} to {percent(found.high)}"
                    if found
                    else "Not known yet"
                )
