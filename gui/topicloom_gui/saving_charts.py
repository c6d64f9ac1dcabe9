"""Saving any chart that is on screen, as it looks there."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from topicloom.errors import TopicloomError
from topicloom_gui import theme
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.widgets.basic import Chart
from topicloom_gui.workspace import Workspace

_MARGIN, _SCALE = 16, 2


def ask(window: QWidget, workspace: Workspace) -> None:
    charts = {
        c.accessibleName(): c for c in window.findChildren(Chart) if c.isVisible() and c.height()
    }
    if not charts:
        workspace.said.emit("There is no chart here.")
    elif len(charts) == 1:
        ask_where(window, workspace, *charts.values())
    else:
        Picker(
            window, "Which chart?", list(charts), lambda n: ask_where(window, workspace, charts[n])
        ).open()


def ask_where(window: QWidget, workspace: Workspace, chart: Chart) -> None:
    project = workspace.project

    def save(path: Path) -> None:
        if workspace.attempt(lambda: project.save_file(path, drawn(chart, path))):
            workspace.said.emit(f"Wrote the chart to {path}.")

    name = f"{project.path.stem}-{'-'.join(chart.accessibleName().lower().split())}.png"
    files.ask_for_export(window, project.path.with_name(name), save)


def drawn(chart: Chart, path: Path) -> bytes:
    frame, buffer = chart.rect().adjusted(0, 0, 2 * _MARGIN, 2 * _MARGIN), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QImage | QSvgGenerator) -> None:
        with QPainter(device) as painter:
            painter.fillRect(frame, QColor(theme.tokens().card))
            chart.render(
                painter, QPoint(_MARGIN, _MARGIN), QRegion(), QWidget.RenderFlag.DrawChildren
            )

    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setResolution(chart.logicalDpiY())
        drawing.setSize(frame.size())
        drawing.setViewBox(frame)
        drawing.setTitle(chart.accessibleName())
        paint(drawing)
    elif path.suffix.lower() == ".png":
        image = QImage(frame.size() * _SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SCALE)
        paint(image)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        raise TopicloomError(f"Cannot tell how to draw {path.name}. End it in .png or .svg.")
    return bytes(buffer.data().data())
