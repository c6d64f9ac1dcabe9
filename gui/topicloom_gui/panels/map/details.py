"""Beside the map: its regions, or else the chosen nodes' sentences and documents."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QTabWidget

from topicloom.arrays import Ints
from topicloom.maps.atlas import Region, Sentence, SentenceMap
from topicloom.wording import counted, one_line, percent
from topicloom_gui.actions import Actions
from topicloom_gui.panels.map.excerpts import Excerpts
from topicloom_gui.widgets.basic import (
    ActionButton,
    Reading,
    button,
    framed,
    label,
    row,
    stack,
    tooltip,
)
from topicloom_gui.workspace import Workspace

_CONTEXT = 3000
_FIT = (
    "Quantisation error is the mean distance from a sentence to its node. Topographic error is the "
    "share of sentences whose two best nodes do not touch. A dead node has no sentence."
)


class Details(QStackedWidget):
    region_picked = Signal(int)
    sentence_picked = Signal()
    document_picked = Signal()
    closed = Signal()

    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._maps = workspace.project.maps
        self._atlas: SentenceMap | None = None
        self._chosen: list[int] = []
        self.numbers: Ints = np.zeros(0, np.int64)  # The texts with a sentence in the selection.
        self.region: Region | None = None  # The one that holds all of the selection.
        self.regions, self.fit = QListWidget(), label(role="muted", wrap=True)
        self.regions.setAccessibleName("Regions")
        self.regions.setProperty("role", "bare")
        self.regions.setSpacing(3)
        self.regions.setWordWrap(True)
        self.regions.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hint = label("Pick one, or any node on the map, to read its sentences.", "muted", True)
        self.addWidget(framed(stack(label("Regions", "title"), hint, self.regions, self.fit)))
        self.title, self.keywords = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.sentences, self.documents = Excerpts("Sentences"), Excerpts("Documents")
        self.tabs, self.context = QTabWidget(), Reading("The sentence in its text", 1)
        self.tabs.addTab(self.sentences.view, "")
        self.tabs.addTab(self.documents.view, "")
        self.source = label(role="muted", wrap=True)
        source = row(self.source, ActionButton(actions["on_map"], "link"))
        source.setStretch(0, 1)
        self._reader = framed(stack(source, self.context, margin=8, gap=2), "card")
        heading = row(self.title, button("All regions", self.closed.emit, "link"))
        heading.setStretch(0, 1)
        rename = ActionButton(actions["rename"])
        rename.setText("Rename region…")
        tools = row(ActionButton(actions["to_texts"]), rename, None)
        layout = stack(heading, self.keywords, self.tabs, self._reader, tools, gap=6)
        layout.setStretch(2, 3)
        layout.setStretch(3, 2)
        self.addWidget(framed(layout))
        for signal in (self.regions.itemClicked, self.regions.itemActivated):
            signal.connect(lambda: self.region_picked.emit(self.regions.currentRow() + 1))
        for each in (self.sentences, self.documents):
            each.view.selectionModel().currentRowChanged.connect(self._read)
        self.tabs.currentChanged.connect(self._read)

    @property
    def _list(self) -> Excerpts:
        return self.documents if self.tabs.currentIndex() else self.sentences

    @property
    def current(self) -> Sentence | None:
        """For a document, its first sentence in the selection."""
        atlas, sentence = self._atlas, self._list.current if self.currentIndex() else None
        if atlas and sentence and self._list is self.documents:
            return next(iter(self._maps.sentences(self._marked(atlas, sentence)[:1], atlas)), None)
        return sentence

    def _marked(self, atlas: SentenceMap, sentence: Sentence) -> Ints:
        if self._list is self.sentences:
            return np.array([sentence.row])
        rows = atlas.rows_at(atlas.owners[sentence.row])
        return rows[np.isin(atlas.winners[rows] + 1, self._chosen)]

    def enter(self) -> None:
        if self.currentIndex():
            self._list.view.setFocus()
            self._list.view.selectRow(max(0, self._list.view.currentIndex().row()))
        else:
            self.regions.setFocus()

    def show_map(self, atlas: SentenceMap) -> None:
        self.regions.clear()
        self.fit.setToolTip(tooltip(f"{atlas.summary}\n\n{_FIT}"))
        for region in atlas.regions:
            share = percent(region.size / len(atlas.owners))
            words = ", ".join(region.keywords[:5])
            QListWidgetItem(f"{region.name}  ({share})", self.regions).setToolTip(tooltip(words))
        self.fit.setText(atlas.size)

    def show_nodes(self, atlas: SentenceMap, ids: list[int]) -> None:
        nodes = [atlas.nodes[id - 1] for id in ids]
        regions = {node.region for node in nodes}
        self.region = region = atlas.region(*regions) if len(regions) == 1 else None
        self._atlas, self._chosen = atlas, ids
        if not ids:
            self.setCurrentIndex(0)
            return
        if region and len(ids) == (atlas.node_regions == region.id).sum():
            words, part = region.keywords, "The whole region"
        else:
            largest = sorted(nodes, key=lambda node: -node.size)[:8]
            words = [n.keywords[at] for at in range(8) for n in largest if at < len(n.keywords)]
            part = f"Node {ids[0]}" if len(ids) == 1 else counted(len(ids), "node")
        self.title.setText(region.name if region else counted(len(regions), "region"))
        self.keywords.setText(one_line(f"{part}: {', '.join([*dict.fromkeys(words)][:8])}", 140))
        fetch = partial(self._maps.sentences, of=atlas)
        self.sentences.show(atlas.sentences_in(ids), fetch)
        places, counts = atlas.documents_in(ids)
        self.numbers = atlas.numbers[places]

        def caption(at: int, first: Sentence) -> str:
            total = counted(len(atlas.rows_at(places[at])), "sentence")
            return f"Text {one_line(first.document.id, 24)} · {counts[at]:,} of {total} here"

        self.documents.show(atlas.starts[places], fetch, caption)
        self.tabs.setTabText(0, counted(len(self.sentences.rows), "sentence"))
        self.tabs.setTabText(1, counted(len(places), "document"))
        self.setCurrentIndex(1)
        self._read()

    def open_document(self, number: int) -> None:
        self.tabs.setCurrentIndex(1)
        self.documents.view.selectRow(int((self.numbers == number).argmax()))

    def _read(self) -> None:
        sentence = self.current
        self._reader.setVisible(sentence is not None)
        if sentence and (atlas := self._atlas):
            self.source.setText(f"Text {one_line(sentence.document.id, 30)}")
            self._show_context(sentence, atlas.spans[self._marked(atlas, sentence)])
        (self.document_picked if self._list is self.documents else self.sentence_picked).emit()

    def _show_context(self, sentence: Sentence, spans: Ints) -> None:
        text, plain, marked = sentence.document.text, QTextCharFormat(), QTextCharFormat()
        marked.setBackground(QColor(110, 150, 255, 70))  # Reads well in light and dark.
        self.context.clear()
        self.context.direct_like(text)
        cursor, done, place = self.context.textCursor(), max(0, sentence.start - _CONTEXT), 0
        last = sentence.end + _CONTEXT
        cursor.insertText("…" * bool(done), plain)
        for start, end in spans[spans[:, 1] <= last].tolist():
            cursor.insertText(text[done:start], plain)
            place = cursor.position() if start == sentence.start else place
            cursor.insertText(text[start:end], marked)
            done = end
        cursor.insertText(text[done:last] + "…" * (len(text) > last), plain)
        cursor.setPosition(place)
        self.context.setTextCursor(cursor)
        self._reader.layout().activate()  # type: ignore[union-attr]
        self.context.centerCursor()
