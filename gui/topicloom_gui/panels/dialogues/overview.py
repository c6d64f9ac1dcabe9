"""All dialogues at once: which classes follow which, and how well the tracker does."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QScrollArea, QWidget

from topicloom.arrays import Ints, normalised
from topicloom.dialogue.evaluation import Evaluation
from topicloom.dialogue.tracking import Tracking
from topicloom.errors import TopicloomError
from topicloom.wording import one_line, percent
from topicloom_gui import theme
from topicloom_gui.widgets.badges import badge
from topicloom_gui.widgets.basic import (
    Index,
    button,
    card,
    framed,
    label,
    row,
    stack,
    table,
    tooltip,
)
from topicloom_gui.workspace import Workspace

_ROOT, _ROLE = QModelIndex(), Qt.ItemDataRole
_MOST_ROWS = 14
_UNMEASURED = (
    "A fifth of the dialogues is held out, a tracker learns from the rest, and its predictions are "
    "set against your labels. The networks (CNN, LSTM and LRCN) can take many minutes."
)


class _Figures(QAbstractTableModel):
    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.view = table(name)
        self.heads: tuple[Sequence[str], Sequence[str]] = (), ()
        self.cells: Sequence[Sequence[Any]] = ()
        self._shares: Any = None
        self.view.setModel(self)
        self.view.setProperty("role", "bare")
        self.view.verticalHeader().show()
        self.view.horizontalHeader().setResizeContentsPrecision(0)
        self.view.hide()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.heads[1])

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.heads[0])

    def headerData(self, at: int, side: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        name = self.heads[side == Qt.Orientation.Vertical][at]
        if role == _ROLE.DecorationRole and self._shares is not None:
            return badge(at + 1)
        if role == _ROLE.ToolTipRole:
            return tooltip(name)
        is_narrow = side == Qt.Orientation.Horizontal and self._shares is not None
        longest = max(8, 72 // len(self.heads[0])) if is_narrow else 24
        return one_line(name, longest) if role == _ROLE.DisplayRole else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        at, other = index.row(), index.column()
        if self._shares is None:
            return self.cells[at][other] if role == _ROLE.DisplayRole else None
        count, share = self.cells[at][other], float(self._shares[at, other])
        if role == _ROLE.BackgroundRole:
            tint = QColor(theme.tokens().accent)
            tint.setAlphaF(0.45 * share**0.7)
            return tint
        return f"{count:,}  ({percent(share)})" if count and role == _ROLE.DisplayRole else None

    def show(
        self, columns: Sequence[str], rows: Sequence[str], cells: Any, shares: Any = None
    ) -> None:
        self.beginResetModel()
        self.heads, self.cells, self._shares = (columns, rows), cells, shares
        self.endResetModel()
        view, header = self.view, self.view.horizontalHeader()
        view.setVisible(bool(rows))
        header.setMinimumSectionSize(56 if shares is None else 88)
        view.resizeColumnsToContents()
        shown = min(len(rows), _MOST_ROWS) * view.verticalHeader().defaultSectionSize()
        view.setFixedHeight(shown + header.sizeHint().height() + 16)

    def show_counts(self, classes: Sequence[str], counts: Ints) -> None:
        self.show(classes, classes, counts.tolist(), normalised(counts))


class Overview(QScrollArea):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Overview")
        self._workspace, self._is_measuring = workspace, False
        self.transitions, self.scores, self.confusion = (
            _Figures(name, self) for name in ("Transitions", "Scores", "Confusion")
        )
        self._about, self.note = (
            label(role="muted", wrap=True),
            label(_UNMEASURED, "muted", wrap=True),
        )
        self._confused = label("Each row is a label, and each column a prediction.", "muted")
        self._confused.hide()
        self.measure = button("Measure", partial(self._measure, False))
        self.compare = button("Compare with neural networks", partial(self._measure, True))
        follows = card(
            label("Which class follows which", "heading"), self._about, self.transitions.view
        )
        accuracy = card(
            row(label("How well it predicts", "heading"), None, self.measure, self.compare),
            self.note, self.scores.view, self._confused, self.confusion.view,
        )  # fmt: skip
        self.setWidget(page := framed(stack(follows, accuracy, None, gap=12)))
        page.setAutoFillBackground(False)
        self.setProperty("role", "bare")

    def show_tracking(self, tracking: Tracking) -> None:
        counts = tracking.transitions()
        if not self.scores.heads[1]:
            self.note.setText(_UNMEASURED)
        self.transitions.show_counts(tracking.classes if counts.any() else [], counts)
        self._about.setText(
            "Each row shows where dialogues go when they leave that class. A turn counts by its "
            "label, or else by its prediction."
            if counts.any()
            else "No dialogue changes class yet. Label some turns, or train the tracker."
        )

    def _measure(self, thesis: bool) -> None:
        runner, dialogues = self._workspace.runner, self._workspace.project.dialogues

        def failed(error: Exception) -> None:
            if isinstance(error, TopicloomError):
                self.note.setText(str(error))
            else:
                runner.failed.emit(error)

        def ended() -> None:
            self._is_measuring = False

        # The buttons stay enabled, or the keyboard would lose its place.
        if not self._is_measuring:
            self._is_measuring = True
            work = partial(dialogues.evaluate, thesis)
            runner.start("Measuring", work, self._show, failed, ended)

    def _show(self, evaluation: Evaluation) -> None:
        (heads, rows), last = evaluation.shown(), evaluation.results[-1]
        self.note.setText(evaluation.summary)
        self.scores.show(heads[1:], [each[0] for each in rows], [each[1:] for each in rows])
        self.confusion.show_counts(
            evaluation.classes if last.classes else [], np.array(last.confusion)
        )
        self._confused.setVisible(last.classes is not None)
