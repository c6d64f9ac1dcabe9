import socket
import threading

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel

from planted import read_csv
from topicloom import TopicloomError
from topicloom_gui import actions, theme


def test_import_fit_and_export_by_keyboard(user, planted_file, tmp_path):
    user.press("Ctrl+I")
    user.type(str(planted_file))
    user.press("Return")
    roles = user.dialog.choices["columns"]
    assert roles == {"text": "text", "id": "id", "tag": "", "date": "date"}
    user.press("Return")
    assert user.message == "Added 120 texts."
    assert user.desk.texts.model.rowCount() == 120
    user.press("Ctrl+T")
    user.type("4")
    user.press("Return")
    assert [topic.size for topic in user.desk.topics.list.topics] == [30] * 4
    user.press("Ctrl+E", "Return")
    assert len({row["topic_name"] for row in read_csv(tmp_path / "planted-texts.csv")}) == 4
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+1")
    assert not user.desk.texts.table.isVisible()


def test_a_dropped_file_can_have_its_columns_changed(user, planted_file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(planted_file)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    user.settle()
    user.dialog.roles["text"].setFocus()
    user.press("Down")
    user.click(user.dialog.ok)
    assert user.project.text("t1").text == "fruit"


def test_a_failed_first_import_explains_and_leaves_no_project(user, tmp_path):
    (tmp_path / "twice.csv").write_text("id,text\n1,one\n1,two\n")
    user.open(tmp_path / "twice.csv")
    user.press("Return")
    assert "“1” twice" in user.message
    assert list(tmp_path.glob("*.topicloom")) == []
    assert user.window.welcome.isVisible()


def test_the_sample_opens_with_no_network_and_becomes_recent(user, monkeypatch):
    def refuse(*_):
        raise AssertionError("the network was used")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    user.press("Tab", "Tab", "Space")
    assert len(user.desk.topics.list.topics) == 8
    user.press("Ctrl+W")
    user.window.welcome.recent.setFocus()
    user.press("Down", "Return")
    assert user.desk.topics.isVisible()
    assert len(user.project.find()) == 600


def test_a_missing_encoder_offers_the_word_model(fitted, tmp_path):
    fitted.desk.workspace.fit("guided", {"topics": 3, "encoder": str(tmp_path)})
    fitted.settle()
    assert "not available" in fitted.message
    assert len(fitted.project.run.topics) == 4
    fitted.click(fitted.window.banner.offer)
    assert (fitted.project.run.model, len(fitted.project.run.topics)) == ("clda", 3)


def test_topics_form_on_screen_and_cancel_brings_back_the_old_ones(fitted):
    fitted.press("Ctrl+2")
    fitted.desk.workspace.fit("lda", {"topics": 6, "iterations": 1_000_000})
    fitted.wait(lambda: len(fitted.desk.topics.list.topics) == 6)
    fitted.wait(lambda: "Finding topics" in fitted.window.status.stage.text())
    assert not fitted.window.acts["rename"].isEnabled()
    fitted.press("Ctrl+.")
    assert len(fitted.desk.topics.list.topics) == 4


def test_closing_during_a_job_stops_it(fitted):
    fitted.desk.workspace.fit("lda", {"topics": 6, "iterations": 1_000_000})
    [task] = [task for task in fitted.window.runner.tasks if task.title]
    fitted.press("Ctrl+W")
    assert not task.thread.is_alive()


def test_a_job_ends_exactly_once_and_on_the_windows_thread(user):
    events = []

    def start(work):
        def note(name):
            return lambda *_: events.append((name, threading.current_thread().name))

        return user.window.runner.start("Job", work, note("done"), note("failed"), note("ended"))

    def fail(job):
        raise TopicloomError("no")

    def spin(job):
        while True:
            job.check()

    for work, expected in ((lambda job: 1, ["done"]), (fail, ["failed"]), (spin, [])):
        events.clear()
        start(work).job.cancel()
        user.settle()
        assert events == [(name, "MainThread") for name in [*expected, "ended"]]


def test_no_label_reads_html_and_the_window_fits_a_small_screen(fitted):
    for key in ("Ctrl+1", "Ctrl+2", "Ctrl+3"):
        fitted.press(key)
    formats = {label.textFormat() for label in fitted.window.findChildren(QLabel)}
    assert formats == {Qt.TextFormat.PlainText}
    least = fitted.window.minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 680


def test_every_action_has_its_own_key_and_the_colours_switch(user):
    # Each of these two menus' keys only work while its own panel shows.
    for hidden in ("Pairs", "Dialogues"):
        keys = [key for spec in actions.SPECS if spec.menu != hidden for key in spec.keys]
        assert len(keys) == len(set(keys))
    for name, tokens in (("dark", theme.DARK), ("light", theme.LIGHT)):
        user.window.acts[name].trigger()
        assert theme.tokens() is tokens


def test_own_texts_do_not_join_the_sample(user, planted_file):
    user.window.commands.open_sample()
    user.settle()
    user.open(planted_file)
    user.press("Return")
    assert user.project.path == planted_file.with_suffix(".topicloom")
    assert len(user.project.texts()) == 120
