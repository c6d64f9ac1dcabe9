"""Deleting texts by their ids."""

from collections.abc import Sequence
from itertools import batched

from topicloom.cells import as_texts
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import BATCH
from topicloom.store import deletions, preferences, texts
from topicloom.store.database import Store

_AT_ONCE = 2000


def numbers_of(store: Store, ids: Sequence[str]) -> list[int]:
    numbers = []
    for some in batched(dict.fromkeys(as_texts(ids)), _AT_ONCE, strict=False):
        found = texts.stored(store, some)
        numbers += [found[id][0] if id in found else texts.by_id(store, id).number for id in some]
    return numbers


def delete(store: Store, ids: Sequence[str], job: Job) -> None:
    if preferences.recall(store, BATCH):
        raise TopicloomError("A batch has fixed texts. Skip those that you cannot judge.")
    numbers = numbers_of(store, ids)
    if numbers and len(numbers) == len(texts.numbers(store)):
        raise TopicloomError("That would delete every text. Keep some, or start a new project.")
    if numbers:
        deletions.delete(store, numbers, job)
