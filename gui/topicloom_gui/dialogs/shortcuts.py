"""The sheet of keyboard shortcuts."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFormLayout, QWidget

from topicloom_gui.actions import CLASS_KEYS, SPECS
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import label, row

_COLUMNS = (
    ("File", "Edit", "Codes", "Rounds"),
    ("View", "Topics", "Help"),
    ("Pairs", "Map"),
    ("Dialogues",),
)


class ShortcutSheet(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Keyboard shortcuts", "Close", parent)
        forms = [QFormLayout(horizontalSpacing=16, verticalSpacing=3) for _ in _COLUMNS]
        for form, menus in zip(forms, _COLUMNS, strict=True):
            for menu in menus:
                form.addRow(label(menu, "heading"))
                for spec in SPECS:
                    if spec.name == "class_1" and spec.menu == menu:
                        form.addRow(
                            label(f"1–{CLASS_KEYS}", "muted"), label("Label with that class")
                        )
                    elif spec.menu == menu and spec.keys and not spec.text.startswith("Class "):
                        key = QKeySequence(spec.keys[0]).toString(
                            QKeySequence.SequenceFormat.NativeText
                        )
                        form.addRow(label(key, "muted"), label(spec.text.rstrip("…")))
        note = "Ctrl+Tab changes a panel’s tab. Coding and the pie show their keys beside the work."
        self.fill(row(*forms, gap=36), label(note, "muted"))
        self.cancel.hide()
