"""What the tracker makes of one turn: every class, and the best five articles."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from topicloom.dialogue.tracking import Turn
from topicloom.wording import one_line, percent
from topicloom_gui import theme
from topicloom_gui.actions import Actions
from topicloom_gui.jobs import Latest
from topicloom_gui.widgets.badges import draw_bar, draw_mark, draw_text
from topicloom_gui.widgets.basic import (
    ActionButton,
    Index,
    Reading,
    framed,
    label,
    row,
    stack,
    tooltip,
)
from topicloom_gui.workspace import Workspace

_LEAD = 600


class _Choice(NamedTuple):
    name: str
    chance: float | None
    is_label: bool
    number: int = 0  # A class's.


class _Bar(QStyledItemDelegate):
    def __init__(self, bars: Bars) -> None:
        super().__init__(bars)
        self._bars = bars

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._bars.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tokens, choice, flags = theme.tokens(), self._bars.choices[index.row()], QStyle.StateFlag
        if option.state & (flags.State_MouseOver | flags.State_HasFocus):
            painter.fillRect(option.rect, QColor(tokens.selected))
        box, line = QRectF(option.rect).adjusted(2, 1, -4, -1), painter.fontMetrics().height()
        colour = theme.topic_colour(choice.number) if choice.number else QColor(tokens.accent)
        if choice.number:
            draw_mark(painter, QRectF(box.x(), box.y() + 3, line, line), colour, str(choice.number))
            box.setLeft(box.x() + line + 8)
        top = QRectF(box.x(), box.y(), box.width(), line)
        note = "labelled  " * choice.is_label + (
            "" if choice.chance is None else percent(choice.chance)
        )
        draw_text(painter, top, note, tokens.muted, Qt.AlignmentFlag.AlignRight)
        top.setWidth(top.width() - painter.fontMetrics().horizontalAdvance(note) - 6)
        draw_text(painter, top, choice.name, tokens.text)
        draw_bar(
            painter, QRectF(box.x(), top.bottom() + 1, box.width(), 4), choice.chance or 0, colour
        )


class Bars(QListWidget):
    picked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.choices: list[_Choice] = []
        self.row_height = self.fontMetrics().height() + 9
        self.setAccessibleName(name)
        self.setMaximumHeight(0)
        self.setProperty("role", "bare")
        self.setItemDelegate(_Bar(self))
        self.setMouseTracking(True)
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.itemClicked.connect(lambda item: self.picked.emit(item.text()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentRow() >= 0
        ):
            self.picked.emit(self.currentItem().text())
        else:
            super().keyPressEvent(event)

    def show_choices(self, choices: list[_Choice]) -> None:
        old, self.choices = self.choices, choices
        if [each.name for each in old] != [each.name for each in choices]:
            self.clear()
            for choice in choices:
                hint = tooltip(f"Label as “{choice.name}”")
                QListWidgetItem(choice.name, self).setToolTip(hint)
            self.setMaximumHeight(len(choices) * self.row_height + 2)
            self.setMinimumHeight(min(len(choices), 3) * self.row_height + 2)
            self.updateGeometry()
        if choices:
            best = max(range(len(choices)), key=lambda at: choices[at].chance or 0)
            self.scrollToItem(self.item(best))
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.maximumHeight())


class Verdict(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._dialogues, self._title = workspace.project.dialogues, ""
        self.classes, self.articles = Bars("Classes"), Bars("Articles")
        self.lead, self.note = Reading("The best article", 0.9), label(role="muted", wrap=True)
        self._reader = Latest(workspace.runner, self.lead.show_text, lambda _: self.lead.clear())
        self._hint = label(role="muted", wrap=True)
        self._edit, self._other, self._import = (
            ActionButton(actions[name], "link")
            for name in ("classes", "label_article", "import_articles")
        )
        self._edit.setText("Edit…")
        self._other.setText("Another…")
        self.lead.setMinimumHeight(1)
        self.lead.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lead.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        layout = stack(
            row(label("Class", "heading"), None, self._edit), self.classes, self._hint,
            row(label("Article", "heading"), None, self._other), self.note, self.articles,
            row(self._import, None), self.lead, margin=12, gap=4,
        )  # fmt: skip
        layout.setStretch(layout.count() - 1, 1)
        self.setLayout(stack(framed(layout, "card")))

    def show_turn(self, turn: Turn, classes: Sequence[str], has_articles: bool) -> None:
        said, known = turn.prediction, turn.known_article
        self.classes.show_choices([
            _Choice(name, said.classes.get(name), name == turn.known_class, number)
            for number, name in enumerate(classes, 1)
        ])  # fmt: skip
        self._hint.setText(
            "A number key labels. Shift with ↑ or ↓ selects a range."
            if classes
            else "None yet. Add your own, or train the tracker to find some."
        )
        articles = [_Choice(title, chance, title == known) for title, chance in said.articles]
        if known and not any(each.is_label for each in articles):
            articles.insert(0, _Choice(known, None, True))
        self.articles.show_choices(articles)
        if not has_articles:
            note = "With a collection such as an FAQ or Wikipedia, each turn also gets an article."
        elif not said.articles:
            note = "Not predicted yet."
        else:
            note = "" if said.article_fits else "None fits this turn. The nearest:"
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self._import.setVisible(not has_articles)
        self._other.setVisible(has_articles)
        if (title := turn.best_article or "") != self._title:
            self._title = title
            self._reader.ask(lambda _: title and one_line(self._dialogues.article(title), _LEAD))
