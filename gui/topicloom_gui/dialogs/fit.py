"""The form for finding topics."""

from typing import Any

from PySide6.QtWidgets import QWidget

from topicloom.topics.settings import DEFAULT_MODEL, MODELS
from topicloom_gui.dialogs.settings import EncoderField, SettingsDialog
from topicloom_gui.widgets.basic import combo, framed, label, refill, stack
from topicloom_gui.workspace import Workspace


class FitDialog(SettingsDialog):
    def __init__(
        self, workspace: Workspace, model: str | None, parent: QWidget, is_part: bool = False
    ) -> None:
        options = [
            option
            for each in MODELS.values()
            for option in each.settings.options()
            if option.name != "codes"
        ]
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
        self.codes = combo("Codes from", 30)
        refill(
            self.codes, [("No column", None), *((name, name) for name in workspace.other_columns)]
        )
        self.codes.setCurrentIndex(max(0, self.codes.findData(run and run.settings.get("codes"))))
        self.codes.setToolTip("A partly filled column. Its values become codes, and seed topics.")
        self.form.insertRow(3, "Codes from", self.codes)
        self._takes_codes = self.codes.count() > 1 and not is_part
        earlier = {}
        if run and not is_part:
            topics = run.settings["topics"] and len(run.topics)
            earlier = run.settings | {"seed": run.seed, "topics": topics}
        self.start_from(earlier, workspace)

    @property
    def model(self) -> str:
        return str(self.models.currentData())

    def names(self) -> list[str]:
        return [
            option.name
            for option in MODELS[self.model].settings.options()
            if option.name != "codes"
        ]

    def show_fields(self) -> None:
        self._summary.setText(MODELS[self.model].summary)
        self.form.setRowVisible(self.codes, self._takes_codes and self.model == DEFAULT_MODEL)
        super().show_fields()

    @property
    def settings(self) -> dict[str, Any]:
        has_codes = self._takes_codes and self.model == DEFAULT_MODEL
        return super().settings | ({"codes": self.codes.currentData()} if has_codes else {})
