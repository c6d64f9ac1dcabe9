"""Merging the answers to a batch. Doing so again changes nothing."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.batches.operations import small_project
from topicloom.batches.operations.sharing import digest
from topicloom.cells import as_text
from topicloom.crowd.operations import judging
from topicloom.crowd.settings import PROPORTIONS, STUDY
from topicloom.errors import TopicloomError
from topicloom.formats import platforms, reading
from topicloom.formats.judgments import number_in
from topicloom.formats.kinds import kind_of
from topicloom.formats.operations.import_pairs import votes_in
from topicloom.formats.table import How, Table, plain_name
from topicloom.formats.tasks import TOKEN
from topicloom.jobs import Job
from topicloom.records import CODES, VOTES, ImportReport, Round
from topicloom.store import answers, people, rounds, tasks, texts
from topicloom.store.database import Store
from topicloom.store.rounds import StoredItem

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")

type Subject = int | tuple[int, int]  # An item, or a pair.


def collect(store: Store, paths: Sequence[Path], job: Job) -> ImportReport:
    merge, report = _Merge(store), ImportReport()
    for path in paths:
        table = _read(store, path, job)
        if not len(table.rows) and not table.report.skipped:
            table.report.notes.append("Nothing in it has been answered.")
        for place, row in zip(table.places, table.rows, strict=True):
            job.check()
            cells = {plain_name(name): as_text(cell).strip() for name, cell in row.items()}
            merge.take(cells, f"{place} of {path.name}", place, table.report)
        report.include(table.report, path.name if len(paths) > 1 else None)
    merge.write()
    report.notes += merge.notes()
    return report


def _read(store: Store, path: Path, job: Job) -> Table:
    with reading.explained(path):
        kind = kind_of(path)
    if kind == "project" and not path.samefile(store.path):
        return small_project.read(path)
    if kind == "folder" and not any(path.glob("*.json*")):
        raise TopicloomError(f"{path.name} holds no answers. Name the files that came back.")
    if kind == "html":
        raise TopicloomError(
            f"{path.name} is the page, which holds no answers. Ask for the file that its "
            "“Download answers” button makes."
        )
    table = reading.read(path, How(), job)
    flat = platforms.answers_in(table) or table
    if TOKEN not in map(plain_name, table.columns + flat.columns) and len(flat.rows):
        raise TopicloomError(
            f"{path.name} holds no answers to a batch. Import it instead, with --kind pairs, "
            "proportions or labels."
        )
    return flat


class _Merge:
    def __init__(self, store: Store) -> None:
        self._store, self._sent = store, tasks.by_token(store)
        self._spellings = {name.casefold(): name for name in people.names(store)}
        self._items: dict[int, tuple[Round, StoredItem]] = {}
        self._held: dict[tuple[Subject, str], tuple[Any, str | None]] = {
            (each.pair, each.annotator): ([each.same, each.different], each.time)
            for each in answers.given(store)
        }
        for round in rounds.listed(store):
            self._items |= {item.id: (round, item) for item in rounds.items(store, round.id)}
            for item, who, value, _, time in rounds.judgments(store, round.id):
                if value is not None:
                    self._held[item, who] = value, time
        self._new: dict[tuple[Subject, str], tuple[Any, float | None, str | None]] = {}
        self._replaced, self._outdated = list[str](), set[str]()

    def take(self, cells: dict[str, str], where: str, place: str, report: ImportReport) -> None:
        sent, who = (
            self._sent.get(cells.get(TOKEN, "")),
            " ".join(cells.get("annotator", "").split()),
        )
        if sent is None or not who:
            cause = "is to a batch of another project" if sent is None else "names no annotator"
            raise TopicloomError(f"The answer at {where} {cause}. Nothing was merged.")
        subject: Subject
        if sent.a and sent.b and len(both := texts.by_number(self._store, [sent.a, sent.b])) == 2:
            subject = min(sent.a, sent.b), max(sent.a, sent.b)
            name, shown = " | ".join(each.id for each in both), [each.text for each in both]
            value: Any = _votes(cells, where)
        elif sent.item in self._items:
            round, item = self._items[sent.item]
            subject, name, value = item.id, item.key, _value(round, item, cells, where)
            shown = [judging.shown(self._store, round, [item])[0].text]
        else:
            report.skip(place, "its text or round has been deleted")
            return
        key = subject, (who := self._spellings.setdefault(who.casefold(), who))
        held, held_time = self._held.get(key, (None, None))
        time = cells["time"] if _TIME.fullmatch(cells.get("time", "")) else None
        if value is None:
            report.skip(place, "not answered")
        elif (
            held is not None
            and np.shape(held) == np.shape(value)
            and np.allclose(held, value, atol=1e-4)
        ):
            report.skip(place, "already in the project")
        elif held is not None and not (time and held_time and time > held_time):
            report.skip(f"{name} by {who}", "conflicts with their answer here, which was kept")
        else:
            report.added += held is None
            self._replaced += [f"{name} by {who}"] * (held is not None)
            self._held[key] = value, time
            seconds = number_in(cells.get("seconds", ""))
            self._new[key] = value, seconds if seconds and seconds > 0 else None, time
            if digest(shown) != sent.shown:
                self._outdated.add(name)

    def write(self) -> None:
        with self._store.write("Collect answers") as db:
            for (subject, who), (value, seconds, time) in self._new.items():
                if isinstance(subject, tuple):
                    answers.add(db, [answers.Vote(subject, who, value[0], value[1], seconds, time)])
                else:
                    rounds.put(db, [rounds.Judgment(subject, who, value, seconds, time)])

    def notes(self) -> list[str]:
        people = sorted({who for _, who in self._new})
        found = [
            (people, "From"),
            (self._replaced, "A later answer replaced the same person's earlier one:"),
            (sorted(self._outdated), "Kept, though the wording has changed since it was sent:"),
        ]
        return [
            f"{start} {', '.join(names[:8])}{f' and {len(names) - 8:,} more' * (len(names) > 8)}."
            for names, start in found
            if names
        ]


def _votes(cells: dict[str, str], where: str) -> list[int] | None:
    if (votes := cells.get("same_votes", "")) in map(str, range(VOTES + 1)):
        return [int(votes), VOTES - int(votes)]
    found = votes_in({"same": cells.get("label") or cells.get("answer", "")}, where)
    return list(found) if any(found) else None


def _value(round: Round, item: StoredItem, cells: dict[str, str], where: str) -> Any:
    said: Any = cells.get("label") or cells.get("answer")
    if round.kind == CODES:
        # Our own batches name codes by number, which a renaming leaves alone.
        if re.fullmatch(r"\d+( \d+)*", cells.get("codes", "")):
            return list(filter(None, map(int, cells["codes"].split())))
        said = (
            re.split(r"; |\|", said)
            if said and said not in [c.name for c in round.categories]
            else said
        )
    elif round.kind == PROPORTIONS:
        given = [
            cells.get(f"share_{n + 1}") or "0" for n in range(len(judging.choices(round, item)))
        ]
        if "share_" not in "".join(cells) and said:
            raise TopicloomError(
                f"The answer at {where} has one share alone. It needs share_1, share_2 and so on."
            )
        said = list(map(number_in, given))
        said = said if any(share != 0 for share in said) else None
    elif (
        number := cells.get("choice") or (said if round.kind == STUDY else "")
    ) and number.isdecimal():
        names = judging.choices(round, item)
        return (
            int(number) - 1
            if 0 < int(number) <= len(names)
            else judging.value_of(round, item, number)
        )
    try:
        return judging.value_of(round, item, said) if said else None
    except TopicloomError as error:
        raise TopicloomError(f"At {where}: {error}") from error
