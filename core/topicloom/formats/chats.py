"""Dialogues in JSON: chat logs, MultiWOZ, Schema-Guided Dialogue, or an object for each turn."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import json_files
from topicloom.formats.table import Table
from topicloom.jobs import Job

Row = dict[str, Any]

_TURNS = ("messages", "turns", "log", "conversations", "conversation")
_IDS = ("dialogue_id", "conversation_id", "dialogue", "id")
_TEXTS = ("content", "text", "utterance", "value", "message")
_SPEAKERS = ("role", "speaker", "from", "author", "sender")
_TIMES = ("time", "timestamp", "created_at", "ts")
_OURS = ("dialogue", "speaker", "text", "time", "class", "article")
MARK = re.compile(rf'"(?:{"|".join(_TURNS)})"\s*:\s*\[\s*\{{|"role"\s*:')


def read(path: Path, job: Job) -> Table:
    source = _objects(path, job)
    if not any(map(_turns_of, source.rows)):
        return source
    table = Table(path, list(_OURS))
    table.report, taken = source.report, set[str]()
    for at, (place, dialogue) in enumerate(zip(source.places, source.rows, strict=True), 1):
        job.check()
        name = as_text(_first(dialogue, _IDS)) or path.stem + f"-{at}" * (len(source.rows) > 1)
        name = f"{name}-{at}" if name in taken else name
        taken.add(name)
        if not (turns := _turns_of(dialogue)):
            table.report.skip(place, "no messages")
        # What a dialogue says of itself, such as a rating, stands beside each of its turns.
        own = {
            k: v
            for k, v in dialogue.items()
            if isinstance(v, str | bool) and k not in (*_IDS, *_OURS)
        }
        table.columns += [column for column in own if column not in table.columns]
        for position, turn in enumerate(turns):
            if not isinstance(turn, dict) or not turn.keys() & {*_TEXTS, *_SPEAKERS}:
                raise TopicloomError(
                    f"Message {position + 1} at {place} of {path.name} cannot be read. Write each "
                    'as {"role": "user", "content": "…"}.'
                )
            # MultiWOZ 2.1 names no speakers: they take turns.
            usual = ("user", "system")[position % 2] if "log" in dialogue else ""
            table.add(
                f"message {position + 1} at {place}", own | {"dialogue": name} | _row(turn, usual)
            )
    return table


def _objects(path: Path, job: Job) -> Table:
    if json_files.has_lines(path, job):
        return json_files.read(path, job)
    whole = json_files.whole(path)
    table = Table(path)
    for at, item in enumerate(_items(whole), 1):
        if not isinstance(item, dict):
            raise TopicloomError(
                f"Item {at} of {path.name} is neither a dialogue nor a turn. Write each dialogue "
                'as {"messages": [{"role": "user", "content": "…"}]}.'
            )
        table.add(f"item {at}", item)
    table.columns = list(dict.fromkeys(name for row in table.rows for name in row))
    return table


def _items(whole: Any) -> list[Any]:
    if isinstance(whole, list):
        return [{"messages": item} if isinstance(item, list) else item for item in whole]
    if isinstance(whole, dict) and not _turns_of(whole):
        values = list(whole.values())
        if all(isinstance(each, dict) for each in values):
            return [{"dialogue_id": name} | each for name, each in whole.items()]
        for each in values:
            if isinstance(each, list) and each and isinstance(each[0], dict):
                return each
    return [whole]


def _first(row: Row, keys: tuple[str, ...]) -> Any:
    return next((row[key] for key in keys if row.get(key) is not None), None)


def _turns_of(row: Row) -> list[Any]:
    return next((row[key] for key in _TURNS if isinstance(row.get(key), list)), [])


def _words(content: Any) -> Iterator[str]:
    """Content can be a list of parts, of which pictures and tool calls have no text."""
    if isinstance(content, list):
        for part in content:
            yield from _words(part.get("text") if isinstance(part, dict) else part)
    elif content is not None:
        yield as_text(content)


def _row(turn: Row, usual_speaker: str) -> Row:
    return {
        "speaker": as_text(turn.get("name") or _first(turn, _SPEAKERS)) or usual_speaker,
        "text": "\n".join(_words(_first(turn, _TEXTS))),
        "time": as_text(_first(turn, _TIMES)),
        "class": as_text(turn.get("class")) or _domain(turn),
        "article": as_text(turn.get("article")),
    }


def _domain(turn: Row) -> str:
    """The one domain that a turn's acts name. With none or several, it stays unlabelled."""
    acts, frames = turn.get("dialog_act"), turn.get("frames")
    names = {act.partition("-")[0] for act in acts} if isinstance(acts, dict) else set()
    for frame in frames if isinstance(frames, list) else ():
        if isinstance(frame, dict) and _is_active(frame):
            names.add(re.sub(r"_\d+$", "", as_text(frame.get("service"))))
    # MultiWOZ's acts of booking do not say what is booked.
    domains = names - {"general", "Booking"}
    if names == {"general"}:
        return "General"
    return domains.pop() if len(domains) == 1 else ""


def _is_active(frame: Row) -> bool:
    # MultiWOZ 2.2 has a frame for every service in each of the user's turns, and no actions.
    state = frame.get("state")
    wanted = isinstance(state, dict) and state.get("active_intent", "NONE") != "NONE"
    return bool(frame.get("actions") or wanted)
