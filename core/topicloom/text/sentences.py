"""Splitting text into sentences, in any script, by their places in it."""

import re
from collections.abc import Iterator

from icu4py.breakers import SentenceBreaker

# In bytes of UTF-8, which say about as much in every script.
_LONGEST, _PIECE = 600, 200
_LETTER = re.compile(r"[^\W\d_]")
# Unicode's rules are run on a copy of the same length, in which these are mended.
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{55})\r?\n(?![\s*•–-])|(?<=\S)\r?\n(?=[a-zà-ÿа-я])")
_INITIAL = re.compile(r"\.(?<=\b[A-Z]\.)(?= [A-Z])")
_SMALL_START = re.compile(r"\. (?:(?<=\w{4}\. )|(?<= \. ))[a-zà-ÿа-я]")


def sentence_spans(text: str, language: str = "und") -> Iterator[tuple[int, int]]:
    """The start and end of each sentence that has a letter. A very long one comes in pieces."""
    mended = text
    if "\n" in text:
        mended = _WRAPPED_LINE.sub(lambda found: " " * len(found[0]), text)
    mended = _SMALL_START.sub(". A", _INITIAL.sub("_", mended))
    end = 0
    # The breaker's own offsets count UTF-16 units, so lengths are added up instead.
    for sentence in SentenceBreaker(mended, f"{language}@ss=standard"):
        start, end = end, end + len(sentence)
        for first, last in _pieces(text, start, end):
            piece = text[first:last]
            if _LETTER.search(piece):
                yield last - len(piece.lstrip()), first + len(piece.rstrip())


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    size = len(text[start:end].encode())
    for left in range(size // _PIECE if size > _LONGEST else 1, 1, -1):
        even = start + (end - start) // left
        cut = text.rfind(" ", (start + even) // 2, even) + 1 or even
        yield start, cut
        start = cut
    yield start, end
