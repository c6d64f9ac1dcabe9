"""One topic's share over time, or by the values of a column."""

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from topicloom.errors import AmbiguousDates
from topicloom.jobs import Job
from topicloom.records import PERIODS
from topicloom.topics.run import Run, Topic
from topicloom.topics.trends import Breakdown
from topicloom.wording import counted, percent
from topicloom_gui import theme
from topicloom_gui.jobs import Latest
from topicloom_gui.widgets.bar_chart import Bar, BarChart
from topicloom_gui.widgets.basic import card, combo, label, refill, row, stack
from topicloom_gui.workspace import Workspace

_FEW_GROUPS = 10
_TIME = 0  # No column's name is a number.


class Shares(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._query = workspace, Latest(workspace.runner, self._take, self._refuse)
        self._run: Run | None = None
        self._topic: Topic | None = None
        self._found: Breakdown | None = None
        self.by, self.period, self.order = (
            combo("Divide by", 16),
            combo("Period"),
            combo("Date order"),
        )
        refill(self.period, [("Suitable periods", None), *((f"Each {p}", p) for p in PERIODS)])
        refill(self.order, [("Date order…", None), ("Day first", True), ("Month first", False)])
        self.chart, self.note = BarChart("Share of the topic"), label(role="muted", wrap=True)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName("Shares")
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(self.chart)
        for each in (scroll.viewport(), self.chart):
            each.setAutoFillBackground(False)
        layout = stack(card(row(self.by, self.period, self.order, None), self.note, scroll))
        layout.setContentsMargins(0, 12, 0, 0)
        self.setLayout(layout)
        self.order.hide()
        self.order.setCurrentIndex(
            {True: 1, False: 2}.get(workspace.project.recall("day first"), 0)
        )
        self.order.activated.connect(
            lambda: workspace.project.remember("day first", self.order.currentData())
        )
        for box in (self.by, self.period, self.order):
            box.currentIndexChanged.connect(self._ask)

    def show_topic(self, topic: Topic, run: Run | None) -> None:
        self._topic = topic
        if run is self._run:
            self._draw()
            return
        self._run, roles = run, self._workspace.roles
        choices: list[tuple[str, object]] = [("Over time", _TIME)] * any(
            each.date for each in roles
        )
        choices += [(f"By {name}", name) for name in self._workspace.other_columns]
        refill(self.by, choices)
        self._ask()

    def _ask(self) -> None:
        project, by = self._workspace.project, self.by.currentData()
        period, day_first = self.period.currentData(), self.order.currentData()
        self._found = None
        self.by.setVisible(by is not None)
        self.period.setVisible(by == _TIME)
        self.order.setVisible(by == _TIME and day_first is not None)
        if by is None or self._run is None:
            self.chart.show_bars([])
            self.note.setText(
                "Import texts with a column of dates or groups to compare shares here."
            )
            return

        def work(job: Job) -> Breakdown:
            if by == _TIME:
                return project.shares_over_time(None, period, day_first, job)
            return project.shares_by(by, job)

        self._query.ask(work)

    def _refuse(self, error: Exception) -> None:
        self.chart.show_bars([])
        self.note.setText(str(error))
        self.order.setVisible(isinstance(error, AmbiguousDates))

    def _take(self, found: Breakdown) -> None:
        self._found = found
        self._draw()

    def _draw(self) -> None:
        found, run, topic = self._found, self._run, self._topic
        if not (found and run and topic) or found.counts.shape[1] != len(run.topics):
            return
        counts, totals = (
            found.counts[:, run.column_of(topic.id)].tolist(),
            found.counts.sum(axis=1).tolist(),
        )
        bars = [
            Bar(name, n / max(total, 1), f"{name}: {n:,} of {counted(total, 'text')}")
            for name, n, total in zip(found.labels, counts, totals, strict=True)
        ]
        if found.period is None and len(bars) > _FEW_GROUPS:
            bars.sort(key=lambda bar: -bar.share)
        self.chart.show_bars(
            bars, theme.topic_colour(topic.id), found.period is not None, topic.share
        )
        left_out = f" Left out: {counted(found.left_out, 'text')} with no date." * bool(
            found.left_out
        )
        self.note.setText(
            f"The share of each {found.period or 'group'}'s texts that are in this topic. "
            f"The dashed line is its share of all texts, {percent(topic.share)}.{left_out}"
        )
