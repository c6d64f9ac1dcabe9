"""Reading labels or proportions into a round."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.crowd.operations import judging, making, sheets
from topicloom.crowd.settings import LABELS, PROPORTIONS
from topicloom.errors import TopicloomError
from topicloom.formats import judgments, reading
from topicloom.formats.judgments import Judged
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import CODES, Category, ImportReport, Round
from topicloom.store import imports, people, rounds, texts
from topicloom.store.database import Store
from topicloom.store.rounds import Judgment, StoredItem

_MOST_JUDGMENTS = 250_000


def import_judgments(
    store: Store,
    paths: Sequence[Path],
    kind: str,
    name: str | None,
    known: bool,
    annotator: str,
    columns: Mapping[str, str | None],
    how: How,
    job: Job,
) -> ImportReport:
    report, files = ImportReport(), []
    for path in paths:
        table = reading.read(path, how, job)
        if len(table.rows) > _MOST_JUDGMENTS:
            raise TopicloomError(
                f"{path.name} has over {_MOST_JUDGMENTS:,} judgments. Import it in parts, or "
                "aggregate it without a project."
            )
        given = {**columns, "annotator": ""} if known else columns
        files.append((table, judgments.read(table, kind, given, annotator, job)))
    intake = _Intake(store, _round_for(store, name or paths[0].stem, kind, known and not name))
    for table, judged in files:
        intake.take(table.path, judged, known, table.report)
        report.include(table.report, table.path.name if len(paths) > 1 else None)
    job.check()
    intake.write("Import known answers" if known else "Import judgments")
    imports.note_sources(store, paths)
    report.notes.append(f"They are in the round “{intake.round.name}”.")
    return report


def _round_for(store: Store, name: str, kind: str, is_needed: bool) -> Round:
    every = rounds.listed(store)
    if is_needed and every:
        found = judging.find(store, None)
    elif " ".join(name.split()).casefold() in [each.name.casefold() for each in every]:
        found = judging.find(store, name)
    else:
        return Round(0, making.free_name(store, name, "Round"), kind, [], {}, 0, 0)
    if found.kind == CODES or (found.kind == PROPORTIONS) != (kind == PROPORTIONS):
        raise TopicloomError(
            f"“{found.name}” holds {found.kind}, not {kind}. Name another (--round)."
        )
    return found


class _Intake:
    """A round as it will be once the files are in."""

    def __init__(self, store: Store, round: Round) -> None:
        self._store, self.round = store, round
        self._items = {item.key: item for item in rounds.items(store, round.id)}
        keys = {item.id: key for key, item in self._items.items()}
        self._held = {
            (keys[each.item], each.annotator): each.value
            for each in rounds.judgments(store, round.id)
            if each.value is not None
        }
        self._spellings = {name.casefold(): name for name in people.names(store)}
        self._new: list[tuple[str, str, Any, float | None]] = []
        self._known: dict[str, Any] = {}

    def take(self, path: Path, judged: Judged, known: bool, report: ImportReport) -> None:
        self._add_items(path, judged)
        for key, who, value, seconds in self._rows(path, judged):
            held = (
                self._known.get(key, self._items[key].known)
                if known
                else self._held.get((key, who))
            )
            place = key if known else f"{key} by {who}"
            if held is not None and np.allclose(held, value, atol=1e-4):
                report.skip(place, "already in the project")
            elif known:
                self._known[key], report.added = value, report.added + 1
            elif held is None:
                self._held[key, who], report.added = value, report.added + 1
                self._new.append((key, who, value, seconds))
            else:
                report.skip(place, "this person's earlier answer differs, and was kept")

    def _add_items(self, path: Path, judged: Judged) -> None:
        new = [key for key in judged.item_names if key not in self._items]
        if new and any(item.details for item in self._items.values()):
            raise TopicloomError(
                f"“{new[0]}” in {path.name} is no item of “{self.round.name}”. Correct it, or "
                "import the file as a round of its own."
            )
        numbers = {id: number for number, id, *_ in texts.identities(self._store)} if new else {}
        # A few items numbered like some texts are a coincidence.
        linked = not judged.texts and all(key in numbers for key in new)
        for key in new:
            self._items[key] = StoredItem(
                key, numbers[key] if linked else None, judged.texts.get(key, "")
            )

    def _rows(self, path: Path, judged: Judged) -> Iterator[tuple[str, str, Any, float | None]]:
        frozen = self.round.categories
        names = [each.name for each in frozen]
        places = judgments.places(
            judged.categories, names, path, self.round.kind == LABELS or not frozen
        )
        self.round = replace(
            self.round, categories=frozen + list(map(Category, names[len(frozen) :]))
        )
        who = [self._spellings.setdefault(name.casefold(), name) for name in judged.person_names]
        columns = judged.items, judged.people, judged.values, judged.seconds
        for item, person, value, seconds in zip(*(each.tolist() for each in columns), strict=True):
            key = judged.item_names[item]
            if judged.kind == LABELS:
                value = places[value]
            else:
                offered = sheets.offered(self.round, self._items[key])
                shares = [0.0] * len(offered)
                for category, share in zip(places, value, strict=True):
                    # What was not on offer for this item belongs to "other", which comes last.
                    shares[offered.index(category) if category in offered else -1] += share
                value = judging.rounded(shares)
            yield key, who[person], value, seconds if seconds >= 0 else None

    def write(self, undo_label: str) -> None:
        round = self.round
        with self._store.write(undo_label) as db:
            round_id = round.id or rounds.add(
                db, round.name, round.kind, round.categories, {"imported": True}
            )
            rounds.set_categories(db, round_id, round.categories)
            ids = rounds.add_items(db, round_id, [i for i in self._items.values() if not i.id])
            rounds.put(db, [Judgment(ids[row[0]], *row[1:]) for row in self._new])
            for key, value in self._known.items():
                rounds.set_known(db, ids[key], value)
