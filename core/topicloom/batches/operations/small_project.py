"""A batch as a project of its own, which holds the tasks and nothing else."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from topicloom.crowd.settings import PAIRS, PROPORTIONS, QUESTIONS, STUDY
from topicloom.errors import TopicloomError
from topicloom.formats.operations.revising import new_text
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import TOKEN, Task, Work
from topicloom.records import BATCH, CODES, Category, Code, Roles
from topicloom.store import answers, codes, imports, preferences, rounds
from topicloom.store.database import Store

_ROLES = Roles("text", "id")


def write(path: Path, work: Work, person: str) -> None:
    with closing(Store(path)) as store:
        if work.kind == PAIRS:
            rows = (
                new_text({"id": task.token + side, "text": text}, _ROLES)
                for task in work.tasks
                for side, text in zip("ab", task.texts, strict=True)
            )
            staged = imports.stage(store, Path("batch"), ["id", "text"], _ROLES, rows)
            imports.publish(store, [staged or 0], [], "texts")
        else:
            _write_round(store, work)
        panel = {STUDY: "studies", CODES: "coding"}.get(work.kind, work.kind)
        facts = {BATCH: {"kind": work.kind, "instructions": work.instructions}}
        for key, value in (facts | {"annotator": person, "panel": panel}).items():
            preferences.remember(store, key, value)


def _write_round(store: Store, work: Work) -> None:
    places: dict[tuple[str, int | None, str], int] = {}

    def item(task: Task) -> rounds.StoredItem:
        details: dict[str, Any] = {"options": [each.name for each in task.choices]}
        if work.kind == CODES:
            details = {}
        elif work.kind != STUDY:
            keys = [(each.name, each.topic, each.hint) for each in task.choices]
            details = {"offered": [places.setdefault(key, len(places)) for key in keys]}
        image = rounds.add_image(store, task.image) if task.image else None
        return rounds.StoredItem(task.token, None, task.texts[0], image, None, details)

    if work.kind == CODES:
        book = [Code(c.topic, c.name, c.hint) for c in work.tasks[0].choices if c.topic]
        codes.put(store, book, None)
    items = list(map(item, work.tasks))
    categories = [Category(*key) for key in places] or list(map(Category, work.answers))
    task = next(name for name, question in QUESTIONS.items() if question == work.question)
    details = {"task": task, "runs": [], "instructions": work.instructions}
    with store.write() as db:
        rounds.add_items(db, rounds.add(db, work.title, work.kind, categories, details), items)


def read(path: Path) -> Table:
    """Its answers, in the columns that a page saves."""
    table = Table(path, [TOKEN])
    with closing(Store(path)) as store:
        if not preferences.recall(store, BATCH):
            raise TopicloomError(
                f"{path.name} is a project, but no batch. Export its answers, and import those."
            )
        for number, row in enumerate(_answers(store), 1):
            table.add(f"answer {number}", row)
    return table


def _answers(store: Store) -> Iterator[Row]:
    for each in answers.listed(store):
        if each.id_a[:-1] == each.id_b[:-1] and not each.skipped:
            said = {"same_votes": each.same_votes, "seconds": each.seconds, "time": each.time}
            yield {TOKEN: each.id_a[:-1], "annotator": each.annotator} | said
    for round in rounds.listed(store)[:1]:
        keys = {item.id: item.key for item in rounds.items(store, round.id)}
        for item, who, value, seconds, time in rounds.judgments(store, round.id):
            row = {TOKEN: keys[item], "annotator": who, "seconds": seconds, "time": time}
            if value is not None and round.kind == PROPORTIONS:
                yield row | {f"share_{n}": share for n, share in enumerate(value, 1)}
            elif value is not None and round.kind == CODES:
                yield row | {"codes": " ".join(map(str, value or [0]))}
            elif value is not None:
                yield row | {"choice": value + 1}
