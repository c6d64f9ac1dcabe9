"""A tracker as it lies in the project file."""

import numpy as np

from topicloom.arrays import Array, normalised
from topicloom.dialogue.operations.contents import Contents
from topicloom.dialogue.settings import TrackerSettings
from topicloom.dialogue.tracking import Tracking
from topicloom.dialogue.turns import Predictions
from topicloom.errors import TopicloomError
from topicloom.records import TRACKER
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import StoredFit


class StoredTracker(StoredFit):
    """Its state is made of parts, each with a key that says what it was learned from."""

    @property
    def settings(self) -> TrackerSettings:
        return TrackerSettings(**self.record.settings)

    def part(self, key: str) -> dict[str, Array] | None:
        names, state = self.summary["parts"].get(key), self.state
        return None if names is None else {name: state[name] for name in names}

    def predictions(self, contents: Contents) -> Predictions:
        """For the turns and classes as they are now. What it never saw gets zeros and -1."""
        state, numbers = self.state, self.arrays["numbers"]
        sources = np.full(
            max(numbers.max(initial=0), contents.transcript.numbers.max(initial=0)) + 1, -1
        )
        sources[numbers] = self.arrays["sources"]
        rows, ids = sources[contents.transcript.numbers], self.summary["class_ids"]
        chances = np.pad(state["probabilities"], ((0, 1), (0, 1)))
        known = ids[: chances.shape[1] - 1]
        columns = [known.index(id) if id in known else -1 for id in contents.labels.names]
        chances = normalised(chances[rows][:, columns])
        if "articles" not in state:
            return Predictions.of(chances, None)
        articles = np.pad(state["articles"], ((0, 1), (0, 0)), constant_values=-1)
        confidences, fits = (
            np.pad(state["confidences"], ((0, 1), (0, 0))),
            np.pad(state["fits"], (0, 1)),
        )
        return Predictions(chances, articles[rows], confidences[rows], fits[rows])


def current(shelf: Shelf) -> StoredTracker | None:
    return shelf.current_of(TRACKER, StoredTracker)


def required(shelf: Shelf) -> StoredTracker:
    if found := current(shelf):
        return found
    raise TopicloomError("This project has no tracker yet. Train one first (fit --model tracker).")


def tracking(contents: Contents, tracker: StoredTracker | None) -> Tracking:
    nothing = np.zeros((len(contents.transcript.turns), len(contents.names)), np.float32)
    return Tracking(
        contents.transcript,
        contents.names,
        contents.has_own_classes,
        contents.articles.titles,
        contents.classes,
        contents.titles,
        tracker.predictions(contents) if tracker else Predictions.of(nothing, None),
        tracker.record.settings | {"seed": tracker.record.seed} if tracker else None,
    )
