"""Adding texts to a project, and updating those it has. They stay hidden until all are checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, count
from pathlib import Path
from typing import NamedTuple

from topicloom.errors import TopicloomError
from topicloom.formats import reading, roles, surveys
from topicloom.formats.operations.revising import Reviser, new_text
from topicloom.formats.table import How, Table, plain_name
from topicloom.formats.tasks import TOKEN
from topicloom.jobs import Job
from topicloom.records import ImportReport, Roles
from topicloom.store import imports, texts
from topicloom.store.database import Store
from topicloom.store.imports import NewText, Revision
from topicloom.wording import counted

_MOST_OF_OLD = 0.9
_MOST_CHARACTERS = 10_000_000
_NO_IDS = 'or import with no id column (--id ""), and the texts will be numbered'


class Shape(NamedTuple):
    update: bool
    questions: Sequence[str]
    join: Sequence[str]


def import_texts(
    store: Store, paths: Sequence[Path], given: Roles, how: How, shape: Shape, job: Job
) -> ImportReport:
    before = [each.id for each in imports.visible(store)]
    known, report, staged = _Known(store, job), ImportReport(), []
    for path in paths:
        table = reading.read(path, how, job)
        if TOKEN in table.columns:
            raise TopicloomError(f"{path.name} holds answers to a batch. Merge it with “collect”.")
        table = roles.flattened(table, given.text)
        if {"id_a", "id_b"} <= set(table.columns) and given.text is None:
            raise TopicloomError(
                f"{path.name} holds pairs, not texts. Import it as answers (--kind pairs), or "
                "name its text column."
            )
        if {"dialogue", "speaker"} <= set(map(plain_name, table.columns)):
            table.report.notes.append(
                "To replay these as dialogues, import them with --kind dialogues."
            )
        table, chosen = _shaped(table, given, shape)
        reviser = Reviser(store, table, chosen, shape.update)
        rows = (
            known.identified(table, chosen, reviser) if chosen.id else known.numbered(table, chosen)
        )
        if import_id := imports.stage(store, path, table.columns, chosen, _counted(table, rows)):
            staged.append(import_id)
        reviser.finish()
        report.include(table.report, path.name if len(paths) > 1 else None)
    job.check()
    if staged:
        imports.publish(store, staged, before, "texts")
    return report


def _shaped(table: Table, given: Roles, shape: Shape) -> tuple[Table, Roles]:
    if sum(map(bool, (given.text, shape.questions, shape.join))) > 1:
        raise TopicloomError("Name one column of texts, or several questions, or columns to join.")
    chosen = roles.resolve(
        table, replace(given, text=next(iter([*shape.questions, *shape.join]), given.text))
    )
    if shape.questions:
        table, text, id = surveys.by_question(table, shape.questions, chosen.id)
        return table, replace(chosen, text=text, id=id)
    if shape.join:
        table, text = surveys.with_joined(table, shape.join)
        return table, replace(chosen, text=text)
    return table, chosen


def _counted(table: Table, rows: Iterator[NewText | Revision]) -> Iterator[NewText | Revision]:
    blank = 0
    for row in rows:
        if isinstance(row, NewText):
            table.report.added += 1
            blank += not row.text.strip()
        yield row
    if blank:
        table.report.notes.append(
            f"Kept {counted(blank, 'row')} with no text, which models set aside."
        )


def _candidates(table: Table, chosen: Roles, job: Job) -> Iterator[tuple[str, NewText]]:
    has_text, total = False, len(table.rows)
    for done, (place, row) in enumerate(zip(table.places, table.rows, strict=True)):
        if done % 1000 == 0:
            job.progress("Storing texts", done / total)
        text = new_text(row, chosen)
        if len(text.text) > _MOST_CHARACTERS:
            raise TopicloomError(
                f"The text at {place} of {table.path.name} is over 10 million characters long. "
                "Split it into parts."
            )
        has_text = has_text or bool(text.text.strip())
        yield place, text
    if not has_text:
        raise TopicloomError(
            f"The column “{chosen.text}” of {table.path.name} is empty. "
            f"Choose the one that holds your texts: {table.listed_columns}."
        )


class _Known:
    """The texts that the project has, and those that this import has admitted so far."""

    def __init__(self, store: Store, job: Job) -> None:
        self._job, self._stored = job, set[str]()
        self._admitted: dict[str, int] = {}
        by_import: dict[int, list[int]] = {}
        for _, id, digest, import_id in texts.identities(store):
            self._stored.add(id)
            by_import.setdefault(import_id, []).append(digest)
        # A spreadsheet drops the zeros of an id such as 007.
        padded = (id for id in self._stored if id[:1] == "0" and id.isdecimal())
        self._padded = {id.lstrip("0") or "0": id for id in padded}
        self._files, self._deleted = list(by_import.values()), len(texts.deleted(store))

    def _repeated(self, table: Table, chosen: Roles) -> Counter[int]:
        # Two surveys can share an "n/a". Only a file that largely repeats one is that file again,
        # and short stock answers say little about that.
        rows = _candidates(table, chosen, self._job) if self._files else ()
        lengths, repeated = {row.digest: len(row.text) + 1 for _, row in rows}, Counter[int]()
        for file in map(Counter, self._files):
            shared = [length for digest, length in lengths.items() if digest in file]
            most_of_new = 2 * sum(shared) > sum(lengths.values())
            if most_of_new or len(shared) >= _MOST_OF_OLD * len(file):
                repeated.update(file)
        return repeated

    def numbered(self, table: Table, chosen: Roles) -> Iterator[NewText]:
        repeated = self._repeated(table, chosen)
        numbers = map(str, count(len(self._stored) + self._deleted + len(self._admitted) + 1))
        unused = (id for id in numbers if id not in self._stored and id not in self._admitted)
        self._files.append(digests := list[int]())
        for place, row in _candidates(table, chosen, self._job):
            if repeated.get(row.digest):
                repeated[row.digest] -= 1
                table.report.skip(place, "already in the project")
            else:
                self._admitted[id := next(unused)] = row.digest
                digests.append(row.digest)
                yield NewText(id, *row[1:])
        if digests and any(repeated.values()):
            table.report.notes.append(
                "With no ids, a corrected text is added beside its old wording, which stays."
            )

    def identified(
        self, table: Table, chosen: Roles, reviser: Reviser
    ) -> Iterator[NewText | Revision]:
        self._files.append(digests := list[int]())
        for batch in batched(_candidates(table, chosen, self._job), 1000, strict=False):
            again = []
            for place, row in batch:
                if row.id not in self._stored:
                    row = row._replace(id=self._padded.get(row.id, row.id))
                if not row.id:
                    raise TopicloomError(
                        f"{table.path.name} has no id at {place}. Fill it in, {_NO_IDS}."
                    )
                if row.id in self._admitted:
                    if self._admitted[row.id] != row.digest:
                        raise _used_twice(table, chosen, row.id, place)
                    table.report.skip(place, "repeats an earlier row")
                    continue
                self._admitted[row.id] = row.digest
                digests.append(row.digest)
                if row.id in self._stored:
                    again.append((place, row))
                else:
                    yield row
            yield from reviser.revisions(again)


def _used_twice(table: Table, chosen: Roles, id: str, place: str) -> TopicloomError:
    rows = zip(table.places, table.rows, strict=True)
    first = next(at for at, row in rows if new_text(row, chosen).id == id)
    where = f"at {first} and {place}" if first != place else f"at {place} and in an earlier file"
    return TopicloomError(
        f"{table.path.name} uses the id “{id}” twice, {where}. Give each row its own id, {_NO_IDS}."
    )
