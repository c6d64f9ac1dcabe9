"""Labels that never read HTML, buttons that follow an action, and terse layouts."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QAbstractScrollArea,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from topicloom.text.scripts import is_right_to_left, isolated, with_isolated_quotes
from topicloom.wording import one_line
from topicloom_gui.actions import key_of

Index = QModelIndex | QPersistentModelIndex
Part = QWidget | QLayout | None  # None is stretch.

_MOST_SHOWN = 30_000


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:1000])}</p>"


def wrapping(text: str) -> int:
    """The flags that draw a paragraph in its own direction."""
    backwards = Qt.TextFlag.TextForceRightToLeft.value | Qt.AlignmentFlag.AlignRight.value
    return Qt.TextFlag.TextWordWrap.value | backwards * is_right_to_left(text)


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(with_isolated_quotes(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = _Label()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    widget.setText(text)
    if wrap:
        widget.setMinimumWidth(40)  # One very long word must not widen the window.
    return widget


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", role)
    widget.setAutoDefault(True)  # Enter presses it while it has the focus.
    widget.clicked.connect(lambda: clicked())
    return widget


class ActionButton(QPushButton):
    def __init__(self, action: QAction, role: str = "", show_key: bool = False) -> None:
        key = key_of(action)
        super().__init__(f"{action.text()}  ({key})" if show_key else action.text())
        self.setProperty("role", role)
        self.setToolTip(key)
        self.setAutoDefault(True)
        self.setEnabled(action.isEnabled())
        self.clicked.connect(action.trigger)
        action.enabledChanged.connect(self.setEnabled)


def _filled[Box: QBoxLayout](box: Box, parts: tuple[Part, ...], margin: int, gap: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, margin: int = 0, gap: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, gap)


def stack(*parts: Part, margin: int = 0, gap: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def framed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def under_tabs(layout: QLayout) -> QFrame:
    layout.setContentsMargins(0, 12, 0, 0)
    return framed(layout)


def card(*parts: Part) -> QFrame:
    return framed(stack(*parts, margin=14), "card")


def add_field(form: QFormLayout, title: str, field: QWidget) -> None:
    field.setAccessibleName(title)
    form.addRow(label(title), field)


def combo(name: str, characters: int = 14) -> QComboBox:
    widget = QComboBox()
    widget.setAccessibleName(name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(characters)
    widget.setMaxVisibleItems(20)
    return widget


def refill(widget: QComboBox, choices: Sequence[tuple[str, object]]) -> None:
    """Silently, keeping the current choice where it is still on offer."""
    current, values = widget.currentData(), [value for _, value in choices]
    widget.blockSignals(True)
    widget.clear()
    for text, value in choices:
        widget.addItem(one_line(text, 60), value)
    widget.setCurrentIndex(values.index(current) if current in values else 0)
    widget.blockSignals(False)


def table(name: str, view: QTableView | None = None) -> QTableView:
    view = view or QTableView()
    view.setAccessibleName(name)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 12)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return view


def column(
    name: str,
    model: QAbstractItemModel,
    delegate: QAbstractItemDelegate,
    view: QTableView | None = None,
) -> QTableView:
    """A table of one column, because a list view visits every row when it is filled."""
    view = table(name, view)
    view.setModel(model)
    view.setItemDelegate(delegate)
    view.setSelectionMode(view.SelectionMode.SingleSelection)
    view.horizontalHeader().hide()
    view.horizontalHeader().setStretchLastSection(True)
    return view


def scrolling(content: QWidget) -> QScrollArea:
    area = _Scrolling(widgetResizable=True)
    area.setProperty("role", "bare")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


class _Scrolling(QScrollArea):
    def setWidget(self, widget: QWidget) -> None:
        super().setWidget(widget)
        for each in (widget, self.viewport()):
            each.setAutoFillBackground(False)


class Chart(QWidget):
    """It can be saved as a picture, under its accessible name."""


class Line(QLabel):
    """One line of a user's text, shortened to the room that there is."""

    def __init__(self, text: str, muted: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "muted" * muted)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.show_text(text)

    def show_text(self, text: str) -> None:
        self._whole = isolated(one_line(text))
        self.setToolTip(tooltip(text))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setText(
            self.fontMetrics().elidedText(self._whole, Qt.TextElideMode.ElideRight, self.width())
        )


class Reading(QPlainTextEdit):
    """A user's text, to read and copy."""

    def __init__(self, name: str, scale: float) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            f"QPlainTextEdit {{ font-size: {self.font().pointSizeF() * scale:.0f}pt }}"
        )
        self.document().setDocumentMargin(0)

    def show_text(self, text: str) -> None:
        rest = len(text) - _MOST_SHOWN
        more = f"…\n\n[{rest:,} more characters are in the export.]" if rest > 0 else ""
        self.direct_like(text)
        self.setPlainText(text[:_MOST_SHOWN] + more)

    def direct_like(self, text: str) -> None:
        option = self.document().defaultTextOption()
        is_backwards = is_right_to_left(text)
        option.setTextDirection(
            Qt.LayoutDirection.RightToLeft
            if is_backwards
            else Qt.LayoutDirection.LayoutDirectionAuto
        )
        option.setAlignment(
            Qt.AlignmentFlag.AlignAbsolute
            | (Qt.AlignmentFlag.AlignRight if is_backwards else Qt.AlignmentFlag.AlignLeft)
        )
        self.document().setDefaultTextOption(option)


class Empty(QWidget):
    """What a panel is for, and the one button that fills it."""

    def __init__(self, title: str, purpose: str, action: QAction) -> None:
        super().__init__()
        self.title, self.purpose = label(title, "title"), label(purpose, "muted", wrap=True)
        self.purpose.setFixedWidth(440)
        for each in (self.title, self.purpose):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.button = ActionButton(action, "primary")
        self.setFocusProxy(self.button)
        middle = stack(self.title, self.purpose, row(None, self.button, None), gap=14)
        self.setLayout(stack(None, row(None, middle, None), None))


def width_inside(view: QAbstractScrollArea) -> int:
    """With room for its scroll bar, which may only appear once the rows have been measured."""
    return view.width() - 2 * view.frameWidth() - view.verticalScrollBar().sizeHint().width()
