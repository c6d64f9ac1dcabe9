"""The Map panel's delays, on 400,000 recombined sentences and 900 nodes: map_window.py FILE"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import read, recombined
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from window import open_window, pause, wait, watching

from topicloom import Project

PER_TEXT = 10


def make_project(source, path, count):
    texts, labels = recombined(*read(source), count)
    order = np.argsort(labels, kind="stable").reshape(-1, PER_TEXT)
    rows = (
        "\t".join([labels[own[0]], " ".join(_sentence(texts[n]) for n in own)]) for own in order
    )
    file = path.with_suffix(".tsv")
    file.write_text("\n".join(["group\ttext", *rows]), "utf-8")
    with Project(path) as project:
        project.import_file(file)
        project.fit("clda", topics=20, iterations=50)


def _sentence(text):
    return text.replace('"', "").capitalize() + "."


def timed(title, window, act, rounds=40):
    """From the event until the result is painted."""
    delays = []
    for turn in range(rounds):
        pause(0.03)
        start = time.perf_counter()
        act(turn)
        while window.runner.tasks:
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()
        delays.append(1000 * (time.perf_counter() - start))
    print(f"{title:18} median {np.median(delays):3.0f} ms, worst {max(delays):3.0f} ms", flush=True)


def main(source, count=400_000, kept=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(kept or Path(folder, "map.topicloom"))
        if not path.exists():
            make_project(Path(source), path, int(count))
        window = open_window(folder)
        window.commands.open_path(path)
        window.desk.go_to("map")
        with watching("Make the map", window):
            window.desk.workspace.mapping.make({"topics": 900})
        panel = window.desk.map
        canvas, kinds = panel.canvas, panel.chooser.kind
        wait(lambda: not window.runner.tasks)
        print(f"{len(canvas.atlas.owners):,} sentences")

        def point(turn):
            return canvas.centre_of(turn * 187 % 900).toPoint()

        def click(turn):
            QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=point(turn))

        timed("Hover", window, lambda turn: QTest.mouseMove(canvas.viewport(), point(turn)))
        timed("Click", window, click)
        timed("Select everything", window, lambda turn: canvas.choose([*range(1 + turn, 901)]), 10)
        timed("Zoom", window, lambda turn: canvas.zoom_by(1.25 if turn % 20 < 10 else 0.8))
        panel.trace(window.desk.workspace.project.text("1"))
        timed("Change of layer", window, lambda turn: kinds.setCurrentIndex(turn % kinds.count()))
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
