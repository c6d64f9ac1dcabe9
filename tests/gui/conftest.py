import threading

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from topicloom_gui import app
from topicloom_gui.window import Window


class User:
    """Works the window by keyboard, and waits on conditions."""

    def __init__(self, qtbot):
        self._qtbot, self.window = qtbot, Window()
        self.window.show()
        self.settle()

    @property
    def desk(self):
        return self.window.desk

    @property
    def project(self):
        return self.desk.workspace.project

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def message(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        def is_idle():
            QApplication.processEvents()
            top = self.dialog or self.window
            if not top.isActiveWindow():
                top.activateWindow()
            is_built = self.desk is None or self.desk.is_ready
            return is_built and top.isActiveWindow() and not self.window.runner.tasks

        self.wait(lambda: is_idle() and is_idle())

    def press(self, *keys, settle=True):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            if settle:
                self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def click(self, widget, position=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position or widget.rect().center())
        self.settle()

    def open(self, path):
        self.window.commands.open_path(path)
        self.settle()


@pytest.fixture(scope="session")
def prepared(qapp, tmp_path_factory):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    folder = str(tmp_path_factory.mktemp("settings"))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    app.prepare(qapp)


@pytest.fixture
def user(prepared, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    QSettings().clear()
    threads, person = set(threading.enumerate()), User(qtbot)
    yield person
    assert "went wrong inside" not in person.message
    person.window.close()
    person.window.deleteLater()
    assert [t for t in set(threading.enumerate()) - threads if not t.daemon] == []


@pytest.fixture
def fitted(user, project):
    """A user who has the planted texts open, with four topics."""
    project.fit("clda", topics=4, iterations=200)
    project.close()
    user.open(project.path)
    return user
