"""Finding a round's items, and taking judgments and known answers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from topicloom.crowd.operations import sheets
from topicloom.crowd.rounds import mixed
from topicloom.crowd.settings import PROPORTIONS, STUDY
from topicloom.errors import TopicloomError
from topicloom.records import CODES, Category, Item, Round
from topicloom.store import rounds, texts
from topicloom.store.database import Database, Store
from topicloom.store.rounds import StoredItem


def find(store: Store, wanted: Round | str | None) -> Round:
    """By its name. None is the only round there is."""
    every = rounds.listed(store)
    for each in every:
        if isinstance(wanted, Round) and each.id == wanted.id:
            return each
        if each.name.casefold() == " ".join(str(wanted).split()).casefold():
            return each
    if wanted is None and len(every) == 1:
        return every[0]
    if not every:
        raise TopicloomError("This project has no rounds yet. Make one, or import judgments.")
    name = wanted.name if isinstance(wanted, Round) else wanted
    cause = "Say which round (--round)" if wanted is None else f"There is no round “{name}”"
    raise TopicloomError(f"{cause}. Choose from: {', '.join(each.name for each in every)}.")


def stored_item(store: Store, round: Round, item: Item | str) -> StoredItem:
    key = item.key if isinstance(item, Item) else str(item)
    for found in rounds.items(store, round.id, key):
        return found
    if round.details.get("is_open"):
        return StoredItem(key, texts.by_id(store, key).number)
    raise TopicloomError(f"“{round.name}” has no item “{key}”. Use the names in its exports.")


def choices(round: Round, item: StoredItem) -> list[Category]:
    if round.kind == STUDY:
        return [Category(option) for option in item.details["options"]]
    return [round.categories[at] for at in sheets.offered(round, item)]


def shown(store: Store, round: Round, items: Sequence[StoredItem]) -> list[Item]:
    """With nothing that could sway an annotator."""
    found = texts.by_number(store, [item.text for item in items if item.text])
    contents = {text.number: text.text for text in found}
    return [
        Item(item.key, contents.get(item.text or 0, item.content), choices(round, item), item.image)
        for item in items
    ]


def in_order(round: Round, items: list[StoredItem]) -> list[StoredItem]:
    known = [item for item in items if item.known is not None]
    ordinary = [item for item in items if item.known is None]
    return mixed(ordinary, known, np.random.default_rng(round.id))


def waiting(store: Store, round: Round, annotator: str) -> list[StoredItem]:
    given, items = rounds.judgments(store, round.id), rounds.items(store, round.id)
    seen = {each.item for each in given if each.annotator == annotator}
    counts = Counter(each.item for each in given if each.value is not None)
    enough = round.details.get("overlap") or (1 if round.details.get("is_open") else len(given) + 1)
    wanted = (i for i in in_order(round, items) if counts[i.id] < enough or i.known is not None)
    return [item for item in wanted if item.id not in seen]


def value_of(round: Round, item: StoredItem, answer: Any) -> Any:
    """An answer as it is stored."""
    names = [each.name for each in choices(round, item)]
    if round.kind == CODES:
        chosen = [answer] if isinstance(answer, str) or not np.iterable(answer) else answer
        topics = (round.categories[_place(names, name)].topic for name in chosen)
        return list(dict.fromkeys(filter(None, topics)))
    if round.kind != PROPORTIONS:
        if round.kind == STUDY and isinstance(answer, Integral) and 0 <= int(answer) < len(names):
            return int(answer)
        return _place(names, answer)
    if isinstance(answer, Mapping):
        shares = [0] * len(names)
        for name, share in answer.items():
            shares[_place(names, name)] = share
    else:
        shares = list(answer) if np.iterable(answer) else []
    are_numbers = all(isinstance(share, Real) and 0 <= float(share) < np.inf for share in shares)
    if len(shares) != len(names) or not are_numbers or not any(shares):
        raise TopicloomError(
            f"Give a number of zero or more for each of {', '.join(names)}, and not all zero."
        )
    return rounded(shares)


def rounded(shares: Any) -> list[float]:
    values = np.array(shares, float)
    return list((values / values.sum()).round(6).tolist())


def _place(names: list[str], wanted: Any) -> int:
    for at, name in enumerate(names):
        if name.casefold() == str(wanted).strip().casefold():
            return at
    raise TopicloomError(f"“{wanted}” is not on offer here. Choose from: {', '.join(names)}.")


def _kept(db: Database, round: Round, item: StoredItem) -> int:
    """An open round takes in a text when it is first judged."""
    return item.id or rounds.add_items(db, round.id, [item])[item.key]


def judge(
    store: Store, round: Round, item: Item | str, answer: Any, who: str, seconds: float | None
) -> None:
    """None skips the item."""
    found = stored_item(store, round, item)
    value = None if answer is None else value_of(round, found, answer)
    with store.write("Skip item" if answer is None else "Judgment") as db:
        rounds.put(db, [rounds.Judgment(_kept(db, round, found), who, value, seconds)])


def settle(store: Store, round: Round, item: Item | str, answer: Any) -> None:
    if round.kind == STUDY:
        raise TopicloomError("A study's tasks have their right answers already.")
    found = stored_item(store, round, item)
    value = None if answer is None else value_of(round, found, answer)
    with store.write("Unsettle" if answer is None else "Settle") as db:
        rounds.set_known(db, _kept(db, round, found), value)
