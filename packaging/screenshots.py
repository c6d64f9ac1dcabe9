"""Draw the manual's pictures again, from the sample."""

import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from topicloom.project import Project
from topicloom_gui import app, theme
from topicloom_gui.window import Window
from topicloom_resources import SAMPLES

CODES = {
    "Delays": "Late or cancelled services",
    "Tickets": "Fares, machines and refunds",
    "Staff": "Drivers and inspectors",
}

with tempfile.TemporaryDirectory() as folder:
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    app.prepare(qt := QApplication([]))
    theme.choose("light")
    project, window = Project(Path(folder, "Sample.topicloom")), Window()
    for kind, path in SAMPLES.items():
        project.import_file(path, kind=kind)
    project.remember("annotator", "reader")
    project.fit("tracker", encoder="words")
    project.fit("clda", topics=8)
    window.show_project(project)
    window.show()
    for panel in ("topics", "pairs", "dialogues", "coding"):
        if panel == "coding":
            for name, definition in CODES.items():
                project.codebook.add(name, definition)
            project.codebook.new_round(count=50)
        window.acts[panel].trigger()
        shown = time.monotonic()
        while window.runner.tasks or time.monotonic() < shown + 1:
            qt.processEvents()
            time.sleep(0.01)
        window.grab().save(str(Path(__file__).parents[1] / "docs" / f"{panel}.png"))
    window.close()
