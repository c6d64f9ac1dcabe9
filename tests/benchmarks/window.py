"""How long the window stalls while it works on 130,000 recombined texts: window.py FILE"""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from common import read, recombined, write
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from topicloom_gui import app
from topicloom_gui.window import Window


def wait(condition):
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def pause(seconds):
    end = time.perf_counter() + seconds
    wait(lambda: time.perf_counter() > end)


def open_window(folder):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    app.prepare(QApplication.instance() or QApplication([]))
    window = Window()
    window.show()
    window.activateWindow()
    pause(0.5)
    return window


@contextmanager
def watching(title, window):
    """Report the longest wait between the ticks of a fast timer, until all jobs have ended."""
    ticks, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    wait(lambda: not window.runner.tasks)
    pause(0.05)
    timer.stop()
    stall = 1000 * np.diff(ticks).max()
    print(f"{title:26} {ticks[-1] - ticks[0]:6.1f} s, longest stall {stall:4.0f} ms", flush=True)


def cancel(workspace, model, settings, after):
    workspace.fit(model, settings)
    pause(after)
    start = time.perf_counter()
    workspace.fitting.job.cancel()
    wait(lambda: not workspace.fitting)
    return time.perf_counter() - start


def answer(window):
    window.desk.go_to("pairs")
    asking, delays = window.desk.pairs.asking, []
    wait(lambda: asking.feed.current)
    for _ in range(30):
        pause(0.4)
        shown, start = asking.feed.current, time.perf_counter()
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_D)
        if asking.feed.current is None:
            wait(lambda: asking.feed.current)
        asking.repaint()
        assert asking.feed.current is not shown
        delays.append(1000 * (time.perf_counter() - start))
    print(f"Key to next pair: median {np.median(delays):.0f} ms, worst {max(delays):.0f} ms")


def main(path, count=130_000):
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder, "texts.csv"), recombined(*read(Path(path)), int(count))[0])
        window = open_window(folder)
        with watching("Preview", window):
            window.commands.preview_import(file)
        with watching("Import", window):
            QApplication.activeModalWidget().accept()
        workspace = window.desk.workspace
        window.desk.go_to("topics")
        for model in ("clda", "guided"):
            delays = [cancel(workspace, model, {"topics": 20}, after) for after in (0.3, 1, 2, 3)]
            print(f"Cancel {model}: worst {max(delays):.2f} s")
            with watching(f"Fit {model}", window):
                window.desk.go_to("topics")
                workspace.fit(model, {"topics": 20})
            with watching(f"Answer pairs, {model}", window):
                answer(window)
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
