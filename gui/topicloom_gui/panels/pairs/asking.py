"""Answering pairs that teach the model, beside what the answers changed."""

from functools import partial

from topicloom.errors import TopicloomError
from topicloom.records import BATCH, STRATEGIES, VOTES, Pair
from topicloom.topics.run import Run
from topicloom.topics.settings import MODELS
from topicloom.wording import counted, one_line
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, View
from topicloom_gui.panels.pairs.feed import Feed, Fetch
from topicloom_gui.panels.pairs.question import Question, verdict
from topicloom_gui.widgets.bar_chart import Bar, BarChart
from topicloom_gui.widgets.basic import card, combo, label, refill, row, under_tabs
from topicloom_gui.workspace import Workspace

_MOST_STEPS = 30


class Asking(View):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.question, self.feed = (
            Question(actions, with_votes=True),
            Feed(workspace, self._fetcher, self),
        )
        self.answered, self.change = label(role="title"), label(wrap=True)
        self.flows, self.advice = label(role="muted", wrap=True), label(wrap=True)
        self.movement, self.strategy = BarChart("Texts moved by each update"), combo("Pairs to ask")
        self._trend = label("Texts moved by each update", "heading")
        self._counter = Latest(workspace.runner, self.answered.setText)
        side = card(
            self.answered, self.change, self.flows, None, self._trend, self.movement, self.advice,
            label("Pairs to ask", "heading"), self.strategy,
        )  # fmt: skip
        side.setFixedWidth(290)
        self._pairs_in_batch = 0
        if workspace.project.recall(BATCH):
            self._pairs_in_batch = len(workspace.project.find()) // 2
            side.hide()
        layout = row(self.question, side, gap=14)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.question)
        self._resume()
        self.feed.changed.connect(self._show_pair)
        self.strategy.activated.connect(self._change_strategy)
        workspace.topics_changed.connect(self.invalidate)
        workspace.answers_changed.connect(self._count)
        workspace.texts_changed.connect(self.feed.restart)
        workspace.annotator_changed.connect(self.feed.restart)
        workspace.stepped_back_or_forth.connect(self.question.last.clear)

    def _resume(self) -> None:
        project, place = self.workspace.project, self.workspace.project.recall("pairs") or {}
        self._chosen: str | None = place.get("strategy")
        try:
            pair = Pair(*map(project.text, place["pair"])) if place.get("pair") else None
        except TopicloomError:
            return
        if pair and not project.has_seen(pair, self.workspace.annotator):
            self.feed.queue = [pair]

    def remember_place(self) -> None:
        pair = self.feed.current
        place = {"strategy": self._chosen, "pair": pair and [pair.a.id, pair.b.id]}
        self.workspace.project.remember("pairs", place)

    def _fetcher(self) -> Fetch:
        project, annotator = self.workspace.project, self.workspace.annotator
        strategy = self.strategy.currentData() if self.strategy.currentIndex() > 0 else None
        return lambda count, skip, job: project.next_pairs(count, strategy, annotator, skip, job)

    def _change_strategy(self) -> None:
        self._chosen = self.strategy.currentData() if self.strategy.currentIndex() else None
        self.feed.restart()
        self.question.setFocus()

    def handlers(self) -> Handlers:
        if self.feed.current is None:
            return {}
        found: Handlers = {f"votes_{n}": partial(self._answer, n) for n in range(VOTES + 1)}
        return found | {
            "same": found[f"votes_{VOTES}"],
            "different": found["votes_0"],
            "skip": partial(self._answer, None),
        }

    def _answer(self, votes: int | None) -> None:
        project, annotator, pair = (
            self.workspace.project,
            self.workspace.annotator,
            self.feed.queue[0],
        )
        store = (
            project.skip_pair
            if votes is None
            else partial(project.label_pair, same_votes=votes, seconds=self.question.seconds)
        )
        if self.workspace.attempt(lambda: store(pair.a.id, pair.b.id, annotator=annotator)):
            said = verdict(0, 0) if votes is None else verdict(votes, VOTES - votes)
            self.question.last.setText(f"Last: {said.lower()}")
            self.feed.advance()

    def _show_pair(self) -> None:
        problem, workspace = self.feed.problem, self.workspace
        if self._pairs_in_batch:
            done = len(workspace.project.answers(workspace.annotator))
            self.question.last.setText(f"{done:,} of {self._pairs_in_batch:,} done")
            problem = problem and "That was the last one. Please send this file back."
        self.question.show_pair(self.feed.current, problem)
        self.handlers_changed.emit()

    def _count(self) -> None:
        project, annotator = self.workspace.project, self.workspace.annotator
        self._counter.ask(
            lambda _: counted(sum(not a.skipped for a in project.answers(annotator)), "answer")
        )

    def refresh(self) -> None:
        run = self.workspace.run
        names = list(STRATEGIES)[0 if run and run.encoder else 1 :] if run else ["uniform", "tag"]
        refill(self.strategy, [(STRATEGIES[name], name) for name in names])
        self.strategy.setCurrentIndex(max(0, self.strategy.findData(self._chosen)))
        if self.workspace.loaded:
            self.feed.renew()
        self._show_pair()
        self._count()
        self._show_change(run)

    def _show_change(self, run: Run | None) -> None:
        steps = run.steps[1:][-_MOST_STEPS:] if run else []
        flows, bars = [], []
        if run is None:
            change = "Your answers are saved. Find topics, and they will follow each answer."
        elif not MODELS[run.model].learns:
            change = "LDA takes no notice of answers. They are saved for the other models."
        elif not steps:
            change = "Each answer updates the topics. What it changed will show here."
        else:
            moved, names = steps[-1].moved, {t.id: f"“{one_line(t.name, 28)}”" for t in run.topics}
            change = f"The last update moved {counted(moved, 'text') if moved else 'no text'}."
            flows = [
                f"{n:,} from {names.get(old, 'a former topic')} to {names[new]}"
                for old, new, n in run.flows[:3]
            ]
            bars = [
                Bar(
                    str(s.answers),
                    s.moved / len(run.numbers),
                    f"At {counted(s.answers, 'answer')}: {s.moved:,} moved",
                )
                for s in steps
            ]
        self.change.setText(change)
        self.flows.setText("\n".join(flows))
        self.movement.show_bars(bars)
        self.movement.setFixedHeight(110 if bars else 0)
        self._trend.setVisible(bool(bars))
        self.advice.setText(run.advice if run else "")
