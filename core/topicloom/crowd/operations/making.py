"""Making a round of proportions."""

from collections.abc import Sequence
from itertools import count as counting
from numbers import Integral
from pathlib import Path

import numpy as np

from topicloom.arrays import Ints, positions
from topicloom.crowd.settings import MOST_ITEMS, MOST_SLICES, PAIRS, PROPORTIONS
from topicloom.errors import TopicloomError
from topicloom.formats import archives, images, reading
from topicloom.jobs import Job
from topicloom.records import Category, Text
from topicloom.store import rounds, texts
from topicloom.store.database import Store
from topicloom.store.rounds import StoredItem
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.run import Run
from topicloom.wording import checked_name

_ALL_UP_TO, _LIKELIEST = 6, 4
_EXAMPLES, _HINT_WORDS = 20, 5


def free_name(store: Store, name: str | None, stem: str, own: int | None = None) -> str:
    taken = [PAIRS, *(each.name for each in rounds.listed(store) if each.id != own)]
    if name and name.strip():
        return checked_name(name, "round", taken)
    return next(
        f"{stem} {n}"
        for n in counting(1)
        if f"{stem} {n}".casefold() not in map(str.casefold, taken)
    )


def require_count(count: int) -> None:
    if not isinstance(count, Integral) or not 1 <= count <= MOST_ITEMS:
        raise TopicloomError(f"A round can have 1 to {MOST_ITEMS:,} items, not {count!r}.")


def proportions(
    shelf: Shelf,
    name: str | None,
    categories: Sequence[str] | None,
    count: int,
    ids: Sequence[str] | None,
    pictures: Path | None,
    seed: int,
    job: Job,
) -> int:
    store, rng = shelf.store, np.random.default_rng([seed, len(rounds.listed(shelf.store))])
    name = free_name(store, name, "Round")
    require_count(count if ids is None else len(ids))
    if categories is None:
        if pictures:
            raise TopicloomError("Pictures have no topics. Name the categories to share out.")
        run = shelf.required().named(store)
        chosen = chosen_texts(store, run.numbers[run.columns >= 0], count, ids, rng)
        frozen, items = _on_topics(run, chosen, rng)
    else:
        frozen = [Category(each) for each in _checked(categories)]
        if pictures:
            items = _pictures(store, pictures, count, rng, job)
        else:
            chosen = chosen_texts(store, texts.numbers(store), count, ids, rng)
            items = [StoredItem(text.id, text.number) for text in chosen]
    with store.write("New round") as db:
        round_id = rounds.add(db, name, PROPORTIONS, frozen, {})
        rounds.add_items(db, round_id, items)
    return round_id


def _checked(categories: Sequence[str]) -> list[str]:
    names: list[str] = []
    for each in [categories] if isinstance(categories, str) else categories:
        if str(each).strip():
            names.append(checked_name(str(each), "category", names))
    if not 2 <= len(names) <= MOST_SLICES:
        raise TopicloomError(f"A pie can have 2 to {MOST_SLICES} categories, not {len(names)}.")
    return names


def chosen_texts(
    store: Store, numbers: Ints, count: int, ids: Sequence[str] | None, rng: np.random.Generator
) -> list[Text]:
    """Those named, or a fair sample of different texts."""
    if ids is not None:
        return [texts.by_id(store, id) for id in dict.fromkeys(map(str, ids))]
    found: dict[str, Text] = {}
    order, cleaning = rng.permutation(numbers), Basis.now(store).cleaning
    for start in range(0, len(order), 500):
        for text in texts.by_number(store, order[start : start + 500]):
            if not cleaning.sets_aside(text.text):
                found.setdefault(text.text.strip(), text)
        if len(found) >= count:
            break
    if not found:
        raise TopicloomError("This project has no texts yet. Import a file first.")
    return list(found.values())[:count]


def _on_topics(
    run: Run, chosen: list[Text], rng: np.random.Generator
) -> tuple[list[Category], list[StoredItem]]:
    frozen = []
    for column, topic in enumerate(run.topics):
        # A later fit may number its topics otherwise, so each is known by some of its texts.
        members = np.flatnonzero(run.columns == column)
        surer = members[np.argsort(-run.proportions[members, column])[: (len(members) + 1) // 2]]
        examples = run.numbers[rng.permutation(surer)[:_EXAMPLES]].tolist()
        frozen.append(
            Category(topic.name, topic.id, ", ".join(topic.words[:_HINT_WORDS]), examples)
        )
    rows = positions(run.numbers, np.array([text.number for text in chosen]))
    if (rows < 0).any():
        raise TopicloomError("Some of these texts are newer than the topics. Fit again first.")
    items = []
    for text, shares in zip(chosen, run.proportions[rows].astype(float), strict=True):
        details = {"model": shares.round(4).tolist()}
        if len(frozen) > _ALL_UP_TO:
            few = np.sort(np.argsort(-shares, kind="stable")[:_LIKELIEST])
            details = {
                "offered": [*few.tolist(), len(frozen)],
                "model": np.append(shares[few], max(0, 1 - shares[few].sum())).round(4).tolist(),
            }
        items.append(StoredItem(text.id, text.number, details=details))
    is_taken = "other" in {each.name.casefold() for each in frozen}
    other = Category("None of these" if is_taken else "Other", 0)
    return frozen + [other] * (len(frozen) > _ALL_UP_TO), items


def _pictures(
    store: Store, folder: Path, count: int, rng: np.random.Generator, job: Job
) -> list[StoredItem]:
    with reading.explained(folder):
        files = [f for f in archives.files_in(folder, job) if f.suffix.lower() in images.SUFFIXES]
    if not files:
        raise TopicloomError(
            f"{folder} is no folder of pictures. Choose one with PNG or JPEG files."
        )
    items: list[StoredItem] = []
    for at in rng.permutation(len(files))[:count]:
        job.progress("Reading pictures", len(items) / min(count, len(files)))
        image = rounds.add_image(store, images.read(folder / files[at]))
        items.append(StoredItem(files[at].as_posix(), image=image))
    return items
