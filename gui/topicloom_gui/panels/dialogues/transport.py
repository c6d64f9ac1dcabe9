"""Play, pause, step, scrub and speed."""

import qtawesome
from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from topicloom.wording import one_line
from topicloom_gui import theme
from topicloom_gui.actions import Actions, key_of
from topicloom_gui.widgets.basic import button, combo, label, refill, row

_SPEEDS = (0.5, 1, 2, 4, 8, 16)
_MILLISECONDS_PER_TURN = 1600


class Transport(QWidget):
    wanted = Signal(int)  # A position.

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._timer = QTimer(self)
        self._buttons = {}
        for name in ("previous_turn", "play", "next_turn"):
            self._buttons[name] = each = button("", actions[name].trigger, "link")
            each.setAccessibleName(actions[name].text())
            each.setToolTip(f"{actions[name].text()} ({key_of(actions[name])})")
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider, self.speed = QSlider(Qt.Orientation.Horizontal), combo("Speed", 2)
        self.slider.setAccessibleName("Turn")
        self.place = label(role="muted")
        refill(self.speed, [(f"{speed:g}×", speed) for speed in _SPEEDS])
        self.speed.setCurrentIndex(_SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(self._set_pace)
        self.slider.valueChanged.connect(self.wanted)
        self._timer.timeout.connect(self._advance)
        self.setLayout(row(*self._buttons.values(), self.slider, self.place, self.speed, gap=6))
        self._set_pace()
        self._paint_icons()

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def show_place(self, position: int, count: int, name: str) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, count - 1)
            self.slider.setValue(position)
        self.place.setText(f"Turn {one_line(name, 12)}")
        self.place.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"Turn {count}0"))

    def step(self, by: int) -> None:
        self.wanted.emit(self.slider.value() + by)

    def change_speed(self, by: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + by, 0), len(_SPEEDS) - 1))

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.wanted.emit(0)
        self._timer.start()
        self._paint_icons()

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self._paint_icons()

    def _set_pace(self) -> None:
        self._timer.setInterval(round(_MILLISECONDS_PER_TURN / self.speed.currentData()))

    def _advance(self) -> None:
        self.step(1)
        if self.slider.value() == self.slider.maximum() or not self.isVisible():
            self.pause()

    def _paint_icons(self) -> None:
        icons = "skip-previous", "pause" if self.is_playing else "play", "skip-next"
        for each, name in zip(self._buttons.values(), icons, strict=True):
            each.setIcon(
                qtawesome.icon(f"mdi6.{name}", color=theme.tokens().accent, scale_factor=1.4)
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_icons()
