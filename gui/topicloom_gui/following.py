"""The open project's dialogues and their tracker, kept in step with the file."""

from typing import Any, ClassVar

from topicloom.dialogue.tracking import Tracking
from topicloom.records import TRACKER
from topicloom_gui.keeping import Kept


class Following(Kept):
    model, titles = TRACKER, ("Training the tracker", "Updating the tracker")
    shown: ClassVar = {"runs"}
    inputs: ClassVar = {"imports", "fits", "classes", "labelled_classes", "labelled_articles"}
    tracking: Tracking | None = None  # None while there are no dialogues.

    @property
    def exists(self) -> bool:
        return self.tracking is not None and self.tracking.settings is not None

    def _take(self, new: Tracking) -> bool:
        old, self.tracking = self.tracking, new if new.ids else None
        return bool(old or self.tracking)

    def make(self, settings: dict[str, Any]) -> None:
        self._make(settings, lambda: None)
