"""The form for training a tracker."""

from PySide6.QtWidgets import QWidget

from topicloom.dialogue.settings import THESIS_ONLY, WORDS, TrackerSettings
from topicloom.dialogue.tracking import Tracking
from topicloom_gui.dialogs.settings import EncoderField, SettingsDialog
from topicloom_gui.workspace import Workspace

_ENCODERS = {WORDS: ("Words alone", "Nothing to download, but less accurate.")}
_ARTICLE_CHARACTERS = 400  # What one costs to encode, in characters of short texts.


class TrackerDialog(SettingsDialog):
    def __init__(self, workspace: Workspace, tracking: Tracking, parent: QWidget) -> None:
        options = TrackerSettings.options()
        super().__init__("Train the tracker", options, EncoderField(_ENCODERS), parent)
        self._finds_classes = not tracking.has_own_classes
        self.fields["network"].currentIndexChanged.connect(self.show_fields)
        texts, articles = tracking.transcript.turns.texts, len(tracking.titles)
        self.start_from(
            tracking.settings or {},
            workspace,
            lambda: sum(map(len, texts)) + articles * _ARTICLE_CHARACTERS,
        )

    def names(self) -> list[str]:
        unused = ["topics"] * (not self._finds_classes)
        unused += THESIS_ONLY if self.fields["network"].value() == "default" else ()
        return [option.name for option in TrackerSettings.options() if option.name not in unused]
