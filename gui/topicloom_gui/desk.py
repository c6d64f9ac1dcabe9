"""The side bar and panels of one open project."""

from collections.abc import Callable
from typing import Any

import qtawesome
from PySide6.QtCore import QEvent, QSignalBlocker, QSize, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from topicloom.arrays import Ints
from topicloom.records import Round, Text
from topicloom_gui import theme
from topicloom_gui.actions import Actions
from topicloom_gui.panels.annotators.panel import AnnotatorsPanel
from topicloom_gui.panels.base import Handlers, Panel
from topicloom_gui.panels.coding.panel import CodingPanel
from topicloom_gui.panels.dialogues.panel import DialoguesPanel
from topicloom_gui.panels.map.panel import MapPanel
from topicloom_gui.panels.models.panel import ModelsPanel
from topicloom_gui.panels.pairs.panel import PairsPanel
from topicloom_gui.panels.rounds.base import RoundPanel
from topicloom_gui.panels.rounds.proportions import ProportionsPanel
from topicloom_gui.panels.rounds.studies import StudiesPanel
from topicloom_gui.panels.texts.panel import TextsPanel
from topicloom_gui.panels.topics.panel import TopicsPanel
from topicloom_gui.widgets.basic import row
from topicloom_gui.workspace import Workspace

_KINDS: dict[str, tuple[Callable[[Workspace, Actions], Panel], str]] = {
    "texts": (TextsPanel, "text-box-outline"),
    "topics": (TopicsPanel, "chart-bubble"),
    "pairs": (PairsPanel, "compare-horizontal"),
    "proportions": (ProportionsPanel, "chart-pie"),
    "coding": (CodingPanel, "tag-multiple-outline"),
    "map": (MapPanel, "map-outline"),
    "dialogues": (DialoguesPanel, "forum-outline"),
    "annotators": (AnnotatorsPanel, "account-group-outline"),
    "models": (ModelsPanel, "scale-balance"),
    "studies": (StudiesPanel, "flask-outline"),
}

PANELS = list(_KINDS)


def load_icons() -> None:
    """Their font is slow to read, so it is read before the window shows."""
    qtawesome.icon("mdi6.chart-pie")


class Desk(QWidget):
    handlers_changed = Signal()

    def __init__(self, workspace: Workspace, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, self._actions = workspace, actions
        self._panels: dict[object, Any] = {}
        self._pages, self._side = QStackedWidget(self), QListWidget(self)
        self._side.setAccessibleName("Panels")
        self._side.setProperty("role", "side")
        self._side.setFixedWidth(140)
        self._side.setIconSize(QSize(20, 20))
        for name in PANELS:
            QListWidgetItem(name.title(), self._side).setSizeHint(QSize(100, 40))
        self._paint_icons()
        self._side.currentRowChanged.connect(lambda: self._pages.setCurrentWidget(self.current))
        self._side.itemClicked.connect(lambda: self.current.enter())
        self.setLayout(row(self._side, self._pages, gap=0))
        workspace.show_texts.connect(self._show_texts)
        workspace.show_only.connect(self._show_only)
        workspace.show_on_map.connect(self._show_on_map)
        last = workspace.project.recall("panel")
        if last is None and not workspace.roles and workspace.project.dialogues.any_imported:
            last = "dialogues"
        elif last is None and not workspace.roles and workspace.rounds:
            last = "annotators"
        with QSignalBlocker(self._side):
            self._side.setCurrentRow(PANELS.index(last) if last in PANELS else 0)
        # In a turn of its own, so that opening a project does not stall the window.
        QTimer.singleShot(10, self, lambda: self.current.enter())

    @property
    def is_ready(self) -> bool:
        return bool(self._panels)

    @property
    def shown(self) -> Panel | None:
        return self.current if self.is_ready else None

    @property
    def round(self) -> Round | None:
        return self.shown.round if isinstance(self.shown, RoundPanel) else None

    def handlers(self) -> Handlers:
        return self.shown.handlers() if self.shown else {}

    def _panel[Kind: Panel](self, kind: Callable[[Workspace, Actions], Kind]) -> Kind:
        """Built on first use: all at once would stall the window."""
        if kind not in self._panels:
            self._panels[kind] = made = kind(self.workspace, self._actions)
            made.handlers_changed.connect(self.handlers_changed)
            self._pages.addWidget(made)
        panel: Kind = self._panels[kind]
        return panel

    @property
    def texts(self) -> TextsPanel:
        return self._panel(TextsPanel)

    @property
    def topics(self) -> TopicsPanel:
        return self._panel(TopicsPanel)

    @property
    def pairs(self) -> PairsPanel:
        return self._panel(PairsPanel)

    @property
    def map(self) -> MapPanel:
        return self._panel(MapPanel)

    @property
    def dialogues(self) -> DialoguesPanel:
        return self._panel(DialoguesPanel)

    @property
    def current(self) -> Panel:
        return self._panel(_KINDS[PANELS[self._side.currentRow()]][0])

    def go_to(self, name: str) -> None:
        self._side.setCurrentRow(PANELS.index(name))
        self.current.enter()

    def remember_place(self) -> None:
        self.workspace.project.remember("panel", PANELS[self._side.currentRow()])
        if PairsPanel in self._panels:
            self.pairs.remember_place()

    def _show_texts(self, topic: int | None, number: int | None) -> None:
        self.texts.narrow_to(topic, number)
        self.go_to("texts")

    def _show_only(self, numbers: Ints) -> None:
        self.texts.narrow_to(None, None, numbers)
        self.go_to("texts")

    def _show_on_map(self, text: Text) -> None:
        self.go_to("map")
        self.map.trace(text)

    def _paint_icons(self) -> None:
        tokens = theme.tokens()
        for index, name in enumerate(PANELS):
            icon = qtawesome.icon(
                f"mdi6.{_KINDS[name][1]}", color=tokens.muted, color_selected=tokens.accent
            )
            self._side.item(index).setIcon(icon)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_icons()
