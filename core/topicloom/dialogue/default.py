"""The default tracker: one encoding of each turn serves both its class and its article."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from topicloom.arrays import Array, Floats
from topicloom.dialogue.articles.index import Index
from topicloom.dialogue.articles.memory import Memory
from topicloom.dialogue.articles.model import ArticleModel, calibrate
from topicloom.dialogue.classes import model as class_model
from topicloom.dialogue.turns import Known, Predictions, Turns
from topicloom.jobs import Job

State = dict[str, Array]
Embed = Callable[[Sequence[str], Job], Floats]

_GUESSES = 3


def _memory(turns: Turns, vectors: Floats, state: State, index: Index) -> Memory | None:
    return Memory(turns, vectors, state, len(index)) if len(turns) else None


class Default:
    def __init__(
        self, state: State, turns: Turns, vectors: Floats, index: Index | None, embed: Embed
    ) -> None:
        """`turns` and `vectors` are those that it learned from."""
        self._embed = embed
        self._classes = class_model.ClassModel(state) if "linear" in state else None
        self._articles = None
        if index:
            memory = _memory(turns, vectors, state, index)
            self._articles = ArticleModel(index, memory, state["calibration"])

    def follow(self, turns: Turns, carried: Any, job: Job) -> tuple[Predictions, Any]:
        vectors, (of_classes, of_articles) = self._embed(turns.texts, job), carried or (None, None)
        chances: Floats = np.zeros((len(turns), 0), np.float32)
        found = None
        if self._classes:
            chances, of_classes = self._classes.follow(turns, vectors, of_classes, job)
        if self._articles:
            followed, of_articles = self._articles.trace(turns, vectors, job, of_articles)
            found = self._articles.judged(followed)
        return Predictions.of(chances, found), (of_classes, of_articles)


def learn_classes(
    turns: Turns, vectors: Floats, known: Known, embed: Embed, seed: int, job: Job
) -> State:
    """The state, with its own turns' probabilities."""
    if not known.names or not len(turns):
        return {"probabilities": np.zeros((len(turns), 0), np.float32)}
    names = embed([name.replace("_", " ").lower() for name in known.names], job).astype(np.float32)
    state = class_model.learn(turns, vectors, known, names, np.random.default_rng(seed), job)
    model = class_model.ClassModel(state)
    return state | {"probabilities": model.follow(turns, vectors, None, job)[0]}


def glance(turns: Turns, vectors: Floats, index: Index, job: Job) -> State:
    """What each dialogue seems to be about by itself. No label changes this."""
    articles, shares, _, mentions = ArticleModel(index).trace(turns, vectors, job)[0]
    shares = shares[:, :_GUESSES].astype(np.float16)
    return {"guesses": articles[:, :_GUESSES], "shares": shares, "mentions": mentions}


def learn_articles(
    turns: Turns, vectors: Floats, known: Known, index: Index, glanced: State, job: Job
) -> State:
    """The state, with its own turns' articles."""
    state: State = {"known": known.articles}
    memory = _memory(turns, vectors, glanced | state, index)
    followed, _ = ArticleModel(index, memory).trace(turns, vectors, job, None, known.corrected)
    # People correct what is wrong, so corrections are no fair sample.
    state["calibration"] = calibrate(followed, np.where(known.corrected < 0, known.articles, -1))
    found = ArticleModel(index, memory, state["calibration"]).judged(followed)
    return state | dict(zip(("articles", "confidences", "fits"), found, strict=True))
