"""The link that says who is answering, and changes it."""

from PySide6.QtWidgets import QPushButton

from topicloom.wording import one_line
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.workspace import Workspace


class Who(QPushButton):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setProperty("role", "link")
        self.setToolTip("The name is stored and exported with each answer.")
        self.clicked.connect(self._ask)
        workspace.annotator_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.setText(f"Answering as {one_line(self._workspace.annotator, 24)}".replace("&", "&&"))

    def _ask(self) -> None:
        workspace = self._workspace
        names, first = workspace.project.crowd.annotators(), [workspace.annotator]
        Picker(self, "Who is answering?", names, workspace.answer_as, first, may_add=True).open()
