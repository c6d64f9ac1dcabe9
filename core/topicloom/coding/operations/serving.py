"""Rounds of coding: a fixed sample, or whichever texts would teach the model most."""

import numpy as np

from topicloom.arrays import Ints
from topicloom.coding.operations import given
from topicloom.crowd.operations import making
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import CODES, Code, Round
from topicloom.store import rounds, texts
from topicloom.store.database import Store
from topicloom.store.rounds import StoredItem
from topicloom.topics.operations import pairs
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored


def create(
    shelf: Shelf,
    name: str | None,
    count: int | None,
    overlap: int | None,
    instructions: str,
    seed: int,
) -> int:
    store, items = shelf.store, []
    name = making.free_name(store, name, "Coding")
    if overlap is not None and not (isinstance(overlap, int) and overlap > 0):
        raise TopicloomError(f"Each text needs one coder or more, not {overlap!r}.")
    rng = np.random.default_rng([seed, len(rounds.listed(store))])
    if count is not None:
        making.require_count(count)
    chosen = making.chosen_texts(store, texts.numbers(store), count or 1, None, rng)
    if count is not None:
        items = [StoredItem(text.id, text.number) for text in chosen]
    details = {"is_open": count is None, "overlap": overlap, "instructions": instructions.strip()}
    with store.write("New round") as db:
        round_id = rounds.add(db, name, CODES, [], details)
        rounds.add_items(db, round_id, items)
    return round_id


def correct(store: Store, text_ids: list[str], topics: list[int]) -> None:
    """As known answers: in each round that has the text, or else in one for corrections."""
    wanted = {(text := texts.by_id(store, id)).number: text.id for id in text_ids}
    own = [each for each in rounds.listed(store) if each.kind == CODES]
    held = {i.id: i.text for r in own for i in rounds.items(store, r.id) if i.text in wanted}
    new = [StoredItem(wanted[n], n, known=topics) for n in sorted(wanted.keys() - held.values())]
    home = next((each.id for each in own if each.details.get("is_open")), None)
    name = making.free_name(store, None, "Coding")
    with store.write("Give codes") as db:
        if new:
            rounds.add_items(db, home or rounds.add(db, name, CODES, [], {"is_open": True}), new)
        for item in held:
            rounds.set_known(db, item, topics)


def _by_worth(stored: Stored, book: list[Code], taken: Ints, rng: np.random.Generator) -> Ints:
    run, places, hoods = stored.run, pairs.originals(stored), stored.state["membership"]
    is_coded = np.isin(run.numbers[places], taken)
    in_book = np.isin([topic.id for topic in run.topics], [code.topic for code in book])
    doubt = 1.05 - (run.proportions[places] * in_book).max(axis=1)
    topics = run.columns[places]
    # A place or a topic that has coded texts already has less to teach.
    worth = np.bincount(hoods, doubt) / (1 + np.bincount(hoods, is_coded)) ** 2
    worth = worth[hoods] / np.sqrt(1 + np.bincount(topics, is_coded))[topics]
    typical = np.zeros(len(places))
    typical[stored.state["speakers"].ravel()] = 1
    best = np.lexsort((-doubt - typical + 9 * is_coded, hoods))
    leaders = best[np.unique(hoods[best], return_index=True)[1]]
    leaders = leaders[np.argsort(-worth[leaders] * rng.uniform(0.5, 1, len(leaders)))]
    order: Ints = run.numbers[places[np.concatenate([leaders, np.setdiff1d(best, leaders, True)])]]
    return order


def teaching(shelf: Shelf, round: Round, count: int) -> list[StoredItem]:
    """Texts that nobody has coded: typical of places where the model wavers, one from each."""
    store, stored = shelf.store, shelf.current()
    coded = given.coded(shelf, stored.record.settings.get("codes") if stored else None, Job())
    taken = np.array(
        [*coded.given, *(item.text for item in rounds.items(store, round.id))], np.int64
    )
    rng = np.random.default_rng([round.id, len(taken)])
    if stored and "membership" in stored.state:
        order = _by_worth(stored, coded.book, taken, rng)
    else:
        order = rng.permutation(texts.numbers(store))
    found, cleaning = dict[int, StoredItem](), Basis.now(store).cleaning
    order = order[~np.isin(order, taken)]
    for start in range(0, len(order), 200):
        for text in texts.by_number(store, order[start : start + 200]):
            if not cleaning.sets_aside(text.text):
                found[text.number] = StoredItem(text.id, text.number)
        if len(found) >= count:
            break
    return list(found.values())[:count]
