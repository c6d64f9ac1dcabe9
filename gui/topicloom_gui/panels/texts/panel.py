"""The Texts panel."""

from functools import partial
from itertools import batched
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLineEdit, QSplitter

from topicloom.arrays import Ints
from topicloom.jobs import Job
from topicloom.records import RunInfo
from topicloom.topics.run import NO_TOPIC
from topicloom.topics.tally import Coded
from topicloom.wording import counted, deletion_question, one_line
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.base import confirm
from topicloom_gui.dialogs.fit import FitDialog
from topicloom_gui.dialogs.part import show_part
from topicloom_gui.dialogs.picker import CodesPicker
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, Panel
from topicloom_gui.panels.texts.model import CONFIDENCE, ID, TEXT, TOPIC, TextsModel
from topicloom_gui.panels.texts.reader import Reader
from topicloom_gui.widgets.badges import badge
from topicloom_gui.widgets.basic import (
    Empty,
    button,
    combo,
    framed,
    label,
    refill,
    row,
    stack,
    table,
    width_inside,
)
from topicloom_gui.workspace import Workspace

_MOST_VALUES = 500


class TextsPanel(Panel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._found = Latest(workspace.runner, self._show_found)
        self._values = Latest(workspace.runner, self._show_values)
        self._coded = Latest(workspace.runner, self._show_coded)
        self._wanted: int | None = None
        self._sized_for: object = None
        self._filters: object = None
        self._is_same_view = False
        self.search = QLineEdit(
            placeholderText='Search for words or "a phrase"', clearButtonEnabled=True
        )
        self.search.setAccessibleName("Search")
        self.topic, self.column, self.value = (
            combo("Topic", 18),
            combo("Column", 11),
            combo("Value"),
        )
        self._only: Ints | None = None
        self.chosen_only = button("Chosen texts  ×", lambda: self.narrow_to(None, None))
        self.chosen_only.setToolTip("Show all texts again")
        self.fit_part = button("Find topics in these…", actions["fit_part"].trigger, "link")
        self._within: dict[str, Any] = {}
        self.total, self.reader = label(role="muted"), Reader(actions["move"], actions["give_code"])
        self.table, self.model = table("Texts"), TextsModel(workspace)
        self.table.setModel(self.model)
        split = QSplitter(childrenCollapsible=False, handleWidth=12)
        split.addWidget(self.table)
        split.addWidget(self.reader)
        split.setSizes([790, 290])
        split.setStretchFactor(0, 1)
        filters = row(
            self.chosen_only,
            self.search,
            self.topic,
            self.column,
            self.value,
            self.total,
            self.fit_part,
        )
        layout = stack(filters, split, margin=14, gap=12)
        layout.setStretch(1, 1)
        self._page = framed(layout)
        self._page.setFocusProxy(self.table)
        self._empty = Empty(
            "No texts yet", "Here you search and read your texts.", actions["import"]
        )
        self.addWidget(self._empty)
        self.addWidget(self._page)
        self.value.hide()
        self.chosen_only.hide()
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._find)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self.table.setFocus)
        self.topic.currentIndexChanged.connect(self._find)
        self.value.currentIndexChanged.connect(self._find)
        self.column.currentIndexChanged.connect(self._list_values)
        self.table.selectionModel().currentRowChanged.connect(self._read)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.installEventFilter(self)
        self.table.addActions(
            [actions["move"], actions["give_code"], actions["on_map"], actions["delete"]]
        )
        workspace.texts_changed.connect(self.invalidate)
        workspace.topics_changed.connect(self.invalidate)
        workspace.rounds_changed.connect(self.invalidate)

    def handlers(self) -> Handlers:
        workspace, at, found = self.workspace, self.table.currentIndex().row(), Handlers()
        if at >= 0:
            found["delete"] = self._ask_to_delete
        if at >= 0 and workspace.run:
            found["move"] = lambda: self.ask_to_move(self._selected)
        if at >= 0 and workspace.mapping.atlas and (text := self.model.text(at)):
            found["on_map"] = lambda: workspace.show_on_map.emit(text)
        if at >= 0 and workspace.has_codes:
            found["give_code"] = self._ask_codes
        if self._within:
            found["fit_part"] = self._ask_part
        return found

    def _ask_codes(self) -> None:
        workspace, numbers = self.workspace, self._selected
        book = workspace.project.codebook

        def give(names: list[str]) -> None:
            def work(_: Job) -> None:
                book.assign(self._ids(numbers), names)

            told = f"Coded {counted(len(numbers), 'text')}."
            workspace.runner.start("Coding", work, lambda _: workspace.said.emit(told))

        codes, given = book.codes(), [self.reader.coded.given.get(n, []) for n in numbers]
        shared = [code.name for code in codes if all(code.topic in each for each in given)]
        question = f"The codes of {counted(len(numbers), 'text')}:"
        CodesPicker(self, question, [code.name for code in codes], give, shared).open()

    def _ids(self, numbers: list[int]) -> list[str]:
        pages = map(self.workspace.project.texts, batched(numbers, 1000, strict=False))
        return [text.id for page in pages for text in page]

    def _show_coded(self, coded: Coded) -> None:
        self.reader.coded = coded
        self._read()

    def _ask_part(self) -> None:
        workspace, within = self.workspace, self._within
        dialog, project = FitDialog(workspace, None, self, is_part=True), workspace.project

        def fit() -> None:
            model, settings = dialog.model, dialog.settings

            def work(job: Job) -> RunInfo:
                run = project.fit(model, job=job, within=within, **settings)
                return next(each for each in project.runs() if each.run_id == run.id)

            workspace.runner.start(
                "Finding topics", work, lambda info: show_part(workspace, info, self)
            )

        dialog.setWindowTitle(f"Find topics in {self.total.text()}; the main topics stay")
        dialog.accepted.connect(fit)
        dialog.open()

    def narrow_to(self, topic: int | None, number: int | None, only: Ints | None = None) -> None:
        self._only = only
        self.chosen_only.setVisible(only is not None)
        self.refresh()
        self._wanted = number
        self.search.clear()
        self.column.setCurrentIndex(0)
        self.topic.setCurrentIndex(max(0, self.topic.findData(topic)))
        self._find()

    def _extra_columns(self) -> list[str]:
        roles = self.workspace.roles
        return [
            name
            for name in self.workspace.columns
            if any(name not in (r.text, r.id) for r in roles)
        ]

    def refresh(self) -> None:
        run, extra = self.workspace.run, self._extra_columns()
        self.turn_to(self._page if self.workspace.roles else self._empty)
        topics = run.topics if run else []
        unread = [(NO_TOPIC, 0)] if run and run.unread else []
        refill(self.topic, [("All topics", None), *((t.name, t.id) for t in topics), *unread])
        for index, topic in enumerate(topics, 1):
            self.topic.setItemIcon(index, badge(topic.id))
        refill(self.column, [("Any column", None), *((name, name) for name in extra)])
        self._coded.ask(self.workspace.project.codebook.given)
        self.topic.setVisible(bool(topics))
        self.column.setVisible(bool(extra))
        self._list_values()

    def _list_values(self) -> None:
        name, project = self.column.currentData(), self.workspace.project
        self.value.setVisible(name is not None)
        self.value.setEnabled(False)
        self._values.ask(lambda job: project.values(name, job)[:_MOST_VALUES] if name else [])

    def _show_values(self, values: list[tuple[str, int]]) -> None:
        named = [(f"{one_line(value, 40) or '(empty)'}  ({n:,})", value) for value, n in values]
        refill(self.value, [("Any value", None), *named])
        self.value.setEnabled(True)
        self._find()

    def _find(self) -> None:
        project, search, topic = (
            self.workspace.project,
            self.search.text(),
            self.topic.currentData(),
        )
        name, value = self.column.currentData(), self.value.currentData()
        where = {name: value} if name and value is not None else {}
        header = self.table.horizontalHeader()
        order = self.model.ordering(header.sortIndicatorSection())
        step = (
            -1
            if header.sortIndicatorSection() >= 0
            and header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            else 1
        )
        only = self._only
        filters = {"search": search, "topic": topic, "where": where}
        self._is_same_view, self._filters = filters == self._filters, filters
        self._within = {name: given for name, given in filters.items() if given}
        self._within |= {} if only is None else {"numbers": only}
        self.fit_part.setVisible(bool(self._within))

        def work(job: Job) -> Ints:
            numbers = project.find(search, topic, where, job)
            return order(numbers if only is None else numbers[np.isin(numbers, only)])[::step]

        self._found.ask(work)

    def _show_found(self, numbers: Ints) -> None:
        model, extra, current = self.model, self._extra_columns(), self.table.currentIndex().row()
        kept = model.numbers[current] if current >= 0 else 0
        if extra != model.extra or not np.array_equal(numbers, model.numbers):
            model.show(numbers, extra)
        elif not self._wanted:
            kept = None  # The same rows: leave the selection and the scroll position alone.
        if kept is not None and len(numbers):
            found = np.flatnonzero(numbers == (self._wanted or kept))
            # After a deletion, the row that took its place.
            stays = min(current, len(numbers) - 1) * self._is_same_view
            self.table.selectRow(int(found[0]) if len(found) else max(stays, 0))
        self._wanted = None
        self.total.setText(counted(len(numbers), "text") if len(numbers) else "No text matches")
        self._size_columns()
        self.table.viewport().update()
        self._read()

    def _size_columns(self) -> None:
        """Only when the columns or the room change, so that the user's own widths stay."""
        has_topics = self.workspace.run is not None
        situation = has_topics, self.model.extra, self.table.width()
        if situation == self._sized_for:
            return
        self._sized_for = situation
        widths = {ID: 62} | ({TOPIC: 175, CONFIDENCE: 84} if has_topics else {})
        extra = dict.fromkeys(range(CONFIDENCE + 1, self.model.columnCount()), 96)
        room = width_inside(self.table) - sum(widths.values())
        beside = max(0, min(len(extra), (room - 420) // 96))
        for column in (TOPIC, CONFIDENCE):
            self.table.setColumnHidden(column, not has_topics)
        for column, width in (widths | extra | {TEXT: max(240, room - 96 * beside)}).items():
            self.table.setColumnWidth(column, width)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._size_columns()
        return False

    def _read(self) -> None:
        row = self.table.currentIndex().row()
        self.reader.show_text(
            self.model.text(row) if row >= 0 else None, self.model.extra, self.workspace.run
        )
        self.handlers_changed.emit()

    @property
    def _selected(self) -> list[int]:
        selection = self.table.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        return list(self.model.numbers[rows or [self.table.currentIndex().row()]].tolist())

    def _ask_to_delete(self) -> None:
        workspace, project, numbers = self.workspace, self.workspace.project, self._selected

        def weigh(_: Job) -> tuple[list[str], int]:
            ids = self._ids(numbers)
            return ids, project.judgments_on(ids)

        def delete(ids: list[str]) -> None:
            told = f"Deleted {counted(len(ids), 'text')}."
            work = partial(project.delete_texts, ids)
            workspace.runner.start("Deleting", work, lambda _: workspace.said.emit(told))

        def ask(found: tuple[list[str], int]) -> None:
            question = deletion_question(len(found[0]), found[1])
            question += " You can undo this until you close the project."
            confirm(self, "Delete", question, partial(delete, found[0]))

        workspace.runner.start(None, weigh, ask)
