"""The result of a fit, as scripts, the command line and the window see it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from topicloom.arrays import Floats, Ints, position
from topicloom.errors import TopicloomError
from topicloom.topics.settling import Step, advise

NO_TOPIC = "(set aside)"


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    size: int
    share: float  # Of the texts that have a topic.
    words: list[str]
    typical: list[int]  # Texts by number, the most typical first.
    borderline: list[int]


@dataclass(frozen=True, eq=False)
class Run:
    id: int
    model: str
    settings: dict[str, Any]
    seed: int
    encoder: str | None
    topics: list[Topic]
    numbers: Ints = field(repr=False)  # The texts, in import order.
    proportions: Floats = field(repr=False)  # A row per text, and a column per topic.
    columns: Ints = field(repr=False)  # Each text's main column, or -1 with nothing to read.
    similarity: Floats = field(repr=False)  # Between topics.
    steps: list[Step] = field(repr=False)
    flows: list[tuple[int, int, int]] = field(
        repr=False
    )  # Last refit: from topic, to topic, texts.

    @cached_property
    def assignments(self) -> Ints:
        """Each text's topic id, or 0 with nothing to read."""
        return np.array([topic.id for topic in self.topics] + [0])[self.columns]

    @cached_property
    def confidence(self) -> Floats:
        return np.where(self.columns < 0, np.nan, self.proportions.max(axis=1))

    @property
    def unread(self) -> int:
        return len(self.numbers) - sum(topic.size for topic in self.topics)

    @property
    def advice(self) -> str:
        """Whether more answers are worth giving, in a sentence. Empty if the model cannot tell."""
        return advise(self.steps, len(self.numbers))

    def without(self, numbers: Ints) -> Run:
        """As it stands once these texts are deleted, until a refit."""
        if not len(numbers) or (kept := ~np.isin(self.numbers, numbers)).all():
            return self
        columns, gone = self.columns[kept], set(numbers.tolist())
        sizes = np.bincount(columns[columns >= 0], minlength=len(self.topics)).tolist()
        topics = [
            replace(
                topic,
                size=size,
                share=size / max(sum(sizes), 1),
                typical=[each for each in topic.typical if each not in gone],
                borderline=[each for each in topic.borderline if each not in gone],
            )
            for topic, size in zip(self.topics, sizes, strict=True)
        ]
        rows = self.numbers[kept], self.proportions[kept]
        return replace(self, topics=topics, numbers=rows[0], proportions=rows[1], columns=columns)

    def row_of(self, number: int) -> int | None:
        return position(self.numbers, number)

    def column_of(self, topic_id: int) -> int:
        for column, topic in enumerate(self.topics):
            if topic.id == topic_id:
                return column
        known = ", ".join(str(topic.id) for topic in self.topics)
        raise TopicloomError(f"There is no topic {topic_id!r}. Choose from: {known}.")

    def topic(self, topic_id: int) -> Topic:
        return self.topics[self.column_of(topic_id)]
