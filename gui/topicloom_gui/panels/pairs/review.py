"""Past answers, to read again and correct."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView

from topicloom.jobs import Job
from topicloom.records import VOTES, Answer, Pair
from topicloom.wording import one_line
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, View
from topicloom_gui.panels.pairs.question import TwoTexts, verdict
from topicloom_gui.widgets.basic import (
    ActionButton,
    Index,
    label,
    row,
    stack,
    table,
    under_tabs,
)
from topicloom_gui.workspace import Workspace

Row = tuple[Answer, Pair, bool]  # The last says whether the model doubts it.

_HEADINGS = ("First text", "Second text", "Your answer")
_ROOT, _DISPLAY = QModelIndex(), Qt.ItemDataRole.DisplayRole.value


class _Answers(QAbstractTableModel):
    rows: list[Row]

    def show(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return (
            _HEADINGS[section]
            if role == _DISPLAY and orientation == Qt.Orientation.Horizontal
            else None
        )

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY:
            return None
        answer, pair, doubted = self.rows[index.row()]
        said = verdict(answer.same_votes, answer.different_votes) + "  ·  doubted" * doubted
        return one_line((pair.a.text, pair.b.text, said)[index.column()])


class Review(View):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._query = Latest(workspace.runner, self._show)
        self.table, self.model, self.texts = table("Your answers"), _Answers(self), TwoTexts(1.2)
        self.model.show([])
        self.table.setModel(self.model)
        self.table.setSelectionMode(self.table.SelectionMode.SingleSelection)
        header = self.table.horizontalHeader()
        header.resizeSection(2, 220)
        for column in (0, 1):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.only_doubted, self.note = QCheckBox(), label(role="muted")
        tools = [
            ActionButton(actions[name], show_key=True) for name in ("same", "different", "remove")
        ]
        self.texts.setFixedHeight(140)
        layout = stack(
            row(self.note, None, self.only_doubted),
            self.table,
            self.texts,
            row(*tools, None),
            gap=12,
        )
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentRowChanged.connect(self._show_current)
        self.only_doubted.toggled.connect(self.invalidate)
        workspace.answers_changed.connect(self.invalidate)
        workspace.topics_changed.connect(self.invalidate)

    @property
    def _current(self) -> Row | None:
        row = self.table.currentIndex().row()
        return self.model.rows[row] if row >= 0 else None

    def handlers(self) -> Handlers:
        if self._current is None:
            return {}
        workspace, answer = self.workspace, self._current[0]
        who = {"a": answer.id_a, "b": answer.id_b, "annotator": answer.annotator}

        def change(**given: Any) -> None:
            edit: Any = workspace.project.label_pair if given else workspace.project.remove_answer
            workspace.attempt(lambda: edit(**who, **given))

        found: Handlers = {f"votes_{n}": partial(change, same_votes=n) for n in range(VOTES + 1)}
        return found | {
            "same": found[f"votes_{VOTES}"],
            "different": found["votes_0"],
            "remove": change,
        }

    def refresh(self) -> None:
        project, annotator = self.workspace.project, self.workspace.annotator

        def load(job: Job) -> list[Row]:
            doubted, rows = set(project.doubted_answers()), []
            for answer in reversed(project.answers(annotator)):
                job.check()
                rows.append(
                    (
                        answer,
                        Pair(project.text(answer.id_a), project.text(answer.id_b)),
                        answer in doubted,
                    )
                )
            return rows

        self._query.ask(load)

    def _show(self, rows: list[Row]) -> None:
        doubted, current = [each for each in rows if each[2]], self._current
        self.only_doubted.setText(f"Only those that the model doubts ({len(doubted)})")
        self.only_doubted.setVisible(bool(doubted) or self.only_doubted.isChecked())
        self.note.setText(
            "Newest first. Choose one to correct it."
            if rows
            else "Your answers will be listed here."
        )
        rows = doubted if self.only_doubted.isChecked() else rows
        place, scrolled = (
            max(0, self.table.currentIndex().row()),
            self.table.verticalScrollBar().value(),
        )
        pairs = [pair for _, pair, _ in rows]
        self.model.show(rows)
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.selectRow(
            pairs.index(current[1])
            if current and current[1] in pairs
            else min(place, len(rows) - 1)
        )
        self._show_current()

    def _show_current(self) -> None:
        self.texts.show_pair(self._current[1] if self._current else None)
        self.handlers_changed.emit()
