"""From any file of dialogues to its turns in order."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import archives, chats, folders, reading, roles, subtitles, transcripts
from topicloom.formats.kinds import kind_of
from topicloom.formats.table import How, Table, head_of
from topicloom.jobs import Job
from topicloom.text.cleaning import letters
from topicloom.wording import counted

_NAMES = {
    "dialogue": "dialogue dialog dialogueid dialogid conversation conversationid convid chatid"
    " chat session sessionid thread threadid call callid ticket ticketid interview meeting episode"
    " gespräch conversación conversa dialogo diálogo 对话",
    "turn": "turn turnid turnnumber turnno turnindex turnidx utteranceid utteranceidx position"
    " sequence seq line msg msgno messageno messagenumber",
    "speaker": "speaker speakerid role author sender from participant who name user"
    " sentby sendername speakername authorname sprecher locuteur hablante 说话人",
    "text": "text utterance content message messagebody messagetext body",
    "time": "time start starttime timestamp createdat sentat datetime date ts",
    "class": "class label topic domain category code",
    "article": "article",
}
_SUFFIXES = {".vtt", ".srt", *folders.TEXTS, *folders.TABLES}


@dataclass(frozen=True)
class Script:
    """A table of turns, and which of its rows make each dialogue, in the order spoken."""

    table: Table
    roles: dict[str, str | None]
    dialogues: dict[str, list[int]]

    def cell(self, row: int, role: str) -> str:
        text = as_text(self.table.rows[row].get(self.roles[role] or ""))
        return text if role == "text" else " ".join(text.split())

    def described(self) -> str:
        """What was made of the file, so that a wrong guess shows."""
        speakers = Counter(self.cell(row, "speaker") for row in range(len(self.table.rows)))
        names = [name for name, _ in speakers.most_common() if name]
        who = "; ".join(names[:8]) + "; …" * (len(names) > 8)
        who = f"speakers {who}" if who else "no speakers"
        found = f"{counted(len(self.dialogues), 'dialogue')}, with {who}."
        guesses = [
            f"{role} “{name}”" for role, name in self.roles.items() if name not in (None, role)
        ]
        return f"Read {found}" + f" Columns: {', '.join(guesses)}." * bool(guesses)


def read(path: Path, given: Mapping[str, str | None], how: How, job: Job) -> Script:
    table = reading.read(path, how, job, read_table)
    chosen = roles.chosen(table, guess(table), given)
    script = Script(table, chosen, {})
    groups = _grouped(script, job)
    if is_backwards := not chosen["turn"] and _is_newest_first(script, groups):
        table.report.notes.append("The newest turns came first, so their order was reversed.")
    for name, rows in groups.items():
        script.dialogues[name] = _ordered(script, name, rows[::-1] if is_backwards else rows)
    return script


def _is_newest_first(script: Script, groups: dict[str, list[int]]) -> bool:
    """Times also fall at midnight, so it takes more than one fall, and far more than rises."""
    falls = rises = 0
    for rows in groups.values() if script.roles["time"] else ():
        for before, after in pairwise(
            filter(None, (turn_key(script.cell(r, "time")) for r in rows))
        ):
            falls, rises = falls + (after < before), rises + (after > before)
    return falls > max(1, 4 * rises)


def is_of_dialogues(path: Path, job: Job) -> bool:
    """Whether a file that is no table looks like dialogues rather than texts."""
    if (kind := kind_of(path)) in ("word", "pdf"):
        return transcripts.looks_like(folders.whole(path, job)[1])
    head = head_of(path) if kind in ("text", "markdown") else ""
    if head.lstrip()[:1] in "[{" and chats.MARK.search(head):
        return True
    return bool(subtitles.TIMING.search(head[:5000])) or (
        reading.format_of(path, head) == "lines" and transcripts.looks_like(head)
    )


def read_table(path: Path, how: How, job: Job) -> Table:
    if (kind := kind_of(path)) == "folder":
        return _read_folder(path, job)
    if kind in ("sheet", "parquet"):
        return reading.read_texts(path, how, job)
    is_plain = kind in ("text", "markdown")
    head = head_of(path) if is_plain else folders.whole(path, job)[1]
    usual = how.format or reading.format_of(path, head)
    if usual == "jsonl":
        table = chats.read(path, job)
    elif how.format or not (is_plain or transcripts.looks_like(head)):
        return reading.read_texts(path, how, job)
    elif usual == "lines" and subtitles.TIMING.search(head[:5000]):
        table = subtitles.read(path, folders.whole(path, job)[1], job)
    elif usual == "lines" or not is_plain or _is_tabbed_transcript(path, head):
        table = transcripts.read(path, folders.whole(path, job)[1], job)
    else:
        return reading.read_texts(path, how, job)
    table.columns = [name for name in table.columns if any(row.get(name) for row in table.rows)]
    return table


def _is_tabbed_transcript(path: Path, content: str) -> bool:
    return path.suffix.lower() == ".txt" and transcripts.looks_like(content)


def _read_folder(path: Path, job: Job) -> Table:
    table, files, taken = Table(path, list(_NAMES)), archives.files_in(path, job), set[str]()
    for file in files:
        name = file.as_posix()
        if file.suffix.lower() not in _SUFFIXES or not (path / file).stat().st_size:
            table.report.skip(name, "holds no dialogue")
            continue
        script = read(path / file, {}, How(), job)
        others = [each for each in script.table.columns if each not in script.roles.values()]
        table.columns += [each for each in others if each not in table.columns]
        for id, rows in script.dialogues.items():
            taken.add(id := f"{name}/{id}" if id in taken else id)
            for row in rows:
                cells = {each: script.table.rows[row].get(each) for each in others}
                cells |= {role: script.cell(row, role) for role in _NAMES} | {"dialogue": id}
                table.add(f"{script.table.places[row]} of {name}", cells)
        table.report.include(script.table.report, name)
    table.columns = [name for name in table.columns if any(row.get(name) for row in table.rows)]
    return table


def guess(table: Table) -> dict[str, str | None]:
    by_letters = {letters(name): name for name in reversed(table.columns)}
    found = {
        role: next((by_letters[name] for name in names.split() if name in by_letters), None)
        for role, names in _NAMES.items()
    }
    if not found["dialogue"] and (name := by_letters.get("id")):
        ids = [as_text(row.get(name)) for row in table.rows]
        found["dialogue"] = name if len(set(ids)) < len(ids) else None
    if not found["text"]:
        rest = [name for name in table.columns if name not in found.values()]
        found["text"] = roles.guess(replace(table, columns=rest)).text
    # A script's column of spoken lines is often headed "dialogue" or "line".
    for role in ("dialogue", "turn"):
        if not found["text"]:
            found["text"], found[role] = found[role], None
    return found


def _grouped(script: Script, job: Job) -> dict[str, list[int]]:
    table, groups, name, unnamed = script.table, dict[str, list[int]](), "", 0
    for row in range(len(table.rows)):
        job.check()
        # A spreadsheet often names a dialogue in its first row alone.
        own = script.cell(row, "dialogue")
        name, unnamed = own or name or table.path.stem, unnamed + (not own)
        groups.setdefault(name, []).append(row)
    if unnamed and script.roles["dialogue"]:
        table.report.notes.append(
            f"{counted(unnamed, 'turn')} named no dialogue, and stayed with the one above."
        )
    return groups


def turn_key(turn: str) -> tuple[float, ...]:
    """Sorts "turn 10" after "turn 9". Empty if it has no number."""
    if re.fullmatch(r"-?\d+([.,]0+)?", turn):
        return (float(turn.replace(",", ".")),)
    return tuple(map(float, re.findall(r"\d+", turn)))


def _ordered(script: Script, name: str, rows: list[int]) -> list[int]:
    """A turn with no number stays behind the row above it. Equal numbers keep the file's order."""
    if not script.roles["turn"]:
        return rows
    table, key = script.table, tuple[float, ...]()
    keys, seen = dict[int, tuple[float, ...]](), dict[tuple[object, str], int]()
    for row in rows:
        own = turn_key(script.cell(row, "turn"))
        first = seen.setdefault((own, script.cell(row, "speaker")), row) if own else row
        if first != row and table.rows[first] == table.rows[row]:
            table.report.skip(table.places[row], "repeats an earlier row")
            continue
        if first != row and key != own:
            raise _restarted(script, name, first, row)
        keys[row] = key = own or key
    return sorted(keys, key=keys.__getitem__)


def _restarted(script: Script, name: str, first: int, again: int) -> TopicloomError:
    places, has_ids = script.table.places, script.roles["dialogue"]
    return TopicloomError(
        f"“{name}” has turn {script.cell(again, 'turn')} twice, at {places[first]} and "
        f"{places[again]} of {script.table.path.name}. "
        + ("Give each dialogue its own id" if has_ids else "Name the column of dialogue ids")
        + ', or import with no turn column (--column turn=""), in the order of the file.'
    )
