"""One dialogue: its timeline, its chat and the verdict on a turn, which all move together."""

from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QWidget

from topicloom.dialogue.tracking import Tracking, Turn
from topicloom.wording import counted
from topicloom_gui.actions import CLASS_KEYS, Actions
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.dialogues.chat import Chat
from topicloom_gui.panels.dialogues.timeline import Timeline
from topicloom_gui.panels.dialogues.transport import Transport
from topicloom_gui.panels.dialogues.trying import Typing
from topicloom_gui.panels.dialogues.verdict import Verdict
from topicloom_gui.widgets.basic import framed, row, stack
from topicloom_gui.workspace import Workspace


class Replay(QWidget):
    tracking: Tracking

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace, self.id = workspace, ""
        self._saved: list[Turn] = []
        self.timeline, self.transport, self.chat = Timeline(), Transport(actions), Chat()
        self.typing, self.verdict = Typing(workspace), Verdict(workspace, actions)
        self.verdict.setFixedWidth(250)
        top = framed(stack(self.timeline, self.transport, margin=8, gap=2), "card")
        middle = stack(top, self.chat, self.typing)
        middle.setStretch(1, 1)
        self.setLayout(row(middle, self.verdict, gap=12))
        self.setFocusProxy(self.chat)
        self.chat.moved.connect(self._show_place)
        self.chat.selectionModel().selectionChanged.connect(self._show_place)
        self.chat.toggled.connect(self.transport.toggle)
        self.transport.wanted.connect(self.chat.go_to)
        self.timeline.scrubbed.connect(self._scrub)
        self.typing.changed.connect(
            lambda: self._show_turns(len(self._saved) + len(self.typing.turns))
        )
        self.typing.left.connect(self.chat.setFocus)
        self.verdict.classes.picked.connect(partial(self._label, advance=False))
        self.verdict.articles.picked.connect(self._label_article)

    def show_dialogue(self, tracking: Tracking, id: str) -> None:
        same = id == self.id
        self.tracking, self.id, self._saved = tracking, id, tracking.dialogue(id)
        self.typing.go_on_from(id, self._saved, tracking.settings is not None)
        if not same:
            self.transport.pause()
        unchanged = same and len(self._saved) + len(self.typing.turns) == len(self.chat.turns)
        self._show_turns(None if unchanged else self.chat.position * same)

    def _show_turns(self, position: int | None) -> None:
        turns, classes = self._saved + self.typing.turns, self.tracking.classes
        self.timeline.show_turns(turns, classes)
        self.chat.show_turns(turns, classes, position)
        self._show_place()

    def _show_place(self) -> None:
        chat, tracking = self.chat, self.tracking
        self.timeline.show_place(chat.position, chat.chosen)
        self.transport.show_place(chat.position, len(chat.turns), chat.turns[chat.position].turn)
        self.verdict.show_turn(chat.turns[chat.position], tracking.classes, bool(tracking.titles))

    def _scrub(self, position: int, reaches: bool) -> None:
        chat, model = self.chat, self.chat.model()
        chosen = chat.chosen
        anchor = chosen[0] if chat.position == chosen[-1] else chosen[-1]
        chat.setFocus()
        chat.go_to(position)
        if reaches:
            ends = (model.index(at, 0) for at in sorted((anchor, position)))
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            chat.selectionModel().select(QItemSelection(*ends), flag)

    def go_to_match(self, search: str, start: int) -> None:
        """Go to the next turn that has any of these words, going round from `start`."""
        words, count = search.casefold().split(), len(self._saved)
        for at in range(start, start + count * bool(words)):
            if any(word in self._saved[at % count].text.casefold() for word in words):
                self.chat.go_to(at % count)
                return

    def handlers(self) -> Handlers:
        transport, classes = self.transport, self.tracking.classes
        found: Handlers = {
            "play": transport.toggle,
            "previous_turn": partial(transport.step, -1),
            "next_turn": partial(transport.step, 1),
            "slower": partial(transport.change_speed, -1),
            "faster": partial(transport.change_speed, 1),
            "label_class": self._ask_class,
            "class_0": partial(self._label, None),
        }
        for number, name in enumerate(classes[:CLASS_KEYS], 1):
            found[f"class_{number}"] = partial(self._label, name)
        if self.tracking.titles:
            found["label_article"] = self._ask_article
        if self.typing.isEnabled():
            found["try_turn"] = self.typing.setFocus
        return found

    def _chosen(self) -> range:
        """The selected turns that can be labelled. Playing stops, so that they stay selected."""
        self.transport.pause()
        chosen = range(self.chat.chosen.start, min(self.chat.chosen.stop, len(self._saved)))
        if not chosen:
            self._workspace.said.emit("A typed turn is not saved, so it cannot be labelled.")
        return chosen

    def _label(self, name: str | None, advance: bool = True) -> None:
        workspace, chosen = self._workspace, self._chosen()
        if chosen and workspace.attempt(
            partial(workspace.project.dialogues.label, self.id, chosen, name)
        ):
            turns = counted(len(chosen), "turn")
            workspace.said.emit(f"Labelled {turns} as “{name}”." if name else f"Cleared {turns}.")
            if advance:
                self.chat.go_to(chosen.stop)

    def _label_article(self, title: str) -> None:
        workspace, chosen = self._workspace, self._chosen()
        change = partial(workspace.project.dialogues.label_article, self.id, chosen, title)
        if chosen and workspace.attempt(change):
            turns = counted(len(chosen), "turn")
            workspace.said.emit(
                f"Gave {turns} the article “{title}”." if title else f"Cleared {turns}."
            )

    def _ask_class(self) -> None:
        workspace, classes = self._workspace, self.tracking.classes

        def take(name: str) -> None:
            if name in classes or workspace.attempt(
                lambda: workspace.project.dialogues.add_class(name)
            ):
                self._label(name)

        if chosen := self._chosen():
            question = f"Label {counted(len(chosen), 'turn')} as:"
            Picker(self, question, classes, take, may_add=True).open()

    def _ask_article(self) -> None:
        if chosen := self._chosen():
            turn, question = (
                self._saved[chosen[-1]],
                f"The article for {counted(len(chosen), 'turn')}:",
            )
            best = [title for title, _ in turn.prediction.articles]
            nothing = "No label" * any(self._saved[at].known_article is not None for at in chosen)
            Picker(self, question, self.tracking.titles, self._label_article, best, nothing).open()
