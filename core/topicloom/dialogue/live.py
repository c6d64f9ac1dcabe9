"""A tracker that is fed one turn at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicloom.cells import as_texts
from topicloom.dialogue.tracking import Prediction, prediction_at
from topicloom.dialogue.turns import Tracker, Turns
from topicloom.jobs import Job


class Live:
    """It follows one dialogue, and stores nothing in the project."""

    def __init__(
        self, tracker: Tracker, classes: Sequence[str], titles: Sequence[str], id: str = ""
    ) -> None:
        self._tracker, self._classes, self._titles, self._id = tracker, classes, titles, id
        self.reset()

    def reset(self) -> None:
        """Start another dialogue."""
        self._carried: Any = None
        self._spoken: tuple[str, str] | None = None
        self._last: Prediction | None = None

    def feed(self, text: str, speaker: str = "") -> Prediction:
        return self.feed_all([text], [speaker])

    def peek(self, text: str, speaker: str = "") -> Prediction:
        """What `feed` would give, without moving on."""
        return self._follow([text], [speaker], Job())[0]

    def feed_all(
        self, texts: Sequence[str], speakers: Sequence[str], job: Job | None = None
    ) -> Prediction:
        """The prediction for the last of them."""
        self._last, self._carried, self._spoken = self._follow(texts, speakers, job or Job())
        return self._last

    def _follow(
        self, texts: Sequence[str], speakers: Sequence[str], job: Job
    ) -> tuple[Prediction, Any, tuple[str, str] | None]:
        starts = np.array([0, len(texts)])
        turns = Turns([self._id], starts, as_texts(speakers), as_texts(texts), self._spoken)
        heard = turns.audible.copy()
        heard[0] = bool(turns.texts[0]) or not self._last
        if self._last and not heard.any():
            return self._last, self._carried, self._spoken
        turns = turns.only(heard)
        predictions, carried = self._tracker.follow(turns, self._carried, job)
        spoken = (self._spoken or turns.speakers)[0], turns.speakers[-1]
        return prediction_at(predictions, -1, self._classes, self._titles), carried, spoken
