"""The form for making a sentence map."""

from PySide6.QtWidgets import QWidget

from topicloom.maps.settings import TRAINED, MapSettings
from topicloom_gui.dialogs.settings import EncoderField, SettingsDialog
from topicloom_gui.workspace import Workspace

_ENCODERS = {
    "doc2vec": ("doc2vec, trained on your texts", "Nothing to download, but less accurate."),
    "skip-thought": (
        "Skip-thought, trained on your texts",
        "The thesis's encoder. It needs long texts and some minutes, and resumes if you cancel.",
    ),
}


class MapDialog(SettingsDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Make a map", MapSettings.options(), EncoderField(_ENCODERS), parent)
        self.fields["encoder"].choice.currentIndexChanged.connect(self.show_fields)
        atlas = workspace.mapping.atlas
        current = atlas.settings | {"seed": atlas.seed} if atlas else {}
        # The settings of a training that was cancelled are the ones that resume it.
        self.start_from(workspace.project.recall("unfinished map") or current, workspace)

    def names(self) -> list[str]:
        own = TRAINED.get(self.fields["encoder"].value(), ())
        others = {name for names in TRAINED.values() for name in names} - set(own)
        return [option.name for option in MapSettings.options() if option.name not in others]
