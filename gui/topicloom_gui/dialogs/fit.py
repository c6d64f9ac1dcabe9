"""The form for finding topics."""

from PySide6.QtWidgets import QWidget

from topicloom.topics.settings import DEFAULT_MODEL, MODELS
from topicloom_gui.dialogs.settings import EncoderField, SettingsDialog
from topicloom_gui.widgets.basic import combo, framed, label, refill, stack
from topicloom_gui.workspace import Workspace


class FitDialog(SettingsDialog):
    def __init__(self, workspace: Workspace, model: str | None, parent: QWidget) -> None:
        options = [option for each in MODELS.values() for option in each.settings.options()]
        super().__init__("Find topics", options, EncoderField({}), parent)
        run = workspace.run
        self.models, self._summary = combo("Model", 30), label(role="muted", wrap=True)
        self._summary.setFixedWidth(420)
        refill(self.models, [(each.title, name) for name, each in MODELS.items()])
        self.models.setCurrentIndex(
            list(MODELS).index(model or (run.model if run else DEFAULT_MODEL))
        )
        self.models.currentIndexChanged.connect(self.show_fields)
        self.form.insertRow(1, "Model", framed(stack(self.models, self._summary, gap=4)))
        earlier = {}
        if run:
            topics = run.settings["topics"] and len(run.topics)
            earlier = run.settings | {"seed": run.seed, "topics": topics}
        self.start_from(earlier, workspace)

    @property
    def model(self) -> str:
        return str(self.models.currentData())

    def names(self) -> list[str]:
        return [option.name for option in MODELS[self.model].settings.options()]

    def show_fields(self) -> None:
        self._summary.setText(MODELS[self.model].summary)
        super().show_fields()
