"""How numbers and names read in messages."""

from collections.abc import Sequence

from topicloom.errors import TopicloomError

_LONGEST_NAME = 120


def checked_name(name: str, kind: str, others: Sequence[str]) -> str:
    name = " ".join(name.split())
    if len(name) > _LONGEST_NAME:
        raise TopicloomError(f"A {kind}'s name can have {_LONGEST_NAME} characters. Shorten it.")
    if name.casefold() in map(str.casefold, others):
        raise TopicloomError(f"Another {kind} is called “{name}”. Choose another name.")
    return name


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def deletion_question(texts: int, judgments: int) -> str:
    lost = (
        f", and {counted(judgments, 'judgment')} that people made of "
        f"{'it' if texts == 1 else 'them'}"
    )
    return f"Delete {counted(texts, 'text')}{lost * bool(judgments)}?"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def one_line(text: str, limit: int = 300) -> str:
    return " ".join(text[:limit].split()) + "…" * (len(text) > limit)
