"""The reading pane: one text, its topic shares and its other columns."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from topicloom.arrays import largest
from topicloom.cells import as_text
from topicloom.records import NO_CODE, Text
from topicloom.topics.run import Run, Topic
from topicloom.topics.tally import Coded
from topicloom.wording import one_line, percent
from topicloom_gui import theme
from topicloom_gui.widgets.badges import draw_badge, draw_bar, draw_text
from topicloom_gui.widgets.basic import ActionButton, Reading, label, row, stack

_MOST_SHARES = 4
_MOST_CELLS = 8


class _Shares(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: list[tuple[Topic, float]] = []

    def show_shares(self, shares: list[tuple[Topic, float]]) -> None:
        self.shares = shares
        self.setFixedHeight(len(shares) * (self.fontMetrics().height() + 18))
        self.setAccessibleName(", ".join(f"{t.name} {percent(share)}" for t, share in shares))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, line, width = theme.tokens(), self.fontMetrics().height(), self.width()
        with QPainter(self) as painter:
            for index, (topic, share) in enumerate(self.shares):
                top = index * (line + 18)
                draw_badge(painter, QRectF(0, top + 3, 22, 22), topic.id)
                draw_text(painter, QRectF(30, top, width - 74, line), topic.name, tokens.text)
                box = QRectF(0, top, width, line)
                draw_text(painter, box, percent(share), tokens.muted, Qt.AlignmentFlag.AlignRight)
                colour = theme.topic_colour(topic.id)
                draw_bar(painter, QRectF(30, top + line + 3, width - 30, 5), share, colour)


class Reader(QFrame):
    def __init__(self, move: QAction, recode: QAction) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(250)
        self.body, self.shares = Reading("Text", 1.2), _Shares()
        self._id, self._cells = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.note = label(role="muted", wrap=True)
        self._move, self._recode = ActionButton(move), ActionButton(recode)
        self.coded = Coded([], {})
        self.setLayout(
            stack(
                self._id,
                self.body,
                self._cells,
                self.shares,
                self.note,
                row(self._move, self._recode, None),
                margin=14,
            )
        )

    def show_text(self, text: Text | None, extra: list[str], run: Run | None) -> None:
        self._id.setText(f"Text {one_line(text.id, 80)}" if text else "")
        if self.body.toPlainText() != (content := text.text if text else ""):
            self.body.show_text(content)
        cells = [(name, as_text(text.cells.get(name))) for name in extra] if text else []
        lines = [f"{one_line(name, 30)}: {one_line(cell, 60)}" for name, cell in cells if cell]
        self._cells.setText("\n".join(lines[:_MOST_CELLS]))
        row, shares, note = run.row_of(text.number) if run and text else None, [], ""
        if run is None or row is None:
            note = "This text has no topic yet." if text else ""
        elif run.columns[row] < 0:
            note = "Set aside: it is a listed non-answer, or has no words to read."
        else:
            best = largest(run.proportions[row], _MOST_SHARES)
            shares = [(run.topics[c], float(run.proportions[row, c])) for c in best]
        if text and (given := self.coded.given.get(text.number)) is not None:
            names = "; ".join(self.coded.names(given))
            who = "Coders are tied" if text.number in self.coded.tied else "Coded by a person"
            note = f"{who}: {names or NO_CODE}"
        self.shares.show_shares(shares[:1] + [each for each in shares[1:] if each[1] >= 0.02])
        self.note.setText(note)
        self.note.setVisible(bool(note))
        is_coded = text is not None and text.number in self.coded.given
        self._move.setVisible(bool(shares) and not is_coded)
        self._recode.setVisible(is_coded)
