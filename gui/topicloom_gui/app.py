"""The `topicloom-gui` command."""

import gc
import multiprocessing
import sys
from importlib import import_module
from pathlib import Path

import click
from PySide6.QtCore import QObject, QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from topicloom.background import MAY_SPAWN
from topicloom.version import __version__
from topicloom_gui import theme
from topicloom_gui.window import Window
from topicloom_resources import ICON


def prepare(app: QApplication) -> None:
    MAY_SPAWN.set()
    app.setOrganizationName("Topicloom")
    app.setApplicationName("Topicloom")
    app.setDesktopFileName("topicloom")
    app.setWindowIcon(QIcon(str(ICON)))
    theme.follow_system(app)
    # A busy job otherwise keeps the interpreter for 5 ms at each of a repaint's many calls.
    sys.setswitchinterval(0.0005)
    # Qt objects must die on this thread, and a full collection would stall it. So young objects
    # are collected from a timer, and old ones when a project closes.
    gc.disable()
    collector = QTimer(app, interval=100)
    collector.timeout.connect(lambda: gc.collect(1))
    collector.start()


def _compile() -> None:
    from topicloom.compiling import compile_kernels

    compile_kernels()


def compile_ahead(parent: QObject) -> None:
    """Once for each installation. In a process of its own, which never holds up the window."""
    installation = f"{__version__} {sys.prefix}"
    if QSettings().value("compiled") == installation:
        return
    child = multiprocessing.get_context("spawn").Process(target=_compile, daemon=True)
    child.start()

    def look() -> None:
        if child.exitcode is not None:
            timer.stop()
        if child.exitcode == 0:
            QSettings().setValue("compiled", installation)

    timer = QTimer(parent, interval=1000)
    timer.timeout.connect(look)
    timer.start()


@click.command()
@click.argument("path", metavar="[PROJECT | FILE]", required=False, type=click.Path(path_type=Path))
@click.option("--sample", is_flag=True, help="Open the sample project.")
def main(path: Path | None, sample: bool) -> None:
    """Open the Topicloom window, with a project or a file to import."""
    app = QApplication(sys.argv[:1])
    prepare(app)
    window = Window()
    sys.excepthook = window.report_bug
    window.show()

    def begin(_loaded: object) -> None:
        commands = window.commands
        if path:
            commands.open_path(path)
        elif sample:
            commands.open_sample()

    app.processEvents()
    compile_ahead(window)
    window.runner.start("Starting", lambda _: import_module("topicloom.project"), begin)
    sys.exit(app.exec())
