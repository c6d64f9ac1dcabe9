"""A supply of pairs, fetched ahead so that the next one is always there."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from topicloom.jobs import Job
from topicloom.records import Pair
from topicloom_gui.workspace import Workspace

Fetch = Callable[[int, list[Pair], Job], Sequence[Pair]]

_AHEAD = 6


def _key(pair: Pair) -> frozenset[int]:
    return frozenset([pair.a.number, pair.b.number])


class Feed(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, fetcher: Callable[[], Fetch], parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._fetcher = workspace, fetcher
        self.queue: list[Pair] = []  # The first is on screen.
        self.problem = ""  # Why the queue is empty.
        self._past: list[Pair] = []
        self._fetching, self._outdated, self._epoch = False, False, 0
        workspace.stepped_back_or_forth.connect(self._follow_history)

    @property
    def current(self) -> Pair | None:
        return self.queue[0] if self.queue else None

    @property
    def has_past(self) -> bool:
        return bool(self._past)

    def advance(self) -> None:
        self._past.append(self.queue.pop(0))
        self.changed.emit()
        if len(self.queue) <= _AHEAD // 2:
            self.renew()

    def restart(self) -> None:
        """Drop every pair, the one on screen too."""
        self.queue, self._past, self.problem = [], [], ""
        self._epoch += 1
        self.changed.emit()
        self.renew()

    def renew(self) -> None:
        """Replace the pairs that wait with the best ones now. The one on screen stays."""
        self._outdated = self._fetching
        if self._fetching:
            return
        self._fetching, epoch, fetch, shown = True, self._epoch, self._fetcher(), self.queue[:1]

        def take(pairs: Sequence[Pair], problem: str = "There are no more pairs to ask.") -> None:
            if epoch == self._epoch:
                # The user may have moved on while these were chosen.
                gone = set(map(_key, self._past[-50:] + self.queue[:1]))
                self.queue[1:] = [pair for pair in pairs if _key(pair) not in gone]
                self._outdated |= bool(pairs) and not self.queue
                self.problem = "" if pairs else problem
                self.changed.emit()

        self._workspace.runner.start(
            None,
            lambda job: fetch(_AHEAD, shown, job),
            take,
            lambda error: take([], str(error)),
            self._ended,
        )

    def _ended(self) -> None:
        self._fetching = False
        if self._outdated:
            self.renew()

    def _follow_history(self) -> None:
        """An undone answer brings its pair back, and a redone one takes it away."""
        workspace = self._workspace
        if self._past and not workspace.project.has_seen(self._past[-1], workspace.annotator):
            self.queue.insert(0, self._past.pop())
            self.changed.emit()
        elif self.current and workspace.project.has_seen(self.current, workspace.annotator):
            self.advance()
