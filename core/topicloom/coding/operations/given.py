"""The codes that people have given to texts."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from topicloom.coding.operations import codebook
from topicloom.crowd.consensus import Consensus
from topicloom.crowd.operations import sheets
from topicloom.crowd.rounds import Standing
from topicloom.crowd.settings import Settings
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import CODES, Code, Round
from topicloom.store import codes, imports, preferences, rounds, texts
from topicloom.store.database import Store
from topicloom.store.rounds import StoredItem
from topicloom.text.cleaning import letters
from topicloom.topics.operations import browse
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.tally import Coded

_ORIGINS, _BLANK = "values of codes", ("", "na", "nan", "null")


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


def _untrusted(store: Store, round: Round, items: list[StoredItem]) -> set[str]:
    sheet = sheets.of_round(store, round, items)
    people = Consensus(sheet, None, Settings(), Job()).annotators if sheet.people[1:] else []
    flagged = {each.name for each in people if each.flagged} | sheet.left_out
    # Where everyone is flagged, nothing tells who is careless.
    return flagged if set(sheet.people) - flagged else set(sheet.left_out)


def _in_rounds(store: Store) -> Coded:
    """A code stands if half of a text's trusted coders gave it, unless the text is settled."""
    settled, found, tied = dict[int, list[int]](), {}, set()
    said: dict[int, dict[str, list[int]]] = defaultdict(dict)
    for round in rounds.listed(store):
        if round.kind == CODES:
            items = [item for item in rounds.items(store, round.id) if item.text]
            numbers, out = {i.id: i.text or 0 for i in items}, _untrusted(store, round, items)
            settled |= {i.text or 0: i.known for i in items if i.known is not None}
            for each in rounds.judgments(store, round.id):
                if each.value is not None and each.annotator not in out and each.item in numbers:
                    said[numbers[each.item]][each.annotator] = each.value
    for number, answers in said.items():
        votes = Counter(code for value in answers.values() for code in value or [0])
        needed = min(len(answers) / 2, max(votes.values()))
        found[number] = [code for code, count in votes.most_common() if code and count >= needed]
        if needed in votes.values() and number not in settled:
            tied.add(number)
    return Coded([], found | settled, frozenset(found), frozenset(tied))


def coded(shelf: Shelf, column: str | None, job: Job) -> Coded:
    store, given = shelf.store, {}
    if not (book := codes.listed(store)):
        return Coded([], {})
    if column:
        former = {codebook.key(c.name): c.topic for c in codes.listed(store, removed=True)}
        former |= preferences.recall(store, _ORIGINS) or {}
        merges = codes.merges(store)
        topics = {name: merges.get(topic, topic) for name, topic in former.items()}
        topics |= {codebook.key(c.name): c.topic for c in book}
        for number, names in _in_column(shelf, column, job).items():
            given[number] = list(dict.fromkeys(topics.get(codebook.key(name), 0) for name in names))
    active, judged = {each.topic for each in book}, _in_rounds(store)
    kept = {
        n: ([t for t in each if t in active], each) for n, each in (given | judged.given).items()
    }
    return replace(
        judged, book=book, given={n: own for n, (own, said) in kept.items() if own or not said}
    )


def standing(shelf: Shelf, items: list[StoredItem], consensus: Consensus) -> list[Standing]:
    found, differing = coded(shelf, None, Job()), set(consensus.disputed)

    def of(at: int, item: StoredItem) -> Standing:
        if (topics := found.given.get(item.text or 0)) is None:
            return Standing([], "")
        state = "tied" if item.text in found.tied else "majority" if at in differing else "agreed"
        return Standing(found.names(topics), state if item.known is None else "settled")

    return [of(at, item) for at, item in enumerate(items)]
