"""`Project.codebook`: codes, rounds of coding, and counts. See docs/coding.md."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from topicloom.arrays import Ints
from topicloom.cells import as_texts
from topicloom.coding.operations import codebook, serving
from topicloom.coding.operations.given import Coded, coded
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.records import Code, CodeCount, Round
from topicloom.store import codes, rounds, texts
from topicloom.topics.operations.shelf import Shelf

_SURE, _POSSIBLE = 0.9, 0.05


class Codebook:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._store = shelf, shelf.store

    def codes(self) -> list[Code]:
        return codes.listed(self._store)

    def add(self, name: str = "", definition: str = "", examples: Sequence[str] = ()) -> Code:
        """A topic of that name becomes the code, with its typical texts as examples."""
        draft, current = Code(0, name, definition, as_texts(examples)), self._shelf.current()
        for topic in current.named(self._store).topics if current else ():
            if codebook.key(topic.name) == codebook.key(name) and topic.id not in [
                c.topic for c in self.codes()
            ]:
                typical = [text.text for text in texts.by_number(self._store, topic.typical[:5])]
                draft = replace(draft, topic=topic.id, examples=draft.examples or typical)
        return codebook.write(self._store, [draft], "Add code")[0]

    def edit(
        self,
        code: str,
        name: str | None = None,
        definition: str | None = None,
        examples: Sequence[str] | None = None,
    ) -> Code:
        old = codebook.find(self._store, code)
        new = Code(
            old.topic,
            name or old.name,
            old.definition if definition is None else definition,
            old.examples if examples is None else as_texts(examples),
        )
        return codebook.write(self._store, [new], "Edit code")[0]

    def remove(self, code: str) -> None:
        """Its judgments are kept, and count again if a code of that name is added."""
        codes.remove(self._store, codebook.find(self._store, code).topic)

    def new_round(
        self,
        name: str | None = None,
        count: int | None = None,
        overlap: int | None = None,
        instructions: str = "",
        seed: int = 0,
    ) -> Round:
        """With no count, it serves the texts that teach the model most."""
        made = serving.create(self._shelf, name, count, overlap, instructions, SEED.checked(seed))
        return next(each for each in rounds.listed(self._store) if each.id == made)

    def assign(self, text: str, names: Sequence[str]) -> None:
        """These become the text's codes, whatever a column or a coder says."""
        topics = [codebook.find(self._store, name).topic for name in as_texts(names)]
        serving.correct(self._store, text, list(dict.fromkeys(topics)))

    def given(self, job: Job | None = None) -> Coded:
        current = self._shelf.current()
        return coded(
            self._shelf, current.record.settings.get("codes") if current else None, job or Job()
        )

    def counts(self, job: Job | None = None) -> list[CodeCount]:
        coded, current, found = self.given(job), self._shelf.current(), []
        by_people = Counter(topic for topics in coded.given.values() for topic in topics)
        run = current.named(self._store) if current else None
        columns = {topic.id: at for at, topic in enumerate(run.topics)} if run else {}
        rest: Ints = (
            np.flatnonzero(~np.isin(run.numbers, list(coded.given)) & (run.columns >= 0))
            if run
            else np.zeros(0, np.int64)
        )
        for code in coded.book:
            people, model, sure, possible = by_people[code.topic], 0, 0, 0
            if run and code.topic in columns:
                is_main = run.columns[rest] == columns[code.topic]
                shares = run.proportions[rest, columns[code.topic]]
                masks = is_main, shares >= _SURE, is_main | (shares >= _POSSIBLE)
                model, sure, possible = (int(mask.sum()) for mask in masks)
            found.append(CodeCount(code.name, people, model, people + sure, people + possible))
        return found
