import os
import subprocess
import sys

import pytest

from topicloom import Project


def test_the_window_picks_up_what_the_command_line_does(fitted):
    workspace, path = fitted.desk.workspace, fitted.project.path
    command = [sys.executable, "-c", "from topicloom.cli import main; main()"]
    topic = str(workspace.run.topics[0].id)
    with subprocess.Popen([*command, "rename", path, topic, "From outside"]) as other:
        fitted.press("Ctrl+3")
        while other.poll() is None or not fitted.project.answers():
            fitted.press("S")
    assert other.returncode == 0
    fitted.wait(lambda: "From outside" in [each.name for each in workspace.run.topics])
    with Project(path) as outside:
        outside.import_data([{"id": "new", "text": "apple pear"}])
    fitted.wait(lambda: len(workspace.run.numbers) == 121)


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be deleted")
def test_an_answer_to_a_vanished_file_is_not_shown_as_stored(fitted):
    fitted.project.codebook.add("Alpha")
    fitted.press("Ctrl+5", "Ctrl+Shift+N", "Return")
    view = fitted.desk.current.coding
    shown = view.queue[0]
    fitted.project.path.unlink()
    fitted.wait(lambda: "moved or deleted" in fitted.message)
    fitted.press("1")
    assert (view.queue[0], view.progress.text()) == (shown, "0 done")


def test_running_out_of_memory_is_explained_and_work_goes_on(fitted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Project, "fit", lambda *_, **__: bytearray(2**60))
        fitted.press("Ctrl+T", "Return")
    assert "not enough memory" in fitted.message
    fitted.press("Ctrl+3", "S")
    assert len(fitted.project.answers()) == 1


def test_a_damaged_project_is_restored_from_the_window(fitted):
    path = fitted.project.path
    fitted.press("Ctrl+3", "S", "Ctrl+W")
    path.write_bytes(b"damaged" * 999)
    fitted.open(path)
    fitted.click(fitted.window.banner.offer)
    fitted.press("Return")
    assert fitted.project.path != path
    assert len(fitted.project.answers()) == 1


QUITTER = """
import sys
from PySide6.QtCore import QTimer
from topicloom_gui import app, window

def show_project(self, project, shown=window.Window.show_project):
    workspace = shown(self, project)
    rows = [f"text {n} about apples and rockets" for n in range(200_000)]
    jobs = {
        "import": lambda: self.runner.start("", lambda job: project.import_data(rows, job=job)),
        "lda": lambda: workspace.fit("lda", {"iterations": 1_000_000}),
        "guided": lambda: workspace.fit("guided", {}),
        "map": lambda: workspace.mapping.make({}),
        "search": lambda: self.runner.start("", lambda job: project.models.search(job=job)),
    }
    jobs[kind]()
    QTimer.singleShot(300, lambda: (print(bool(self.runner.tasks)), self.close()))

window.Window.show_project, kind = show_project, sys.argv.pop()
app.main()
"""


@pytest.mark.parametrize("kind", ["import", "lda", "guided", "map", "search"])
def test_quitting_during_a_job_ends_the_program_cleanly(project, kind, tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", QUITTER, project.path, kind],
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (ended.returncode, ended.stdout, "Traceback" in ended.stderr) == (0, "True\n", False)
    assert len(project.find()) == 120
