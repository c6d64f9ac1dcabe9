"""From any file of dialogues to its turns in order."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import chats, plain, reading, roles, subtitles, transcripts
from topicloom.formats.table import Table, read_text
from topicloom.jobs import Job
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
_SUFFIXES = {".txt", ".text", ".md", ".vtt", ".srt", ".json", ".jsonl", ".csv", ".tsv"}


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


def read(path: Path, given: Mapping[str, str | None], format: str | None, job: Job) -> Script:
    table = reading.read(path, format, job, read_table)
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


def is_of_dialogues(path: Path, content: str) -> bool:
    """Whether a file that is no table looks like dialogues rather than texts."""
    if content.lstrip()[:1] in "[{" and chats.MARK.search(content):
        return True
    return bool(subtitles.TIMING.search(content[:5000])) or (
        reading.format_of(path, content) == "lines" and transcripts.looks_like(content)
    )


def read_table(path: Path, format: str | None, job: Job) -> Table:
    if path.is_dir():
        return _read_folder(path, job)
    content = read_text(path)
    usual = format or reading.format_of(path, content)
    if usual == "jsonl":
        table = chats.read(path, content, job)
    elif not format and usual == "lines" and subtitles.TIMING.search(content[:5000]):
        table = subtitles.read(path, content, job)
    elif not format and (usual == "lines" or _is_tabbed_transcript(path, content)):
        table = transcripts.read(path, content, job)
    else:
        return reading.parse(path, content, usual, job)
    table.columns = [name for name in table.columns if any(row.get(name) for row in table.rows)]
    return table


def _is_tabbed_transcript(path: Path, content: str) -> bool:
    return path.suffix.lower() == ".txt" and transcripts.looks_like(content)


def _read_folder(path: Path, job: Job) -> Table:
    table, files, taken = Table(path, list(_NAMES)), plain.files_in(path, job), set[str]()
    for file in files:
        name = file.as_posix()
        if file.suffix.lower() not in _SUFFIXES or not (path / file).stat().st_size:
            table.report.skip(name, "holds no dialogue")
            continue
        script = read(path / file, {}, None, job)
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
    by_letters = {re.sub(r"[\W_]", "", name).casefold(): name for name in reversed(table.columns)}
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
