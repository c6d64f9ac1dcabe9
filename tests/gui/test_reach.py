"""Every panel, tab and dialog, as a screen reader, a keyboard and a small screen meet it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QPushButton,
    QTabBar,
    QTabWidget,
    QWidget,
)

import full_project
from topicloom_gui.actions import PANELS

DIALOGS = {
    "texts": [
        "delete",
        "give_code",
        "fit",
        "make_map",
        "train",
        "stop_words",
        "cleaning",
        "new_code",
        "new_coding",
    ],
    "topics": ["rename", "merge", "new_round", "new_study", "share", "shortcuts"],
    "dialogues": ["classes", "label_class"],
}


def controls_in(top):
    """A tab bar is known by its tabs, and a field inside another by that one."""
    return [
        each
        for each in top.findChildren(QWidget)
        if each.isVisible()
        and each.isEnabled()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not each.focusProxy()
        and not isinstance(each, QTabBar)
        and not isinstance(each.parent(), QComboBox | QAbstractSpinBox)
    ]


def faults_in(user, place):
    top, reached = user.dialog or user.window, set()
    controls = controls_in(top)
    for _ in range(len(controls) + 8):
        user.press("Tab", settle=False)
        reached.add(QApplication.focusWidget())
    size = top.minimumSizeHint() if top is user.window else top.size()
    faults = [f"is {size}"] * (size.width() > 1280 or size.height() > 690)
    for each in controls:
        name = QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
        # A combo box's name falls back to its value, which does not say what it is for.
        if not (each.accessibleName() if isinstance(each, QComboBox) else name):
            faults.append(f"has a nameless {type(each).__name__}")
        if each not in reached:
            faults.append(f"keeps Tab from {name or type(each).__name__}")
    return [f"{place} {fault}" for fault in faults]


def test_every_control_has_a_name_and_tab_reaches_it(user, tmp_path, planted_file):
    faults = faults_in(user, "The first screen")
    full_project.build(path := tmp_path / "full.topicloom")
    user.open(path)
    user.project.codebook.new_round(count=5)
    user.project.crowd.new_study(count=2)
    for panel in PANELS:
        user.window.acts[panel].trigger()
        user.settle()
        for name in DIALOGS.get(panel, ()):
            user.window.acts[name].trigger()
            user.settle()
            for each in user.dialog.findChildren(QPushButton):
                each.isCheckable() and each.click()
            faults += faults_in(user, name)
            user.press("Esc")
        faults += faults_in(user, panel)
        tabs = user.desk.current.findChild(QTabWidget)
        for at in range(1, tabs.count()) if tabs else ():
            tabs.setCurrentIndex(at)
            user.settle()
            faults += faults_in(user, f"{panel}, {tabs.tabText(at)}")
    user.open(planted_file)
    faults += faults_in(user, "import")
    assert not faults, "\n".join(faults)
