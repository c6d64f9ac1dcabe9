"""Colours, in light and dark."""

from dataclasses import dataclass

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from topicloom import colours


@dataclass(frozen=True)
class Tokens:
    window: str
    card: str
    side: str
    text: str
    muted: str
    line: str
    accent: str
    on_accent: str
    selected: str
    problem: str


APPEARANCES = ("system", "light", "dark")
LIGHT = Tokens(
    window="#f5f6f9", card="#ffffff", side="#eaedf3", text="#1b2130", muted="#5b6478",
    line="#d5d9e3", accent="#2757c9", on_accent="#ffffff", selected="#dde7fb", problem="#fde4e1",
)  # fmt: skip
DARK = Tokens(
    window="#1b1e26", card="#242833", side="#15171d", text="#e7eaf1", muted="#a0a8ba",
    line="#3a4050", accent="#86abff", on_accent="#10141d", selected="#2f3d5e", problem="#55292a",
)  # fmt: skip

_STYLE = """
QLabel[role="title"] {{ font-size: {title}pt; font-weight: 600; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="muted"] {{ color: {muted}; }}
QFrame[role="card"] {{ background: {card}; border: 1px solid {line}; border-radius: 8px; }}
QFrame[role="note"] {{ background: {selected}; }}
QFrame[role="chosen"] {{ background: {selected}; border-radius: 6px; }}
QFrame[role="problem"] {{ background: {problem}; }}
QPushButton, QLineEdit {{ background: {card}; border: 1px solid {line}; border-radius: 6px; }}
QPushButton {{ padding: 6px 14px; }}
QPushButton:hover, QPushButton:checked {{ background: {selected}; }}
QPushButton:focus, QLineEdit:focus {{ border-color: {accent}; }}
QPushButton[role="primary"] {{ background: {accent}; color: {on_accent}; border-color: {accent}; }}
QPushButton[role="primary"]:focus {{ border-color: {text}; }}
QPushButton:disabled {{ background: {window}; color: {faint}; border-color: {line}; }}
QPushButton[role="link"] {{
    background: none; border-color: transparent; color: {accent}; padding: 2px 6px;
}}
QPushButton[role="link"]:focus {{ border-color: {accent}; }}
QLineEdit {{ padding: 5px 8px; }}
QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: none; padding: 0; }}
QComboBox, QAbstractSpinBox {{ min-height: 28px; }}
QTableView, QListView {{ border: 1px solid {line}; }}
QTableView:focus, QListView:focus {{ border-color: {accent}; }}
QAbstractScrollArea[role="bare"] {{ background: transparent; border: none; }}
QHeaderView::section {{
    background: {card}; color: {muted}; border: none; border-bottom: 1px solid {line};
    padding: 6px 4px;
}}
QHeaderView, QTableCornerButton::section {{ background: {card}; border: none; }}
QHeaderView::section:vertical {{ border: none; padding: 0 10px 0 0; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; }}
QTabBar::tab {{ color: {muted}; padding: 7px 14px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent}; }}
QListWidget[role="side"] {{ background: {side}; border: none; padding: 8px; outline: none; }}
QListWidget[role="side"]::item {{ padding: 0 6px; border-radius: 6px; }}
QListWidget[role="side"]::item:selected {{ background: {selected}; color: {text}; }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QScrollBar {{ background: {card}; border: none; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::handle:horizontal {{ min-width: 32px; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QAbstractScrollArea::corner {{ background: {card}; border: none; }}
QSlider::groove {{ height: 4px; background: {faint}; border-radius: 2px; }}
QSlider::handle {{ width: 12px; margin: -4px 0; background: {accent}; border-radius: 6px; }}
QSlider::handle:disabled {{ background: {faint}; }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{
    border: 1px solid {muted}; border-radius: 2px;
}}
QSplitter::handle {{ background: transparent; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: none; }}
"""


def tokens() -> Tokens:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def topic_colour(topic_id: int) -> QColor:
    return QColor(colours.topic_colour(topic_id))


def ink_on(colour: QColor) -> QColor:
    return QColor(colours.ink_on(colour.red(), colour.green(), colour.blue()))


def follow_system(app: QApplication) -> None:
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    app.setFont(font)
    app.styleHints().colorSchemeChanged.connect(lambda _: _apply())
    _apply()


def chosen() -> str:
    return str(QSettings().value("appearance", "system"))


def choose(appearance: str) -> None:
    QSettings().setValue("appearance", appearance)
    _apply()


def _apply() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    shades = DARK if chosen() == "dark" or (chosen() == "system" and system_is_dark) else LIGHT
    role, palette = QPalette.ColorRole, QPalette(QColor(shades.card), QColor(shades.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase, role.Button), shades.card),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), shades.text),
        ((role.HighlightedText,), shades.text),
        ((role.Highlight,), shades.selected),
        ((role.Accent, role.Link), shades.accent),
        ((role.PlaceholderText,), shades.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faint = QColor("#8d95a6").darker(125 if shades is DARK else 100)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faint)
    app.setPalette(palette)
    title = round(app.font().pointSizeF() * 1.5)
    app.setStyleSheet(_STYLE.format(**vars(shades), title=title, faint=faint.name()))
