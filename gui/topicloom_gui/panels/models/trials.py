"""A search or a simulation: its form, and its curves as they fill in."""

import re
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from topicloom.errors import TopicloomError
from topicloom.topics.settings import WORD_MODEL
from topicloom.trials.results import ALPHAS, ARMS, TOPIC_COUNTS, Curves
from topicloom_gui.jobs import Task
from topicloom_gui.panels.base import View
from topicloom_gui.widgets.basic import (
    button,
    card,
    combo,
    framed,
    label,
    refill,
    row,
    scrolling,
    stack,
    under_tabs,
)
from topicloom_gui.widgets.line_chart import LineChart
from topicloom_gui.workspace import Workspace


class Trial(View):
    def __init__(self, workspace: Workspace, title: str, purpose: str, *fields: QWidget) -> None:
        super().__init__(workspace)
        self._title = title
        self._task: Task | None = None
        self.chart, self.note = LineChart(title), label(purpose, wrap=True)
        self.go, self.use = button("Start", self._start_or_stop, "primary"), button("", self._use)
        self.use.hide()
        named = [
            stack(label(f.accessibleName(), "muted"), f, gap=2) if f.accessibleName() else f
            for f in fields
        ]
        side = card(scrolling(framed(stack(*named, None, gap=8))), self.go)
        side.setFixedWidth(260)
        top = row(self.note, self.use)
        top.setStretch(0, 1)
        layout = row(side, card(top, self.chart), gap=12)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.go)

    @abstractmethod
    def work(self) -> Callable[..., Curves]:
        """With the form as it is now."""

    def refresh(self) -> None:
        pass

    def _start_or_stop(self) -> None:
        if self._task:
            self._task.job.cancel()
            return
        calls: list[Callable[..., Curves]] = []
        if self.workspace.attempt(lambda: calls.append(self.work())):
            self._task = self.workspace.runner.start(
                self._title,
                lambda job: calls[0](job=job),
                self._show,
                None,
                self._ended,
                self._show,
            )
            self.go.setText("Stop")

    def _ended(self) -> None:
        curves, self._task = self.chart.curves, None
        self.go.setText("Go on" if curves and curves.done < curves.total else "Start")

    def _show(self, curves: Curves) -> None:
        self.chart.show_curves(curves)
        self.note.setText(
            (curves.advice or f"{curves.done:,} of {curves.total:,} done.")
            + " Bands are 95% intervals."
        )
        self.use.setVisible(bool(curves.best))
        self.use.setText(f"Find {curves.best['topics']} topics" if curves.best else "")

    def _use(self) -> None:
        if self.chart.curves and self.chart.curves.best:
            self.workspace.fit(WORD_MODEL, self.chart.curves.best)


def _named[Field: QWidget](name: str, field: Field) -> Field:
    field.setAccessibleName(name)
    return field


def _numbers(field: QLineEdit, kind: type) -> list[Any]:
    try:
        return list(map(kind, re.findall(r"[^\s,;]+", field.text())))
    except ValueError as error:
        raise TopicloomError(
            f"Under “{field.accessibleName()}”, write numbers with commas between."
        ) from error


class Search(Trial):
    def __init__(self, workspace: Workspace) -> None:
        topics = _named(
            "Numbers of topics", QLineEdit(placeholderText=", ".join(map(str, TOPIC_COUNTS)))
        )
        alphas = _named("Alphas", QLineEdit(", ".join(f"{each:g}" for each in ALPHAS)))
        folds = _named("Folds", QSpinBox(minimum=2, maximum=20, value=10))
        purpose = (
            "How many topics do these texts support? The word-based model is fitted with some "
            "texts held out, and scored on how well it predicts them. A higher alpha mixes more "
            "topics in each text."
        )
        super().__init__(workspace, "Searching", purpose, topics, alphas, folds)
        self.topics, self.alphas, self.folds = topics, alphas, folds

    def work(self) -> Callable[..., Curves]:
        given = _numbers(self.topics, int), _numbers(self.alphas, float), self.folds.value()
        return partial(self.workspace.project.models.search, *given)


class Simulation(Trial):
    def __init__(self, workspace: Workspace) -> None:
        column = combo("Column of right classes")
        answers = _named("Answers", QSpinBox(minimum=10, maximum=5000, value=200, singleStep=50))
        error = _named("Wrong answers", QSpinBox(maximum=50, suffix="%", singleStep=5))
        arms = {arm: QCheckBox(", ".join(arm)) for arm in ARMS}
        purpose = (
            "How much would answering pairs help? If a column already has the right classes, each "
            "model and way of choosing pairs can be answered from it. These answers are "
            "never stored. Each choice names a model, then how it picks pairs."
        )
        super().__init__(workspace, "Simulating", purpose, column, answers, error, *arms.values())
        self.column, self.answers, self.error, self.arms = column, answers, error, arms
        for each in arms.values():
            each.setChecked(True)
        workspace.texts_changed.connect(self.invalidate)

    def refresh(self) -> None:
        refill(self.column, [(name, name) for name in self.workspace.other_columns])
        self.go.setEnabled(bool(self.column.count()))

    def work(self) -> Callable[..., Curves]:
        arms = [arm for arm, box in self.arms.items() if box.isChecked()]
        given = self.column.currentData(), arms, self.answers.value(), self.error.value() / 100
        return partial(self.workspace.project.models.simulate, *given)
