"""Labelling turns and editing the list of classes. Each call is one step of undo."""

from collections.abc import Iterable, Sequence

from topicloom.dialogue.operations.contents import Contents, title_key
from topicloom.dialogue.settings import MOST_CLASSES
from topicloom.dialogue.tracking import class_named
from topicloom.errors import TopicloomError
from topicloom.store import labels
from topicloom.store.database import Store
from topicloom.wording import checked_name, counted


def _numbers(now: Contents, dialogue: str, positions: int | Iterable[int]) -> list[int]:
    rows = now.transcript.rows_of(dialogue)
    wanted = list(positions) if isinstance(positions, Iterable) else [positions]
    if not all(position in range(len(rows)) for position in wanted):
        raise TopicloomError(f"The turns of “{dialogue}” are at positions 0 to {len(rows) - 1}.")
    return [int(now.transcript.numbers[rows[position]]) for position in wanted]


def _id(now: Contents, name: str) -> int:
    return list(now.labels.names)[class_named(now.names, name)]


def _new_name(name: str, others: Sequence[str]) -> str:
    if not name.strip():
        raise TopicloomError("A class needs a name. Type one.")
    if len(others) >= MOST_CLASSES:
        raise TopicloomError(f"A project can have {MOST_CLASSES} classes. Merge some first.")
    return checked_name(name, "class", others)


def label(
    store: Store, now: Contents, dialogue: str, positions: int | Iterable[int], name: str | None
) -> None:
    numbers = _numbers(now, dialogue, positions)
    with store.write(f"{'Label' if name else 'Clear'} {counted(len(numbers), 'turn')}") as db:
        class_id = _id(now, name) if name else None
        labels.set_classes(db, [(number, class_id) for number in numbers])


def article_place(now: Contents, title: str) -> int:
    if (place := now.articles.places.get(title_key(title))) is None:
        raise TopicloomError(f"There is no article “{title}”. Check its title, or import it.")
    return place


def label_article(
    store: Store, now: Contents, dialogue: str, positions: int | Iterable[int], title: str | None
) -> None:
    numbers = _numbers(now, dialogue, positions)
    spelled = now.articles.titles[article_place(now, title)] if title else ""
    with store.write("Set article" if title else "Clear article") as db:
        labels.set_articles(db, [(number, spelled) for number in numbers])


def add(store: Store, now: Contents, name: str) -> None:
    with store.write("Add class") as db:
        labels.add_class(db, _new_name(name, now.names))


def rename(store: Store, now: Contents, name: str, new_name: str) -> None:
    class_id = _id(now, name)
    others = [each for id, each in now.labels.names.items() if id != class_id]
    with store.write("Rename class") as db:
        labels.rename_class(db, class_id, _new_name(new_name, others))


def merge(store: Store, now: Contents, name: str, into: str) -> None:
    ids = _id(now, name), _id(now, into)
    if ids[0] == ids[1]:
        raise TopicloomError("Choose two different classes to merge.")
    with store.write("Merge classes") as db:
        labels.merge_class(db, *ids, [n for id in ids for n in now.labels.examples[id]])


def remove(store: Store, now: Contents, name: str) -> None:
    with store.write("Remove class") as db:
        labels.remove_class(db, _id(now, name))
