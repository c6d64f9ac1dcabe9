"""Updating the texts that a file shares ids with. Each keeps its number, and so its judgments."""

import hashlib
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from topicloom.cells import as_text, from_json, to_json
from topicloom.errors import UnlikeTexts
from topicloom.formats.table import Row, Table
from topicloom.records import Roles
from topicloom.store import imports, texts
from topicloom.store.database import Store
from topicloom.store.imports import NewText, Revision
from topicloom.wording import counted

_OURS = re.compile(r"(topicloom_)*(topic|topic_name|confidence|codes|coded_by|share_\d+)")
_ALIKE, _MOST_COMPARED = 0.6, 300


def new_text(row: Row, roles: Roles) -> NewText:
    value = row.get(roles.text or "")
    text, id = as_text(value), as_text(row.get(roles.id)).strip() if roles.id else ""
    cells = to_json({k: v for k, v in row.items() if k != roles.text or type(v) is not str})
    digest = hashlib.blake2b(f"{text}\0{cells}".encode(), digest_size=8).digest()
    return NewText(id, int.from_bytes(digest, signed=True), text, cells)


class Reviser:
    def __init__(self, store: Store, table: Table, roles: Roles, is_forced: bool) -> None:
        self._store, self._table, self._roles, self._is_forced = store, table, roles, is_forced
        self._matched = self._reworded = self._compared = 0
        self._unlike: list[str] = []
        # An export that comes back with corrections must not bring stale topics with it.
        had = imports.column_names(store)
        if had and any(name.endswith("topic_name") for name in set(table.columns) - set(had)):
            table.columns = [n for n in table.columns if n in had or not _OURS.fullmatch(n)]

    def revisions(self, rows: list[tuple[str, NewText]]) -> Iterator[Revision]:
        stored = texts.stored(self._store, [row.id for _, row in rows]) if rows else {}
        columns, report = set(self._table.columns), self._table.report
        for place, row in rows:
            self._matched += 1
            number, digest, text, cells, text_column = stored[row.id]
            old = from_json(cells) if digest != row.digest else {}
            given = from_json(row.cells) if digest != row.digest else {}
            given.pop(self._roles.id, None)
            changes = {
                k: v for k, v in given.items() if k in columns and as_text(v) != as_text(old.get(k))
            }
            if text == row.text and not changes:
                report.skip(place, "already in the project")
                continue
            if text != row.text:
                self._compare(place, text, row.text)
            new = new_text(old | changes | {text_column: row.text}, Roles(text_column))
            report.updated += 1
            yield Revision(number, NewText(row.id, digest, text, cells), new)

    def _compare(self, place: str, old: str, new: str) -> None:
        self._reworded += 1
        if self._compared < _MOST_COMPARED:
            self._compared += 1
            a, b = old[:300].casefold().strip(), new[:300].casefold().strip()
            if (
                a
                and not (b and b in a)
                and a not in b
                and SequenceMatcher(None, a, b).ratio() < _ALIKE
            ):
                self._unlike.append(place)

    def finish(self) -> None:
        """Two surveys both number their rows from 1. That must not overwrite the first."""
        unlike = len(self._unlike) * self._reworded / max(self._compared, 1)
        if 2 * unlike > self._matched and not self._is_forced:
            raise UnlikeTexts(
                f"The ids in {self._table.path.name}, as at {self._unlike[0]}, belong to quite "
                "other texts in this project. Give the new texts their own ids, or import with no "
                'id column (--id ""). To replace the old texts, use --update.'
            )
        if self._reworded:
            self._table.report.notes.append(
                f"The wording of {counted(self._reworded, 'text')} changed. Judgments were kept."
            )
