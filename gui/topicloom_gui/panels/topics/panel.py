"""The Topics panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from topicloom.jobs import Job
from topicloom.topics.run import Run, Topic
from topicloom.topics.settings import MODELS
from topicloom.wording import counted, percent
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.base import ask_for_text, ask_for_topic, confirm
from topicloom_gui.panels.base import Handlers, Panel
from topicloom_gui.panels.topics.examples import Examples
from topicloom_gui.panels.topics.overview import Overview
from topicloom_gui.panels.topics.shares import Shares
from topicloom_gui.panels.topics.topic_list import TopicList
from topicloom_gui.widgets.basic import (
    ActionButton,
    Empty,
    button,
    card,
    framed,
    label,
    row,
    stack,
    under_tabs,
)
from topicloom_gui.workspace import Workspace

_PURPOSE = "Here you see what your texts are about, and rename, merge and split the topics."


class TopicsPanel(Panel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._steering = False
        self.list, self.summary = TopicList(), label(role="muted", wrap=True)
        self.name, self.words = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.examples, self.shares = Examples(workspace, actions["move"]), Shares(workspace)
        self.overview, self.tabs = Overview(workspace.runner), QTabWidget()
        legend = label(
            "Similar topics lie close together. Area shows the number of texts.", "muted"
        )
        mapped = stack(card(self.overview, legend))
        self.overview.setSizePolicy(self.list.sizePolicy())
        self.tabs.addTab(self.examples, "Examples")
        self.tabs.addTab(under_tabs(mapped), "Overview")
        self.tabs.addTab(self.shares, "Groups and time")
        self._all = button("", self._show_texts)
        tools = [ActionButton(actions[name]) for name in ("rename", "merge", "split", "move")]
        heading = row(self.summary, ActionButton(actions["fit"]))
        heading.setStretch(0, 1)
        split = QSplitter(childrenCollapsible=False, handleWidth=14)
        split.addWidget(framed(stack(heading, self.list)))
        split.addWidget(
            framed(stack(self.name, self.words, row(self._all, *tools, None), self.tabs))
        )
        split.setSizes([370, 710])
        split.setStretchFactor(1, 1)
        self._page = framed(stack(split, margin=14))
        self._page.setFocusProxy(self.list)
        self._no_texts = Empty(
            "No texts yet", f"{_PURPOSE} Dialogues have their own panel.", actions["import"]
        )
        self._no_topics = Empty("No topics yet", _PURPOSE, actions["fit"])
        self._waiting = Empty(
            "Finding topics…", "You can read and search the texts meanwhile.", actions["cancel"]
        )
        for page in (self._no_texts, self._no_topics, self._waiting, self._page):
            self.addWidget(page)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions(
            [actions[name] for name in ("rename", "merge", "split", "keep_as_code", "delete")]
        )
        self.list.currentRowChanged.connect(self._show_current)
        self.list.itemActivated.connect(self._show_texts)
        self.tabs.currentChanged.connect(self._show_current)
        self.overview.clicked.connect(self.list.choose)
        self.overview.opened.connect(self._show_texts)
        for texts in (self.examples.typical, self.examples.borderline):
            texts.itemSelectionChanged.connect(self.handlers_changed)
        workspace.texts_changed.connect(self.invalidate)
        workspace.topics_changed.connect(self.invalidate)
        workspace.rounds_changed.connect(self.invalidate)

    @property
    def _run(self) -> Run | None:
        """None while the list shows topics that are still forming."""
        return None if self.workspace.sketch else self.workspace.run

    def handlers(self) -> Handlers:
        run, topic = self._run, self.list.current
        if run is None or topic is None or topic not in run.topics or self._steering:
            return {}
        found: Handlers = {
            "rename": partial(self._rename, topic),
            "split": partial(self._split, topic),
        }
        if topic.id not in self.list.codes:
            found["keep_as_code"] = partial(self._keep, topic)
        if len(run.topics) > 2:
            found["merge"] = partial(self._merge, topic, run)
        if len(run.topics) > 2 and topic.id not in self.list.codes:
            found["delete"] = partial(self._delete, topic)
        if self.examples.isVisible() and (texts := self.examples.chosen):
            found["move"] = partial(self.ask_to_move, [text.number for text in texts])
        return found

    def refresh(self) -> None:
        workspace, run = self.workspace, self._run
        topics = workspace.sketch or (run.topics if run else [])
        self.list.codes = {code.topic for code in workspace.project.codebook.codes()}
        self.list.show_topics(topics)
        if not topics:
            waiting = workspace.fitting or not workspace.loaded
            self.turn_to(
                self._waiting if waiting else self._no_topics if workspace.roles else self._no_texts
            )
            return
        self.turn_to(self._page)
        unread = f"\n{counted(run.unread, 'text')} set aside" if run and run.unread else ""
        self.summary.setText(
            f"{len(topics)} topics · {MODELS[run.model].title}{unread}"
            if run
            else "The topics are forming…"
        )
        self._show_current()

    def _show_current(self) -> None:
        topic, run = self.list.current, self._run
        if topic is None:
            return
        self.name.setText(topic.name)
        self.words.setText(", ".join(topic.words))
        self._all.setText(f"Show {counted(topic.size, 'text')} ({percent(topic.share)})")
        self._all.setEnabled(run is not None)
        views: list[Examples | Overview | Shares] = [self.examples, self.overview, self.shares]
        views[self.tabs.currentIndex()].show_topic(topic, run)
        self.handlers_changed.emit()

    def _show_texts(self) -> None:
        if self._run and (topic := self.list.current):
            self.workspace.show_texts.emit(topic.id, None)

    def _keep(self, topic: Topic) -> None:
        if self.workspace.attempt(lambda: self.workspace.project.codebook.add(topic.name)):
            self.workspace.said.emit(f"“{topic.name}” is now in the codebook.")

    def _rename(self, topic: Topic) -> None:
        def take(name: str) -> None:
            self.workspace.attempt(lambda: self.workspace.project.rename_topic(topic.id, name))

        ask_for_text(
            self, "Rename topic", "Leave it empty for the suggested name.", topic.name, take
        )

    def _steer(self, title: str, work: Callable[[Job], Run], done: Callable[[Run], str]) -> None:
        def ended() -> None:
            self._steering = False
            self.handlers_changed.emit()

        self._steering = True
        self.handlers_changed.emit()
        self.workspace.runner.start(
            title, work, lambda run: self.workspace.said.emit(done(run)), ended=ended
        )

    def _merge(self, topic: Topic, run: Run) -> None:
        def merge(*ids: int) -> None:
            self.list.choose(ids[0])
            self._steer(
                "Merging topics",
                partial(self.workspace.project.merge_topics, ids),
                lambda merged: f"Merged {len(ids)} topics into “{merged.topic(ids[0]).name}”.",
            )

        if len(self.list.chosen) > 1:
            merge(*(each.id for each in sorted(self.list.chosen, key=lambda each: -each.size)))
            return
        nearest = (-run.similarity[run.column_of(topic.id)]).argsort()
        others = [run.topics[column] for column in nearest if run.topics[column].id != topic.id]
        question = f"Merge “{topic.name}” into (most similar first):"
        ask_for_topic(self, "Merge", question, others, lambda other: merge(other, topic.id))

    def _delete(self, topic: Topic) -> None:
        question = (
            f"Delete the topic “{topic.name}”? Its texts go to their next topics, and "
            "every judgment stays. You can undo this."
        )
        work, told = (
            partial(self.workspace.project.delete_topic, topic.id),
            f"Deleted “{topic.name}”.",
        )
        confirm(self, "Delete", question, lambda: self._steer("Deleting", work, lambda _: told))

    def _split(self, topic: Topic) -> None:
        before = {each.id for each in self.list.topics}

        def tell(run: Run) -> str:
            new = next(each for each in run.topics if each.id not in before)
            return f"Split off topic {new.id}, “{new.name}”, with {counted(new.size, 'text')}."

        self._steer(
            "Splitting the topic", partial(self.workspace.project.split_topic, topic.id), tell
        )
