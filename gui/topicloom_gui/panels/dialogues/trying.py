"""Turns typed after the end of a dialogue. They are predicted as they are typed, and not saved."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from topicloom.dialogue.live import Live
from topicloom.dialogue.tracking import Prediction, Turn
from topicloom.jobs import Job
from topicloom.wording import one_line
from topicloom_gui.jobs import Latest
from topicloom_gui.workspace import Workspace


class _Session:
    """Only the query's thread touches it."""

    def __init__(self) -> None:
        self.live: Live | None = None
        self.fed: list[Prediction] = []


class Typing(QLineEdit):
    changed = Signal()
    left = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("A new turn")
        self._dialogues, self._query = (
            workspace.project.dialogues,
            Latest(workspace.runner, self._show),
        )
        self._id, self._voices, self._session = "", ("", ""), _Session()
        self._lines: list[str] = []
        self.turns: list[Turn] = []
        self.textEdited.connect(self._ask)
        self.returnPressed.connect(self._send)

    def go_on_from(self, id: str, turns: Sequence[Turn], has_tracker: bool) -> None:
        if id != self._id or not has_tracker:
            self._id, self._lines, self.turns = id, [], []
            self.clear()
        last = turns[-1].speaker
        other = next((turn.speaker for turn in reversed(turns) if turn.speaker != last), last)
        self._voices, self._session = (other, last), _Session()
        self.setEnabled(has_tracker)
        self._prompt()
        if self.turns or self._query.busy:
            self._ask()

    def _prompt(self) -> None:
        who = one_line(self._voices[len(self._lines) % 2], 24)
        self.setPlaceholderText(f"Try a next turn{f' for {who}' * bool(who)}. It is not saved.")

    def _send(self) -> None:
        if self.text().strip():
            self._lines.append(self.text())
            self.clear()
            self._prompt()
            self._ask()

    def _ask(self) -> None:
        session, id, voices, sent = self._session, self._id, self._voices, len(self._lines)
        lines = self._lines + [self.text()] * bool(self.text().strip())

        def work(job: Job) -> list[Turn]:
            if not lines:
                return []
            session.live = live = session.live or self._dialogues.live(id, job)
            for at in range(len(session.fed), sent):
                session.fed.append(live.feed(lines[at], voices[at % 2]))
            said = session.fed + [live.peek(line, voices[sent % 2]) for line in lines[sent:]]
            return [
                Turn("new", voices[at % 2], line, "", None, None, said[at])
                for at, line in enumerate(lines)
            ]

        self._query.ask(work)

    def _show(self, turns: list[Turn]) -> None:
        if turns != self.turns:
            self.turns = turns
            self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._lines, self._session = [], _Session()
            self.clear()
            self._prompt()
            self._ask()
            self.left.emit()
        else:
            super().keyPressEvent(event)
