"""The codes that people have given to texts."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import astuple, dataclass

from topicloom.coding.operations import codebook
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import CODES, Code
from topicloom.store import codes, imports, people, preferences, rounds, texts
from topicloom.store.database import Store
from topicloom.text.cleaning import letters
from topicloom.topics.operations import browse
from topicloom.topics.operations.shelf import Shelf

_ORIGINS, _BLANK = "values of codes", ("", "na", "nan", "null")


@dataclass(frozen=True)
class Coded:
    book: list[Code]
    given: dict[int, list[int]]  # For a text's number, its codes' topics. Empty where none fits.

    @property
    def revision(self) -> str:
        return json.dumps([list(map(astuple, self.book)), self.given]) if self.book else ""


def _in_column(shelf: Shelf, column: str, job: Job) -> dict[int, list[str]]:
    columns = imports.column_names(shelf.store)
    name = next((each for each in columns if each.casefold() == column.casefold()), column)

    def read() -> dict[int, list[str]]:
        cells = zip(
            texts.numbers(shelf.store).tolist(), browse.cells_of(shelf, name, job), strict=False
        )
        parts = ((n, re.split("[;|\n]", cell)) for n, cell in cells if cell)
        named = ((n, [p.strip() for p in each if letters(p) not in _BLANK]) for n, each in parts)
        return {n: names for n, names in named if names}

    return shelf.keep("codes", (name, imports.visible(shelf.store)), read, job)


def adopt(shelf: Shelf, column: str, job: Job) -> None:
    """Each of the column's values becomes a code, if it is not one yet."""
    counts = Counter(name for names in _in_column(shelf, column, job).values() for name in names)
    if not counts:
        raise TopicloomError(f"The column “{column}” is empty. Fill in some codes first.")
    spellings = {codebook.key(name): name for name, _ in reversed(counts.most_common())}
    known = {codebook.key(each.name) for each in codes.listed(shelf.store)}
    # A code that was renamed still answers to the value that it came from.
    known |= (preferences.recall(shelf.store, _ORIGINS) or {}).keys()
    known |= {codebook.key(each.name) for each in codes.listed(shelf.store, removed=True)}
    if new := [Code(0, name) for at, name in sorted(spellings.items()) if at not in known]:
        made = codebook.write(shelf.store, new, None)
        origins = preferences.recall(shelf.store, _ORIGINS) or {}
        preferences.remember(
            shelf.store, _ORIGINS, origins | {codebook.key(c.name): c.topic for c in made}
        )


def _in_rounds(store: Store) -> dict[int, list[int]]:
    """A code stands if half of a text's coders gave it. A settled text has its known codes."""
    out, settled = people.left_out(store), dict[int, list[int]]()
    said: dict[int, dict[str, list[int]]] = defaultdict(dict)
    for round in rounds.listed(store):
        if round.kind == CODES:
            items = {item.id: item for item in rounds.items(store, round.id) if item.text}
            settled |= {i.text or 0: i.known for i in items.values() if i.known is not None}
            for each in rounds.judgments(store, round.id):
                if each.value is not None and each.annotator not in out and each.item in items:
                    said[items[each.item].text or 0][each.annotator] = each.value
    found = {}
    for number, answers in said.items():
        votes = Counter(code for value in answers.values() for code in value or [0])
        needed = min(len(answers) / 2, max(votes.values()))
        found[number] = [code for code, count in votes.most_common() if code and count >= needed]
    return found | settled


def coded(shelf: Shelf, column: str | None, job: Job) -> Coded:
    store, given = shelf.store, {}
    if not (book := codes.listed(store)):
        return Coded([], {})
    if column:
        topics = (preferences.recall(store, _ORIGINS) or {}) | {
            codebook.key(c.name): c.topic for c in book
        }
        for number, names in _in_column(shelf, column, job).items():
            given[number] = list(dict.fromkeys(topics.get(codebook.key(name), 0) for name in names))
    active = {each.topic for each in book}
    kept = {
        n: ([t for t in each if t in active], each)
        for n, each in (given | _in_rounds(store)).items()
    }
    return Coded(book, {n: own for n, (own, every) in kept.items() if own or not every})
