"""Two texts side by side, and the buttons that answer. Nothing here hints at the model's guess."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from topicloom.records import VOTES, Pair
from topicloom_gui.actions import Actions
from topicloom_gui.widgets.basic import ActionButton, Reading, card, framed, label, row, stack


def verdict(same_votes: int, different_votes: int) -> str:
    if same_votes and different_votes:
        return f"{same_votes} same, {different_votes} different"
    return "Same" if same_votes else "Different" if different_votes else "Skipped"


class TwoTexts(QWidget):
    def __init__(self, scale: float) -> None:
        super().__init__()
        self.left, self.right = Reading("First text", scale), Reading("Second text", scale)
        self._pair: Pair | None = None
        self.setLayout(row(card(self.left), card(self.right), gap=12))

    def show_pair(self, pair: Pair | None) -> None:
        if pair != self._pair:
            self._pair = pair
            self.left.show_text(pair.a.text if pair else "")
            self.right.show_text(pair.b.text if pair else "")


class Question(QWidget):
    def __init__(self, actions: Actions, with_votes: bool) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The pair")
        self.title, self.texts = label(role="title", wrap=True), TwoTexts(1.5)
        self._pair: Pair | None = None
        self._since = 0.0
        self.last = label(role="muted")
        answers = [
            ActionButton(actions[name], "primary", show_key=True) for name in ("same", "different")
        ]
        others = [ActionButton(actions[name], show_key=True) for name in ("skip", "take_back")]
        votes = [ActionButton(actions[f"votes_{n}"]) for n in range(VOTES + 1)]
        for number, each in enumerate(votes):
            each.setAccessibleName(each.text())
            each.setToolTip(each.text())
            each.setText(str(number))
        for each in answers:
            each.setMinimumWidth(150)
        split = framed(
            row(label(f"Partly? Votes for same, out of {VOTES}:", "muted"), *votes, None, gap=6)
        )
        layout = stack(
            self.title, self.texts, row(*answers, *others, None, self.last), split, gap=12
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        split.setVisible(with_votes)

    @property
    def seconds(self) -> float:
        """For which the pair has been on screen."""
        return round(time.monotonic() - self._since, 2)

    def showEvent(self, event: QShowEvent) -> None:
        self._since = time.monotonic()

    def show_pair(self, pair: Pair | None, problem: str) -> None:
        if pair != self._pair:
            self._pair, self._since = pair, time.monotonic()
        self.title.setText(
            "Are these about the same topic?" if pair else problem or "Choosing a pair…"
        )
        self.texts.show_pair(pair)
