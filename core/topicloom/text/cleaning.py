"""What models leave unread, and what a batch leaves unsaid. Stored texts never change."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

NON_ANSWERS = (
    "n/a", "none", "no", "nope", "nothing", "nil", "null", "no comment", "no comments", "no answer",
    "not applicable", "not sure", "no idea", "don’t know", "I don’t know", "idk", "nothing else",
    "nothing to add", "nada", "keine", "nichts", "k. A.", "rien", "aucun", "нет",
    "无", "没有", "なし",
)  # fmt: skip
_LONGEST, _MOST_PARSED = 80, 20_000
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_NUMBER = re.compile(r"(?<![\w+])(?:\+|\()?\d(?:[ .()/\u00a0\u2011–-]{0,3}\d){6,}(?!\d)", re.ASCII)
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{4})( \d\d?)?|(19|20)\d\d[-–](19|20)\d\d"
)


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def masked(text: str) -> str:
    """Any run of seven digits may be a phone number, unless it is a date."""
    text = _ADDRESS.sub("[e-mail]", text)
    return _NUMBER.sub(lambda found: found[0] if _DATE.fullmatch(found[0]) else "[phone]", text)


@cache
def _parser() -> Any:
    from mailparser_reply import EmailReplyParser

    return EmailReplyParser(languages=["en", "de", "fr", "es", "it", "nl"])


def trimmed(text: str) -> str:
    """The latest message, without its signature. If that leaves nothing, the text as it is."""
    if "\n" not in text.strip():
        return text
    # The parser would take a list's first dash for the start of a signature.
    listed = re.sub(r"(?m)^([ \t]*)-(?=[ \t]+\w)", r"\1•", text[:_MOST_PARSED])
    for reply in _parser().read(listed).replies[:1]:
        lines = reply.body.rstrip().splitlines()
        # A quotation inside the message, such as an error, is part of it.
        while lines and lines[-1].startswith(">"):
            lines.pop()
        own = "\n".join(lines)
        if letters(own) and letters(own) != letters(text[:_MOST_PARSED]):
            return own.strip()
    return text


@dataclass(frozen=True)
class Cleaning:
    trims: bool = False
    edits: dict[str, bool] = field(default_factory=dict)  # Non-answers added, or taken off.

    @cached_property
    def non_answers(self) -> dict[str, str]:
        """Each by its letters."""
        found = {letters(each): each for each in NON_ANSWERS}
        for text, is_added in self.edits.items():
            found.pop(letters(text), None)
            found |= {letters(text): text} if is_added else {}
        return found

    def sets_aside(self, text: str) -> bool:
        if len(text) > _LONGEST and text.strip():
            return text.strip() in self.edits and self.edits[text.strip()]
        return not (key := letters(text)) or key in self.non_answers

    def read(self, text: str) -> str:
        text = (trimmed(text) if self.trims else text).strip()
        return "" if self.sets_aside(text) else text
