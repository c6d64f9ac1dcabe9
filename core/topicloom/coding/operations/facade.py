"""`Project.codebook`: codes, rounds of coding, and counts. See docs/coding.md."""

from collections.abc import Sequence
from dataclasses import replace

from topicloom.cells import as_texts
from topicloom.coding.operations import codebook, serving
from topicloom.coding.operations.given import coded
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.records import Code, CodeCount, Round
from topicloom.store import codes, rounds, texts
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.tally import Coded, Tally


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

    def merge(self, into: str, *others: str) -> Code:
        """The others' texts, definitions and examples join the first code."""
        found = (codebook.find(self._store, name) for name in (into, *others))
        first, *rest = every = list({code.topic: code for code in found}.values())
        if not rest:
            raise TopicloomError("Merging needs two different codes.")
        merged = replace(
            first,
            definition="; ".join(dict.fromkeys(c.definition for c in every if c.definition)),
            examples=list(dict.fromkeys(text for c in every for text in c.examples)),
        )
        codebook.require_editable(self._store)
        codes.merge(self._store, [each.topic for each in rest], merged)
        return merged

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

    def assign(self, text: str | Sequence[str], names: Sequence[str]) -> None:
        """For one id or several. These become the codes, whatever a column or a coder says."""
        topics = [codebook.find(self._store, name).topic for name in as_texts(names)]
        serving.correct(self._store, as_texts(text), list(dict.fromkeys(topics)))

    def given(self, job: Job | None = None) -> Coded:
        current = self._shelf.current()
        return coded(
            self._shelf, current.record.settings.get("codes") if current else None, job or Job()
        )

    def counts(self, job: Job | None = None) -> list[CodeCount]:
        return self.tally(job).counts

    def tally(self, job: Job | None = None) -> Tally:
        current = self._shelf.current()
        return Tally(self.given(job), current.named(self._store) if current else None)
