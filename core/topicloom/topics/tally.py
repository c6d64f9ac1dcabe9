"""Which texts have each code, from people and from the model."""

import json
from collections import Counter
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from topicloom.arrays import Ints
from topicloom.records import Code, CodeCount
from topicloom.topics.run import Run
from topicloom.wording import counted, percent

_SURE, _POSSIBLE = 0.9, 0.05
_FEWEST_SERVED = 10


@dataclass(frozen=True)
class Coded:
    book: list[Code]
    given: dict[int, list[int]]  # For a text's number, its codes' topics. Empty where none fits.
    served: frozenset[int] = frozenset()  # Coded in rounds, where "no code fits" is on offer.
    tied: frozenset[int] = frozenset()  # Some code stands without a majority.

    def names(self, topics: list[int]) -> list[str]:
        named = {code.topic: code.name for code in self.book}
        return [named[topic] for topic in topics if topic in named]

    @property
    def implied_topics(self) -> int | None:
        """How many topics as large as the codes there are, by the share that these cover."""
        sample = [self.given[number] for number in self.served if number in self.given]
        if len(sample) < _FEWEST_SERVED:
            return None
        return round(len(self.book) * (len(sample) + 2) / (sum(map(bool, sample)) + 1))

    @property
    def revision(self) -> str:
        return json.dumps([list(map(astuple, self.book)), self.given]) if self.book else ""


@dataclass(frozen=True)
class Tally:
    coded: Coded
    run: Run | None

    @cached_property
    def _rest(self) -> Ints:
        """The run's rows that only the model has read, if it has heard of the codes."""
        run = self.run
        if run is None or not any(code.topic in self._columns for code in self.coded.book):
            return np.zeros(0, np.int64)
        return np.flatnonzero(~np.isin(run.numbers, list(self.coded.given)) & (run.columns >= 0))

    @cached_property
    def _columns(self) -> dict[int, int]:
        return {topic.id: at for at, topic in enumerate(self.run.topics)} if self.run else {}

    def numbers(self, code: Code) -> Ints:
        """Of its texts, people's first."""
        found = np.array([n for n, own in self.coded.given.items() if code.topic in own], np.int64)
        if self.run and (column := self._columns.get(code.topic)) is not None:
            rows = self._rest[self.run.columns[self._rest] == column]
            return np.concatenate([found, self.run.numbers[rows]])
        return found

    @cached_property
    def counts(self) -> list[CodeCount]:
        by_people = Counter(topic for topics in self.coded.given.values() for topic in topics)
        found, total = [], len(self.coded.given) + len(self._rest)
        for code in self.coded.book:
            people, model, sure, possible = by_people[code.topic], 0, 0, 0
            if self.run and (column := self._columns.get(code.topic)) is not None:
                is_main = self.run.columns[self._rest] == column
                shares = self.run.proportions[self._rest, column]
                masks = is_main, shares >= _SURE, is_main | (shares >= _POSSIBLE)
                model, sure, possible = (int(mask.sum()) for mask in masks)
            share = (people + model) / max(total, 1)
            found.append(
                CodeCount(code.name, people, model, people + sure, people + possible, share)
            )
        return found

    @property
    def summary(self) -> str:
        given, by_model = self.coded.given, sum(each.by_model for each in self.counts)
        total = len(given) + len(self._rest)
        uncoded = total - by_model - sum(map(bool, given.values()))
        model = f", and the model coded {by_model:,} more" if len(self._rest) else ""
        said = [f"People read {counted(len(given), 'text')}{model}."]
        if uncoded:
            said.append(
                f"In all, no code fits {uncoded:,} of {total:,} ({percent(uncoded / total)})."
            )
        if tied := len(self.coded.tied):
            said.append(f"Coders are tied on {tied:,}.")
        return " ".join(said)
