"""Transcripts with "Name: text" lines, which may carry a time before or after the name."""

import re
from pathlib import Path

from topicloom.errors import TopicloomError
from topicloom.formats.table import Table
from topicloom.jobs import Job

_TIME = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[AaPp][Mm])?"
)
_BEFORE = re.compile(rf"[\[(]?({_TIME})[\])]?(?:\s+-)?\s*")
_AFTER = re.compile(rf"([^:：\[(]{{1,40}}?)\s*[\[(]({_TIME})[\])]")
_NAMED = re.compile(r"\**([^\W\d_][^:：!?\"“*]{0,59}|\+?\d[\d -]{6,}\d)\**(?:：|:(?!//|\d))\**\s*")
# A name and a time on a line of their own, with the words below, as meeting tools write them.
_ABOVE = re.compile(rf"(?:\[([^\[\]]{{1,60}})\]\s+|([^:]{{1,60}}?)(?:\s\s+|\t))({_TIME})")
_DIVIDER = re.compile(r"[-=*_]{3,}")
_HEADINGS = {"title", "date", "transcript", "subject", "participants", "location", "duration"}
_ASIDES = {"first", "second", "third", "note", "listen", "look", "example", "ps", "warning"}
_SHORT_NAME, _LONG_NAME = 4, 8


def _is_name(name: str, strict: bool) -> bool:
    """Not "Here is the plan", but "ana", "speaker 2" and "de Melo, Ana | Acme"."""
    words = name.split()
    small = [word for word in words if word[0].islower()]
    if len(words) == 1:
        return name.casefold() not in _ASIDES and not (strict and small)
    if len(words) > _SHORT_NAME or "," in name:
        return len(words) <= _LONG_NAME and 2 * len(small) < len(words) and words[-1] not in small
    return words[-1] not in small


def split_speaker(line: str, strict: bool = False) -> tuple[str, str] | None:
    """`strict` is for files in which a line need not name anybody."""
    match = _NAMED.match(line)
    return (match[1].strip(), line[match.end() :]) if match and _is_name(match[1], strict) else None


def _turn(line: str) -> dict[str, str] | None:
    time = ""
    if (above := _ABOVE.fullmatch(line)) and _is_name(name := above[1] or above[2], False):
        return {"speaker": name, "text": "", "time": above[3]}
    if before := _BEFORE.match(line):
        time, line = before[1], line[before.end() :]
    elif after := _AFTER.match(line):
        time, line = after[2], after[1] + line[after.end() :]
    named = split_speaker(line)
    return {"speaker": named[0], "text": named[1], "time": time} if named else None


def looks_like(content: str) -> bool:
    lines = [line.strip() for line in content[:20_000].splitlines() if line.strip()]
    speakers = [turn["speaker"] for turn in map(_turn, lines) if turn]
    return len(speakers) > 0.4 * len(lines) and 1 < len(set(speakers)) <= len(speakers) / 2


def read(path: Path, content: str, job: Job) -> Table:
    """A rule such as --- starts another dialogue. A line with no name goes on from the last."""
    table, dialogue = Table(path, ["dialogue", "speaker", "text", "time"]), 0
    turns: list[tuple[int, dict[str, str]]] = []
    parts: list[list[str]] = []
    is_open = False
    for number, raw in enumerate(re.split(r"\r\n?|\n", content), 1):
        job.check()
        line = raw.strip()
        turn = _turn(line)
        if _DIVIDER.fullmatch(line):
            is_open = False
        elif turn and (is_open or turn["speaker"].casefold() not in _HEADINGS):
            dialogue, is_open = dialogue + (not is_open), True
            turns.append((number, {"dialogue": f"{path.stem}-{dialogue}"} | turn))
            parts.append([turn["text"]])
        elif line and is_open:
            parts[-1].append(line)
        elif line:
            table.report.skip(f"line {number}", "before the first speaker")
    if not turns and content.strip():
        raise TopicloomError(
            f"No line of {path.name} names a speaker. Start each turn as in “Ana: Hello”, or save "
            "the turns as a table."
        )
    for (number, row), lines in zip(turns, parts, strict=True):
        row["text"] = "\n".join(lines).strip()
        if dialogue == 1:
            row["dialogue"] = path.stem
        table.add(number, row)
    return table
