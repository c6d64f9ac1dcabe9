"""The Map panel."""

from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSplitter

from topicloom.errors import AmbiguousDates, TopicloomError
from topicloom.jobs import Job
from topicloom.maps.atlas import Region, SentenceMap
from topicloom.maps.layers import PATH_LENGTH, Layer
from topicloom.records import Text
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.base import ask_for_text
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers, Panel
from topicloom_gui.panels.map.canvas import Canvas
from topicloom_gui.panels.map.chooser import Chooser
from topicloom_gui.panels.map.details import Details
from topicloom_gui.panels.map.legend import Legend
from topicloom_gui.panels.map.preview import Preview
from topicloom_gui.widgets.basic import ActionButton, Empty, framed, label, row, stack
from topicloom_gui.workspace import Workspace

_PURPOSE = (
    "Here every sentence of your texts lies on a map, beside those that mean much the same. "
    "Browse it like an atlas."
)
_HINT = "Scroll to zoom in on keywords. Drag to select; zoomed in, drag pans and Shift selects."
_PATH_HINT = "With the keyboard on the map, Page Down and Page Up move the line through the text."
_ZOOM = 1.6


class MapPanel(Panel):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self._atlas: SentenceMap | None = None
        self._layers = Latest(workspace.runner, self._show_layer)
        self._groups = Latest(workspace.runner, self._offer)
        self._frames, self._player = deque[Layer](), QTimer(self, interval=60)
        self.chooser, self.canvas, self.legend = Chooser(), Canvas(), Legend()
        self.details, self.preview = Details(workspace, actions), Preview(workspace, self.canvas)
        self.chooser.top.addWidget(ActionButton(actions["make_map"]))
        zooms = [ActionButton(actions[name], "link") for name in ("zoom_in", "zoom_out", "whole")]
        self._zooms = framed(stack(*(row(each, None) for each in zooms), gap=0))
        self._hint = label(_HINT, "muted", wrap=True)
        sheet = row(self.canvas, stack(self.legend, self._zooms), gap=12)
        sheet.setStretch(0, 1)
        left = stack(self.chooser, framed(stack(sheet, self._hint, margin=10, gap=4), "card"))
        left.setStretch(1, 1)
        split = QSplitter(childrenCollapsible=False, handleWidth=14)
        split.addWidget(framed(left))
        split.addWidget(self.details)
        split.setSizes([720, 350])
        split.setStretchFactor(0, 1)
        self._page = framed(stack(split, margin=14))
        self._page.setFocusProxy(self.canvas)
        self._no_texts = Empty("No texts yet", _PURPOSE, actions["import"])
        self._no_map = Empty("No map yet", _PURPOSE, actions["make_map"])
        self._waiting = Empty(
            "Reading the sentences…", "The map will form here. You can work on meanwhile.",
            actions["cancel"],
        )  # fmt: skip
        for page in (self._no_texts, self._no_map, self._waiting, self._page):
            self.addWidget(page)
        self._connect()

    def _connect(self) -> None:
        workspace, canvas, details = self.workspace, self.canvas, self.details
        for signal in (workspace.texts_changed, workspace.mapping.changed):
            signal.connect(self.invalidate)
        workspace.topics_changed.connect(self.invalidate)
        workspace.mapping.frame.connect(self._queue_frame)
        self._player.timeout.connect(self._play)
        self.chooser.changed.connect(self._ask_layer)
        self.chooser.sentence.returnPressed.connect(self._choose_brightest)
        canvas.chose.connect(self._show_choice)
        canvas.entered.connect(details.enter)
        canvas.paged.connect(self._page_path)
        details.region_picked.connect(lambda: canvas.setFocus())
        details.region_picked.connect(canvas.choose_region)
        details.closed.connect(lambda: canvas.choose([]))
        details.sentence_picked.connect(partial(self._trace_current, show=False))
        details.document_picked.connect(partial(self._trace_current, show=True))

    def handlers(self) -> Handlers:
        canvas, details = self.canvas, self.details
        if self.currentWidget() is not self._page or canvas.atlas is None:
            return {}
        found: Handlers = {
            "zoom_in": partial(canvas.zoom_by, _ZOOM),
            "zoom_out": partial(canvas.zoom_by, 1 / _ZOOM),
            "whole": partial(canvas.zoom_by, 0),
            "find_sentence": self.chooser.start_typing,
        }
        if canvas.chosen:
            found["to_texts"] = lambda: self.workspace.show_only.emit(details.numbers)
        if region := details.region:
            found["rename"] = partial(self._rename, region)
            found["choose_region"] = partial(canvas.choose_region, region.id)
        if details.current:
            found["on_map"] = partial(self._trace_current, show=True)
        return found

    @property
    def layer(self) -> Layer | None:
        """What colours the finished map just now."""
        return self.canvas.layer if self.canvas.atlas else None

    def refresh(self) -> None:
        mapping, maps = self.workspace.mapping, self.workspace.project.maps
        atlas, old = mapping.atlas, self._atlas
        if mapping.making and self._player.isActive():
            return
        self._player.stop()
        self._frames.clear()
        self._atlas = atlas
        if atlas is None:
            empty = self._no_map if self.workspace.roles else self._no_texts
            self.turn_to(self._waiting if mapping.making or not mapping.loaded else empty)
            return
        self._set_forming(False)
        if atlas is not old or self.canvas.atlas is None:
            if not (old and (old.settings, old.seed) == (atlas.settings, atlas.seed)):
                self.canvas.chosen = []
            shown = self.layer if old and old.id == atlas.id else None
            self._show_layer((atlas, shown or maps.layer(of=atlas)))
            self.details.show_map(atlas)
            self._show_choice()
        self.turn_to(self._page)
        self._groups.ask(maps.groups)

    def _offer(self, groups: dict[str, list[str]]) -> None:
        self.chooser.offer(groups, self.workspace.run is not None)

    def _set_forming(self, forming: bool) -> None:
        self.details.setVisible(not forming)
        for each in (self.chooser, self._hint):
            each.setEnabled(not forming)

    def _queue_frame(self, layer: Layer) -> None:
        # Training is quicker than the eye, so its frames play while the map is being described.
        self._frames.append(layer)
        if not self._player.isActive():
            self._player.start()
            self._play()

    def _play(self) -> None:
        if not self.workspace.mapping.making:
            self._player.stop()
        elif self._frames:
            note = "Each node moves towards the sentences that it and its neighbours win."
            layer = replace(self._frames.popleft(), title="The map is forming…", note=note)
            self._set_forming(True)
            self.canvas.show_layer(None, layer)
            self.legend.show_layer(layer)
            self.setCurrentWidget(self._page)
            self.handlers_changed.emit()

    def _ask_layer(self) -> None:
        project, atlas, request = self.workspace.project, self._atlas, self.chooser.request

        def work(job: Job) -> tuple[SentenceMap | None, Layer]:
            try:
                if request == {"kind": "document"}:
                    raise TopicloomError("Pick a document: choose a node, then one of its own.")
                day_first = project.recall("day first")
                return atlas, project.maps.layer(**request, day_first=day_first, of=atlas, job=job)
            except TopicloomError as error:
                where = " That is under Topics, Groups and time." * isinstance(
                    error, AmbiguousDates
                )
                return atlas, project.maps.layer(of=atlas).blank(f"{error}{where}")

        if atlas:
            self._layers.ask(work)

    def _show_layer(self, found: tuple[SentenceMap, Layer]) -> None:
        atlas, layer = found
        if atlas is self._atlas and not self._player.isActive():
            self.chooser.show_controls()
            self.canvas.show_layer(atlas, layer)
            self.legend.show_layer(layer)
            self._hint.setText(_PATH_HINT if len(layer.path) == PATH_LENGTH else _HINT)

    def _show_choice(self) -> None:
        if self._atlas:
            self.details.show_nodes(self._atlas, self.canvas.chosen)
        self.handlers_changed.emit()

    def _choose_brightest(self) -> None:
        if self._layers.busy:
            QTimer.singleShot(20, self, self._choose_brightest)
        elif self.layer and self.layer.path and self.chooser.request["kind"] == "sentence":
            self.canvas.choose([int(np.argmax(self.layer.strengths)) + 1])
            self.canvas.setFocus()

    def _trace_current(self, show: bool) -> None:
        if self._atlas and (sentence := self.details.current):
            around = sentence.row - int(self._atlas.starts[self._atlas.owners[sentence.row]])
            self.chooser.set_document(sentence.document.id, around, show)
        self.handlers_changed.emit()

    def trace(self, text: Text) -> None:
        self.chooser.set_document(text.id, 0, show=True)
        if (atlas := self._atlas) and (place := atlas.place_of(text.number)) is not None:
            winners = atlas.winners[atlas.rows_at(place)]
            if len(winners):
                self.canvas.choose([int(np.bincount(winners).argmax()) + 1])
                self.details.open_document(text.number)

    def _page_path(self, pages: int) -> None:
        request, atlas = self.chooser.request, self._atlas
        if atlas and "around" in request:
            place = atlas.place_of(self.workspace.project.text(request["value"]).number) or 0
            half, count = PATH_LENGTH // 2, len(atlas.rows_at(place))
            around = max(half, request["around"]) + pages * PATH_LENGTH
            self.chooser.set_document(request["value"], min(around, count - half), show=False)

    def _rename(self, region: Region) -> None:
        def take(name: str) -> None:
            maps = self.workspace.project.maps
            self.workspace.attempt(lambda: maps.rename_region(region.id, name))

        hint = "Leave it empty for the suggested name."
        ask_for_text(self, "Rename region", hint, region.name, take)
