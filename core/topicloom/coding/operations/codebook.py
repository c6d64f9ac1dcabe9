"""Editing the codebook, and reading one from a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from topicloom.cells import as_text, as_texts
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats import reading
from topicloom.formats.table import How, plain_name
from topicloom.jobs import Job
from topicloom.records import BATCH, Code, ImportReport
from topicloom.store import codes, imports, preferences
from topicloom.store.database import Store
from topicloom.topics.identity import free_id
from topicloom.topics.settings import MOST_TOPICS
from topicloom.wording import checked_name

_COLUMNS = {
    "name": ("name", "code", "label", "category", "theme", "topic"),
    "definition": ("definition", "description", "meaning"),
    "examples": ("examples", "example"),
}
_NAME_WORDS = 5


def key(name: str) -> str:
    return " ".join(name.split()).casefold()


def find(store: Store, name: str) -> Code:
    every = codes.listed(store)
    for each in every:
        if key(each.name) == key(str(name)):
            return each
    require_choice("code", name, [each.name for each in every])
    raise AssertionError


def require_editable(store: Store) -> None:
    if preferences.recall(store, BATCH):
        raise TopicloomError("A batch has fixed codes. Ask its sender to add one, or choose 0.")


def write(store: Store, drafts: Iterable[Code], undo_label: str | None) -> list[Code]:
    """A draft numbered 0 is a new code, or one of that name that was removed."""
    require_editable(store)
    used, active, made = codes.used_ids(store), codes.listed(store), list[Code]()
    names = {each.topic: each.name for each in active}
    earlier = {key(each.name): each for each in codes.listed(store, removed=True)}
    for draft in drafts:
        examples = list(filter(None, as_texts(draft.examples)))
        words = (draft.definition or "".join(examples[:1])).split()
        name = draft.name.strip() or " ".join(words[:_NAME_WORDS])[:60]
        if not name:
            raise TopicloomError("A code needs a name, a definition or an example.")
        name = checked_name(name, "code", [n for topic, n in names.items() if topic != draft.topic])
        if ";" in name:
            raise TopicloomError(
                f"“{name}” cannot name a code: “;” parts several codes in exports."
            )
        old = draft if draft.topic else earlier.get(key(name), draft)
        topic = old.topic or free_id(used)
        used.add(topic)
        names[topic] = name
        new = Code(topic, name, draft.definition.strip(), examples)
        is_bare_return = old is not draft and not (new.definition or examples)
        made.append(replace(old, name=name) if is_bare_return else new)
        if len(names) > MOST_TOPICS:
            raise TopicloomError(
                f"A codebook can have {MOST_TOPICS} codes. Check that these are codes."
            )
    codes.put(store, made, undo_label)
    return made


def import_codebook(store: Store, paths: Sequence[Path], how: How, job: Job) -> ImportReport:
    """A code that the book has takes the file's definition and examples."""
    book, drafts, report = (
        {key(c.name): c for c in codes.listed(store)},
        dict[str, Code](),
        ImportReport(),
    )
    for path in paths:
        table = reading.read(path, how, job)
        known = {plain_name(name): name for name in table.columns}
        name, definition, example = (
            next((known[n] for n in names if n in known), "") for names in _COLUMNS.values()
        )
        if len(table.columns) == 1 and not (definition or example):
            name = table.columns[0]
        if not (name or definition or example):
            raise TopicloomError(
                f"{path.name} needs a column “name”, “definition” or “examples”. It has "
                f"{table.listed_columns}."
            )
        numbered = [
            column for plain, column in known.items() if re.fullmatch(r"example_?\d+", plain)
        ]
        for place, row in zip(table.places, table.rows, strict=True):
            title, meaning = (as_text(row.get(column)).strip() for column in (name, definition))
            cell = row.get(example)
            examples = (
                cell if isinstance(cell, list) else re.split(r"[\r\n]+|\s\|\s", as_text(cell))
            )
            examples = list(filter(None, as_texts([*examples, *map(row.get, numbered)])))
            if not (title or meaning or examples):
                table.report.skip(place, "empty")
                continue
            # Several rows of one code each add an example.
            old = drafts.get(at := key(title) or place) or replace(
                book.get(at, Code(0, title)), examples=[]
            )
            drafts[at] = replace(
                old, definition=meaning or old.definition, examples=old.examples + examples
            )
        report.include(table.report, path.name if len(paths) > 1 else None)
    wanted = [
        replace(d, examples=d.examples or book.get(at, d).examples) for at, d in drafts.items()
    ]
    changed = [each for each in wanted if each not in book.values()]
    write(store, changed, "Import codebook")
    imports.note_sources(store, paths)
    report.added = sum(not each.topic for each in changed)
    report.updated = len(changed) - report.added
    return report
