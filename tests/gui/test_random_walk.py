import gc
import random
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QTabWidget

import full_project
from planted import planted_dialogues, planted_rows, write_csv
from topicloom_gui.actions import PANELS

# These leave the project or reach outside it, or take minutes.
AVOIDED = {"quit", "close", "sample", "open", "restore", "cluster", "paste", "measure"}
AVOIDED |= {"system", "light", "dark", "import_folder", "save_copy"}
KEYS = [*"120SDKU=A", "Down", "Up", "Right", "Return", "Return", "Tab", "Space", "Escape"]
EDITED = (
    "answers", "checks", "judgments", "rounds", "items", "codes", "stop_words", "topic_names",
    "region_names", "anchors", "classes", "labelled_classes", "labelled_articles", "left_out",
    "known_pairs", "visible_texts",
)  # fmt: skip


def edits_in(path):
    with closing(sqlite3.connect(path)) as db:
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in EDITED}


def choose_file(dialog, folder, rng):
    if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
        path = folder / f"{rng.random()}.{dialog.defaultSuffix()}"
    elif dialog.fileMode() == QFileDialog.FileMode.Directory:
        return dialog.reject()
    else:
        first = rng.randrange(1000, 9999)
        rows = rng.choice([planted_rows(4, first), planted_dialogues(1, first)])
        path = write_csv(folder / f"{first}.csv", rows)
    dialog.findChild(QLineEdit).setText(str(path))
    return dialog.accept()


def step(user, rng):
    dialog, roll = user.dialog, rng.random()
    if isinstance(dialog, QFileDialog):
        choose_file(dialog, user.project.path.parent, rng)
    elif dialog:
        user.press(rng.choice(["A", "Down", "Return", "Return", "Escape"]), settle=False)
    elif roll < 0.08:
        user.window.acts[rng.choice(list(PANELS))].trigger()
    elif roll < 0.14 and (tabs := user.desk.current.findChild(QTabWidget)):
        tabs.setCurrentIndex(rng.choice([n for n in range(tabs.count()) if tabs.isTabVisible(n)]))
    elif roll < 0.3:
        names = [n for n, each in user.window.acts.items() if each.isEnabled() and n not in AVOIDED]
        user.window.acts[rng.choice(names)].trigger()
    else:
        user.press(rng.choice(KEYS), settle=False)
    QApplication.processEvents()
    assert "went wrong inside" not in user.message


@pytest.mark.parametrize("seed", [0])
def test_5000_random_actions_break_nothing_and_can_be_undone(user, tmp_path, seed):
    full_project.build(path := tmp_path / "full.topicloom")
    before, rng, widgets = edits_in(path), random.Random(seed), len(QApplication.allWidgets())
    user.open(path)
    for number in range(5000):
        step(user, rng)
        if number % 5 == 0:
            for task in user.window.runner.tasks:
                if task.title in ("Searching", "Simulating"):
                    task.job.cancel()
            user.settle()
    while dialogs := [each for each in user.window.findChildren(QDialog) if each.isVisible()]:
        dialogs[-1].reject()
    user.settle()
    assert user.project.path == path
    assert edits_in(path) != before
    while user.project.undo():
        pass
    user.settle()
    assert edits_in(path) == before
    user.window.close_project()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert len(QApplication.allWidgets()) < widgets + 20
