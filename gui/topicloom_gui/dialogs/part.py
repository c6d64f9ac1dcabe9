"""The topics that were found in a selection."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from topicloom.records import RunInfo
from topicloom.topics.run import Run
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import Dialog
from topicloom_gui.widgets.basic import button, label, row
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class PartDialog(Dialog):
    def __init__(self, workspace: Workspace, info: RunInfo, run: Run, parent: QWidget) -> None:
        super().__init__(f"Topics within {info.part}", "Show this topic’s texts", parent)
        self.cancel.setText("Close")
        self.table, project = RowTable("Topics"), workspace.project

        def cells(at: int) -> list[str]:
            topic = run.topics[at]
            return [topic.name, ", ".join(topic.words), f"{(run.columns == at).sum():,}"]

        def write(path: Path) -> None:
            workspace.runner.start(
                "Exporting",
                lambda job: project.export("texts", path, job, run=info.number),
                lambda done: workspace.said.emit(done.told(path)),
            )

        suggested = project.path.with_name(f"{project.path.stem}-run-{info.number}.csv")
        export = button("Export texts…", lambda: files.ask_for_export(self, suggested, write))
        note = f"Kept as run {info.number} under Models. The main topics are as they were."
        self.fill(self.table, row(label(note, "muted"), None, export))
        self.table.show_rows(["<Topic", "Words", ">Texts"], range(len(run.topics)), cells, None)
        self.table.doubleClicked.connect(self.accept)
        self.accepted.connect(
            lambda: workspace.show_only.emit(run.numbers[run.columns == self.table.current])
        )
        self.resize(820, 480)


def show_part(workspace: Workspace, info: RunInfo, parent: QWidget) -> None:
    workspace.runner.start(
        None,
        lambda _: workspace.project.models.run(info),
        lambda run: PartDialog(workspace, info, run, parent).open(),
    )
