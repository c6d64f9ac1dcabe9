"""The open project's sentence map, kept in step with the file."""

from typing import Any, ClassVar

from PySide6.QtCore import Signal

from topicloom.maps.atlas import SentenceMap
from topicloom.records import MAP_MODEL
from topicloom_gui.keeping import Kept


class Mapping(Kept):
    frame = Signal(object)  # A layer of the map that is being trained.

    model, titles = MAP_MODEL, ("Making the map", "Updating the map")
    shown: ClassVar = {"runs", "region_names"}
    inputs: ClassVar = {"imports", "stop_words", "fits"}
    atlas: SentenceMap | None = None

    @property
    def exists(self) -> bool:
        return self.atlas is not None

    def _take(self, new: SentenceMap | None) -> bool:
        old = self.atlas
        if is_news := (old and (old.id, old.regions)) != (new and (new.id, new.regions)):
            self.atlas = new
        return is_news

    def make(self, settings: dict[str, Any]) -> None:
        remember = self._project.remember
        remember("unfinished map", settings)
        self._make(settings, lambda: remember("unfinished map", None), self.frame.emit)
