"""The first screen, and the list of recent projects."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from topicloom_gui.actions import Actions
from topicloom_gui.widgets.basic import ActionButton, card, framed, label, row, stack, tooltip
from topicloom_resources import ICON

_MOST_RECENT = 6


def recent() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    names = stored if isinstance(stored, list) else []
    # One that is gone stays while it has backups, so that those can be reached.
    return [Path(n) for n in names if Path(n).is_file() or Path(f"{n}.backups").is_dir()]


def remember(path: Path) -> None:
    QSettings().setValue("recent", [*map(str, dict.fromkeys([path, *recent()]))][:_MOST_RECENT])


class Welcome(QWidget):
    chosen = Signal(Path)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(ICON)).pixmap(56))
        name = stack(
            label("Topicloom", "title"),
            label("Find out what a pile of text is about.", "muted"),
            gap=0,
        )
        sample = ActionButton(actions["sample"])
        own = card(
            label("Your own texts", "heading"),
            label(
                "A table, text file, chat log, transcript or folder. You can also drop it here.",
                "muted",
                True,
            ),
            None,
            row(
                first := ActionButton(actions["import"], "primary"),
                ActionButton(actions["open"]),
                None,
            ),
        )
        tour = card(
            label("Try it first", "heading"),
            label(
                "Model-written comments and calls on a fictional city's public transport.",
                "muted",
                True,
            ),
            None,
            row(sample, None),
        )
        self.recent = QListWidget()
        self.recent.setAccessibleName("Recent projects")
        self.recent.setProperty("role", "bare")
        self.recent.setSpacing(3)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setCursor(Qt.CursorShape.PointingHandCursor)
        self.recent.itemActivated.connect(self._choose)
        self.recent.itemClicked.connect(self._choose)
        self._recent_card = card(label("Recent projects", "heading"), self.recent)
        middle = framed(
            stack(row(icon, name, None, gap=14), row(own, tour, gap=16), self._recent_card, gap=16)
        )
        middle.setFixedWidth(700)
        self.setLayout(stack(None, row(None, middle, None), None))
        self.setFocusProxy(first)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self.chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in recent():
            item = QListWidgetItem(f"{path.stem}  ·  {path.parent}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tooltip(str(path)))
        self.recent.setFixedHeight(self.recent.count() * (self.recent.sizeHintForRow(0) + 6) + 6)
        self._recent_card.setVisible(self.recent.count() > 0)
