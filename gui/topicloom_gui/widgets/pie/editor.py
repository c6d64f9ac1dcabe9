"""A pie beside its list of categories, worked by mouse or by keys alone."""

from collections.abc import Sequence
from functools import partial

import qtawesome
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QSlider, QToolButton, QWidget

from topicloom.records import SLICE_KEYS, Category
from topicloom_gui import theme
from topicloom_gui.widgets.badges import Mark
from topicloom_gui.widgets.basic import Line, framed, label, row, scrolling, stack
from topicloom_gui.widgets.pie.chart import PieChart
from topicloom_gui.widgets.pie.painting import colours_of, mark_of
from topicloom_gui.widgets.pie.shares import Shares

KEYS = (
    "A letter gives its slice all that is left, and digits then set the percentage. "
    "Arrows choose and nudge, Space locks, = evens out, Esc starts again."
)
_STEP, _NOTCH = 5, 120
_Key = Qt.Key


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Row(QFrame):
    picked = Signal()
    scrolled = Signal(int)

    def __init__(self, place: int, choice: Category, colour: QColor) -> None:
        super().__init__()
        self.slider, self.lock = _Slider(Qt.Orientation.Horizontal), QToolButton()
        self.slider.setMaximum(100)
        self.slider.setFixedWidth(76)
        self.slider.setAccessibleName(choice.name)
        self.lock.setAccessibleName(f"Lock {choice.name}")
        self.lock.setAutoRaise(True)
        for each in (self.slider, self.lock):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.size_label = label(role="heading")
        self.size_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.size_label.setFixedWidth(self.fontMetrics().horizontalAdvance("100% ") + 4)
        names = stack(
            Line(choice.name), *[Line(choice.hint, muted=True)] * bool(choice.hint), gap=0
        )
        layout = row(Mark(mark_of(place), colour), names, self.slider, self.size_label, self.lock)
        layout.setContentsMargins(6, 3, 2, 3)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_size(self, size: int, is_locked: bool, is_selected: bool) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(size)
        self.slider.setEnabled(not is_locked)
        self.size_label.setText(f"{size}%")
        name, colour = (
            ("lock", theme.tokens().text)
            if is_locked
            else ("lock-open-variant-outline", theme.tokens().muted)
        )
        self.lock.setIcon(qtawesome.icon(f"mdi6.{name}", color=colour))
        if self.property("role") != (role := "chosen" if is_selected else ""):
            self.setProperty("role", role)
            self.style().polish(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.slider.underMouse():
            self.scrolled.emit(event.angleDelta().y())
        else:
            event.ignore()


class PieEditor(QWidget):
    changed = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Pie chart")
        self.shares, self.is_touched = Shares(()), False
        self.chart, self.rows = PieChart(), list[_Row]()
        self._choices: Sequence[Category] = ()
        self._selected, self._typed, self._wheel = 0, "", 0
        self._before_typing, self._was_given = self.shares, False
        self._claimed = Shares(()), Shares(())
        self._list = scrolling(QWidget())
        self._list.setMinimumWidth(310)
        layout = row(self.chart, self._list, gap=12)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        self.chart.dragged.connect(self._take)
        self.chart.picked.connect(self._select)
        self.chart.scrolled.connect(self._scroll)

    def start(self, choices: Sequence[Category], weights: Sequence[float] | None = None) -> None:
        """Even and untouched, unless there are weights to go on from."""
        if choices != self._choices:
            self._choices = choices
            self.rows = [
                _Row(at, *each)
                for at, each in enumerate(zip(choices, colours_of(choices), strict=True))
            ]
            for at, each in enumerate(self.rows):
                each.picked.connect(partial(self._select, at))
                each.scrolled.connect(partial(self._scroll, at))
                each.slider.valueChanged.connect(partial(self._resize, at))
                each.lock.clicked.connect(partial(self._turn_lock, at))
            self._list.setWidget(framed(stack(None, *self.rows, None, gap=2)))
        self.shares = Shares.of(weights or [1] * len(choices))
        self.is_touched = self._was_given = bool(weights)
        self._select(0)

    def _select(self, slice: int) -> None:
        self._selected, self._typed = slice, ""
        self._show()

    def _take(self, shares: Shares) -> None:
        self.is_touched |= shares.values != self.shares.values
        self.shares, self._typed = shares, ""
        self._show()

    def _resize(self, slice: int, size: int) -> None:
        self._selected = slice
        self._take(self.shares.with_size(slice, size))

    def _turn_lock(self, slice: int, _checked: bool = False) -> None:
        self._take(self.shares.with_lock_turned(slice))

    def _scroll(self, slice: int, angle: int) -> None:
        """A touchpad sends fractions of a notch."""
        self._wheel += angle * _STEP
        step = int(self._wheel / _NOTCH)
        self._wheel -= step * _NOTCH
        self._resize(slice, self.shares.values[slice] + step)

    def _show(self) -> None:
        shares = self.shares
        self.chart.show_shares(
            shares, colours_of(self._choices), self._selected, not self.is_touched
        )
        for at, each in enumerate(self.rows):
            each.show_size(shares.values[at], at in shares.locked, at == self._selected)
        self._list.ensureWidgetVisible(self.rows[self._selected], 0, 4)
        sizes = zip(self._choices, shares.values, strict=True)
        self.setAccessibleDescription(", ".join(f"{c.name} {size}%" for c, size in sizes))
        self.changed.emit()

    def _claim(self, slice: int) -> None:
        """A letter straight after another corrects it."""
        before, after = self._claimed
        self.shares = shares = before if after is self.shares else self.shares
        self._resize(slice, shares.values[slice] if slice in shares.chosen else shares.unclaimed)
        self._claimed = shares, self.shares

    def _type(self, digits: str) -> None:
        """Each digit starts over from the pie as it was, so 7 on the way to 70 leaves no trace."""
        if "." in digits:  # Shares are whole, so decimals are dropped.
            return
        if not self._typed:
            self._before_typing = self.shares
        digits = digits if int(digits or 0) <= 100 and len(digits) <= 3 else digits[-1]
        before = self._before_typing
        self._take(before.with_size(self._selected, int(digits)) if digits else before)
        self._typed = digits

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text, shares, at = event.key(), event.text().upper(), self.shares, self._selected
        step = 1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _STEP
        letters = SLICE_KEYS[: len(self.rows)]
        if not self.rows:
            event.ignore()
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.entered.emit()
        elif key in (_Key.Key_Up, _Key.Key_Down):
            self._select((at + (1 if key == _Key.Key_Down else -1)) % len(self.rows))
        elif key in (_Key.Key_Left, _Key.Key_Right):
            self._resize(at, shares.values[at] + (step if key == _Key.Key_Right else -step))
        elif text.isdecimal() or key == _Key.Key_Backspace:
            self._type(self._typed + text if text.isdecimal() else self._typed[:-1])
        elif len(text) == 1 and text in letters:
            self._claim(letters.index(text))
        elif text in (".", ","):
            self._typed += "." * bool(self._typed)
        elif key == _Key.Key_Space:
            self._turn_lock(at)
        elif text == "=":
            self.is_touched = True
            self._take(shares.evened())
        elif key == _Key.Key_Escape and not self._was_given:
            self.start(self._choices)
        else:
            event.ignore()
