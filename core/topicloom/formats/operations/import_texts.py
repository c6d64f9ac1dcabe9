"""Adding texts to a project: everything is checked first, then stored in one step."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from topicloom.cells import as_text, to_json
from topicloom.errors import TopicloomError
from topicloom.formats import reading, roles
from topicloom.formats.table import Table, free, plain_name
from topicloom.jobs import Job
from topicloom.records import ImportReport, Roles
from topicloom.store import imports, texts
from topicloom.store.database import Store
from topicloom.store.imports import NewText
from topicloom.wording import counted

_MOST_OF_OLD = 0.9
_MOST_CHARACTERS = 10_000_000
_NO_IDS = 'or import with no id column (--id ""), and the texts will be numbered'


def import_texts(
    store: Store, paths: Sequence[Path], given: Roles, format: str | None, job: Job
) -> ImportReport:
    before = [each.id for each in imports.visible(store)]
    known, report, checked = _Known(store), ImportReport(), []
    for path in paths:
        table = reading.read(path, format, job)
        if {"id_a", "id_b"} <= set(table.columns) and given.text is None:
            raise TopicloomError(
                f"{path.name} holds pairs, not texts. Import it as answers (--kind pairs), or "
                "name its text column."
            )
        if {"dialogue", "speaker"} <= set(map(plain_name, table.columns)):
            table.report.notes.append(
                "To replay these as dialogues, import them with --kind dialogues."
            )
        chosen = roles.resolve(table, given)
        new = known.admit(table, _candidates(table, chosen, job), numbered=chosen.id is None)
        if blank := sum(not text.text.strip() for text in new):
            table.report.notes.append(f"Kept {counted(blank, 'row')} with no text.")
        table.report.added = len(new)
        report.include(table.report, path.name if len(paths) > 1 else None)
        checked.append((path, table.columns, chosen, new))
    staged = [
        imports.stage(store, path, columns, chosen, new, job)
        for path, columns, chosen, new in checked
        if new
    ]
    job.check()
    if staged:
        imports.publish(store, staged, before, "texts")
    for *_, new in checked:
        free(new)
    return report


def _candidates(table: Table, chosen: Roles, job: Job) -> list[NewText]:
    found = []
    for done, row in enumerate(table.rows):
        if done % 1000 == 0:
            job.progress("Checking texts", done / len(table.rows))
        value = row.get(chosen.text or "")
        text, id = as_text(value), as_text(row.get(chosen.id)).strip() if chosen.id else ""
        if len(text) > _MOST_CHARACTERS:
            raise TopicloomError(
                f"The text at {table.places[done]} of {table.path.name} is over 10 million "
                "characters long. Split it into parts."
            )
        cells = to_json({k: v for k, v in row.items() if k != chosen.text or type(v) is not str})
        digest = hashlib.blake2b(f"{text}\0{cells}".encode(), digest_size=8).digest()
        found.append(NewText(id, int.from_bytes(digest, signed=True), text, cells))
    if not any(each.text.strip() for each in found):
        raise TopicloomError(
            f"The column “{chosen.text}” of {table.path.name} is empty. "
            f"Choose the one that holds your texts: {table.listed_columns}."
        )
    return found


class _Known:
    """The texts that the project has, and those that this import has admitted so far."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: dict[str, int] = {}
        self._admitted: dict[str, NewText] = {}
        by_import: dict[int, Counter[int]] = {}
        for _, id, digest, import_id in texts.identities(store):
            self._stored[id] = digest
            if import_id not in by_import:
                by_import[import_id] = Counter()
            by_import[import_id][digest] += 1
        self._files = list(by_import.values())

    def admit(self, table: Table, rows: list[NewText], numbered: bool) -> list[NewText]:
        new = self._numbered(table, rows) if numbered else self._identified(table, rows)
        self._admitted.update((text.id, text) for text in new)
        self._files.append(Counter(text.digest for text in new))
        return new

    def _numbered(self, table: Table, rows: list[NewText]) -> list[NewText]:
        # Two surveys can share an "n/a". Only a file that largely repeats one is that file again,
        # and short stock answers say little about that.
        lengths, repeated = {row.digest: len(row.text) + 1 for row in rows}, Counter[int]()
        for file in self._files:
            shared = [length for digest, length in lengths.items() if digest in file]
            most_of_new = 2 * sum(shared) > sum(lengths.values())
            if most_of_new or len(shared) >= _MOST_OF_OLD * len(file):
                repeated.update(file)
        numbers = map(str, count(len(self._stored) + len(self._admitted) + 1))
        unused = (id for id in numbers if id not in self._stored and id not in self._admitted)
        new = []
        for place, row in zip(table.places, rows, strict=True):
            if repeated[row.digest] > 0:
                repeated[row.digest] -= 1
                table.report.skip(place, "already in the project")
            else:
                new.append(NewText(next(unused), *row[1:]))
        return new

    def _identified(self, table: Table, rows: list[NewText]) -> list[NewText]:
        new, name, first = [], table.path.name, dict[str, int]()
        for index, (place, row) in enumerate(zip(table.places, rows, strict=True)):
            if not row.id:
                raise TopicloomError(f"{name} has no id at {place}. Fill it in, {_NO_IDS}.")
            earlier = first.setdefault(row.id, index)
            if rows[earlier].digest != row.digest:
                raise TopicloomError(
                    f"{name} uses the id “{row.id}” twice, at {table.places[earlier]} and {place}. "
                    f"Give each row its own id, {_NO_IDS}."
                )
            if earlier != index:
                table.report.skip(place, "repeats an earlier row")
            elif row.id in self._stored or row.id in self._admitted:
                table.report.skip(place, self._why_known(row, f"{place} of {name}"))
            else:
                new.append(row)
        return new

    def _why_known(self, row: NewText, place: str) -> str:
        twin = self._admitted.get(row.id)
        if row.digest == (twin.digest if twin else self._stored[row.id]):
            return "already in the project"
        if row.text == (twin or texts.by_id(self._store, row.id)).text:
            return "already in the project, which keeps its own values for the other columns"
        raise TopicloomError(
            f"The id “{row.id}” at {place} belongs to another text in this project. "
            f"Give the new texts their own ids, {_NO_IDS}."
        )
