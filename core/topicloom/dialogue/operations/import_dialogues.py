"""Adding dialogues to a project: everything is checked first, then stored in one step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from topicloom.cells import to_json
from topicloom.dialogue.operations import contents
from topicloom.dialogue.operations.contents import Contents, title_key
from topicloom.dialogue.settings import MOST_CLASSES
from topicloom.errors import TopicloomError
from topicloom.formats import dialogues as files
from topicloom.formats.dialogues import Script, turn_key
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import ImportReport, Roles
from topicloom.store import dialogues, imports, labels
from topicloom.store.database import Database
from topicloom.store.dialogues import NewTurn
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import counted

_MOST_CHARACTERS = 1_000_000
_FEWEST_TO_RECOGNISE, _SAME_WORDS = 4, 0.6


@dataclass
class _File:
    script: Script
    turns: list[NewTurn] = field(default_factory=list)

    @property
    def other_columns(self) -> list[str]:
        return [n for n in self.script.table.columns if n not in self.script.roles.values()]


def _said(turns: Sequence[NewTurn]) -> tuple[str, ...]:
    return tuple(" ".join(turn.text.split()) for turn in turns)


class _Admission:
    """Decides what a file adds to the dialogues that the project and earlier files have."""

    def __init__(self, now: Contents) -> None:
        self._now, turns = now, now.transcript.turns
        rows = zip(now.transcript.names, turns.speakers, turns.texts, strict=True)
        every = [NewTurn("", name, who, text, "", "", "", "") for name, who, text in rows]
        self._known = {
            id: every[slice(*turns.starts[at : at + 2])] for at, id in enumerate(turns.ids)
        }
        self.classes: dict[int, str] = {}  # Labels for turns that the project has, by number.
        self.articles: dict[int, str] = {}

    def admit(self, file: _File, job: Job) -> None:
        script, report = file.script, file.script.table.report
        earlier, renamed = {_said(each) for each in self._known.values()}, []
        for done, (name, rows) in enumerate(script.dialogues.items()):
            job.progress("Checking dialogues", done / len(script.dialogues))
            turns = _turns(file, rows)
            for id in chain([name], (f"{name} ({n})" for n in count(2))):
                if (new := self._new_part(id, turns, script, earlier)) is not None:
                    break
            if new:
                renamed += [id] * (id != name and id not in self._known)
                self._known[id] = self._known.get(id, []) + new
                file.turns += [turn._replace(dialogue=id) for turn in new]
        if renamed:
            report.notes.append(
                f"{counted(len(renamed), 'dialogue')} had the id of another, and got a new one "
                f"such as “{renamed[0]}”."
            )
        report.added = len(file.turns)

    def _new_part(
        self, id: str, turns: list[NewTurn], script: Script, earlier: set[tuple[str, ...]]
    ) -> list[NewTurn] | None:
        """None if this id belongs to another dialogue."""
        old, skip, place = self._known.get(id, []), script.table.report.skip, f"“{id}”"
        said, heard = _said(turns), _said(old)
        if not old:
            if len(turns) < _FEWEST_TO_RECOGNISE or said not in earlier:
                return turns
            skip(place, "already in the project under another id")
            return []
        # Compared from its first turn, or from where a file of later turns takes up.
        start = next(
            (n for n, turn in enumerate(old) if (turn.turn, heard[n]) == (turns[0].turn, said[0])),
            0,
        )
        shared = min(len(said), len(heard) - start)
        if said[:shared] == heard[start : start + shared]:
            self._take_labels(id, start, turns[:shared], script.table.report)
            if len(said) == shared:
                skip(place, "already in the project")
            return turns[shared:]
        if script.roles["turn"] and turn_key(turns[0].turn) > turn_key(old[-1].turn) > ():
            return turns
        words, old_words = (
            {word for text in each for word in text.split()} for each in (said, heard)
        )
        if len(words & old_words) >= _SAME_WORDS * len(words | old_words):
            skip(place, "the project has another version, and keeps it")
            return []
        return None

    def _take_labels(self, id: str, start: int, turns: list[NewTurn], report: ImportReport) -> None:
        now = self._now
        rows = now.transcript.rows_of(id)[start:] if id in now.transcript.places else ()
        for row, turn in zip(rows, turns, strict=False):
            number = int(now.transcript.numbers[row])
            known_class = now.names[now.classes[row]] if now.classes[row] >= 0 else ""
            for new, known, taken in (
                (turn.spelled_class, known_class, self.classes),
                (turn.article, now.titles[row], self.articles),
            ):
                own = now.transcript.classes[row], now.transcript.articles[row], known
                if new and title_key(new) not in map(title_key, own):
                    if known:
                        report.skip(
                            f"turn {turn.turn} of “{id}”", "the project keeps its own label"
                        )
                    else:
                        taken[number] = new


def _turns(file: _File, rows: list[int]) -> list[NewTurn]:
    script, others, turns = file.script, file.other_columns, []
    for position, row in enumerate(rows, 1):
        cells = script.table.rows[row]
        name = script.cell(row, "turn") if script.roles["turn"] else str(position)
        said = (script.cell(row, role) for role in ("speaker", "text", "time", "class", "article"))
        theirs = to_json({column: cells[column] for column in others if column in cells})
        turn = NewTurn._make(["", name, *said, theirs])
        if len(turn.text) > _MOST_CHARACTERS:
            raise TopicloomError(
                f"The turn at {script.table.places[row]} of {script.table.path.name} is over a "
                "million characters long. Split it into parts."
            )
        turns.append(turn)
    return turns


def import_dialogues(
    shelf: Shelf,
    paths: Sequence[Path],
    given: Mapping[str, str | None],
    how: How,
    job: Job,
) -> ImportReport:
    store, now = shelf.store, contents.now(shelf, job)
    admission, report, read = _Admission(now), ImportReport(), []
    for path in paths:
        read.append(file := _File(script := files.read(path, given, how, job)))
        if not any(script.cell(row, "text").strip() for row in range(len(script.table.rows))):
            raise TopicloomError(
                f"Every turn of {path.name} is empty. Choose the column that holds what was said: "
                f"{script.table.listed_columns}."
            )
        script.table.report.notes.insert(0, script.described())
        admission.admit(file, job)
        if blank := sum(not turn.text.strip() for turn in file.turns):
            script.table.report.notes.append(f"Kept {counted(blank, 'empty turn')}.")
        report.include(script.table.report, path.name if len(paths) > 1 else None)
    spellings = [turn.spelled_class for file in read for turn in file.turns]
    spellings = [each for each in dict.fromkeys([*spellings, *admission.classes.values()]) if each]
    if (total := len({each.casefold() for each in spellings + now.names})) > MOST_CLASSES:
        raise TopicloomError(
            f"That would make {total:,} classes, and a project can have {MOST_CLASSES}. Choose "
            'another column of classes, or none (--column class="").'
        )
    staged: dict[int, _File] = {}
    for file in read:
        if file.turns:
            path, roles = file.script.table.path, Roles(file.script.roles["text"])
            import_id = imports.begin(store, "dialogues", path, file.other_columns, roles)
            dialogues.add(store, "turns", import_id, file.turns, job)
            staged[import_id] = file

    def add_labels(db: Database) -> None:
        if spellings and now.labels.suggested:
            labels.drop_suggested(db)
        left = labels.load(store)
        ids = {spelled.casefold(): id for (_, spelled), id in left.spellings.items()}
        ids |= {name.casefold(): id for id, name in left.names.items()}
        for spelled in spellings:
            ids[spelled.casefold()] = ids.get(spelled.casefold()) or labels.add_class(db, spelled)
        for import_id, file in staged.items():
            own = {turn.spelled_class for turn in file.turns} - {""}
            labels.spell(db, import_id, {each: ids[each.casefold()] for each in own})
        labels.set_classes(db, [(n, ids[each.casefold()]) for n, each in admission.classes.items()])
        labels.set_articles(db, admission.articles.items())

    job.check()
    imports.publish(store, list(staged), now.imports, "dialogues", add_labels)
    named = {title_key(turn.article) for file in read for turn in file.turns if turn.article}
    if unknown := len(named - now.articles.places.keys()):
        report.notes.append(
            f"The labels name {counted(unknown, 'article')} that you have not imported yet."
        )
    if taken := len(admission.classes) + len(admission.articles):
        report.notes.append(f"Took {counted(taken, 'new label')} for turns that the project had.")
    return report
