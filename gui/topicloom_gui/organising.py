"""The window's commands that set up work for people, and take their answers back."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from topicloom.jobs import Job
from topicloom.records import ImportReport, Round, Shared
from topicloom.wording import counted
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.coding import CodeDialog, CodingDialog
from topicloom_gui.dialogs.rounds import RoundDialog, StudyDialog
from topicloom_gui.dialogs.share import ShareDialog
from topicloom_gui.panels.base import Handlers
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom_gui.window import Window


def opener(path: Path) -> Callable[[], object]:
    return partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))


def _call(make: Callable[..., object], choices: dict[str, Any], job: Job) -> object:
    return make(job=job, **choices)


class Organising:
    def __init__(self, window: Window, workspace: Workspace) -> None:
        self._window, self._workspace, self._project = window, workspace, workspace.project

    def handlers(self) -> Handlers:
        workspace, crowd = self._workspace, self._project.crowd
        found: Handlers = {
            "new_round": partial(self._ask, RoundDialog, crowd.new_round, "proportions")
        }
        if workspace.run or workspace.mapping.atlas:
            found["new_study"] = partial(self._ask, StudyDialog, crowd.new_study, "studies")
        if workspace.roles:
            found["new_code"] = lambda: CodeDialog(workspace, None, self._window).open()
            found["new_coding"] = partial(self._ask, CodingDialog, self._new_coding, "coding")
        if workspace.roles or workspace.rounds:
            found["share"] = self._share
            found["collect"] = partial(files.ask_for_answers, self._window, self.collect)
        return found

    def _new_coding(self, job: Job, **choices: Any) -> Round:
        return self._project.codebook.new_round(**choices)

    def _ask(
        self,
        kind: type[RoundDialog | StudyDialog | CodingDialog],
        make: Callable[..., Round],
        panel: str,
    ) -> None:
        window, dialog = self._window, kind(self._workspace, self._window)
        dialog.run(
            window.runner,
            "Making the round",
            lambda: partial(_call, make, dialog.choices),
            lambda _: window.desk.go_to(panel) if window.desk else None,
        )

    def _share(self) -> None:
        window = self._window
        dialog = ShareDialog(self._workspace, window.desk.round if window.desk else None, window)

        def done(shared: Shared) -> None:
            window.banner.tell(
                shared.told, offer=("Show the folder", opener(shared.files[0].parent))
            )

        def work() -> Callable[[Job], object]:
            return partial(_call, self._project.share, dialog.choices | {"folder": dialog.folder})

        dialog.run(window.runner, "Writing the batch", work, done)

    def collect(self, paths: Sequence[Path]) -> None:
        window = self._window

        def done(report: ImportReport) -> None:
            offer = ("See the annotators", window.acts["annotators"].trigger)
            message = [f"Added {counted(report.added, 'answer')}.", *report.details()]
            window.banner.tell(" ".join(message), offer=offer)

        window.runner.start(
            "Collecting answers", lambda job: self._project.collect(*paths, job=job), done
        )
