"""Tab follows the layout, and a ring shows where it has got to.

Qt's own order is that of creation, and it skips whatever comes before a page's focus proxy.
"""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFocusFrame,
    QLayout,
    QWidget,
)

from topicloom_gui import theme


def _place(widget: QWidget) -> tuple[int, int]:
    return widget.y(), widget.x()


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if inner := item.layout():
            yield from _laid_out(inner)
        elif widget := item.widget():
            yield widget


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
        if isinstance(widget, QAbstractSpinBox | QComboBox | QAbstractItemView):
            return
    inside = [each for each in widget.children() if isinstance(each, QWidget)]
    if isinstance(layout := widget.layout(), QBoxLayout):
        inside = list(_laid_out(layout))
    else:
        inside.sort(key=_place)
    for each in inside:
        if each.isVisible() and each.isEnabled() and not each.isWindow():
            yield from _stops(each)


class _Ring(QFocusFrame):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.tokens().accent), 2))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 5, 5)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.deleteLater()
        return super().eventFilter(watched, event)


def tab(top: QWidget, forward: bool) -> bool:
    stops, current = list(_stops(top))[:: 1 if forward else -1], top.focusWidget()
    if stops:
        target = stops[(stops.index(current) + 1) % len(stops) if current in stops else 0]
        target.setFocus(Qt.FocusReason.TabFocusReason)
        if target is not current:
            _Ring(target).setWidget(target)
    return bool(stops)
