"""Splitting text into sentences, in any script, by their places in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from icu4py.breakers import SentenceBreaker

from topicloom.jobs import Job

# In bytes of UTF-8, which say about as much in every script.
_LONGEST, _PIECE = 600, 200
_BATCH = 100_000
_LETTER = re.compile(r"[^\W\d_]")
# Unicode's rules are run on a copy of the same length, in which these are mended.
_WRAPPED_LINE = re.compile(
    r"\r?\n(?:(?<=[^\n\u2029]{55}\n)(?![\s*•–-])|(?<=[^\n\u2029]{2}\n)(?=[a-zà-ÿа-я]))"
)
_INITIAL = re.compile(r"\.(?<=\b[A-Z]\.)(?= [A-Z])")
_ABBREVIATION = re.compile(r"\b(?:[a-z]\. ?[A-Za-z]|[b-df-hj-np-tv-xz]{2,4}|ca|usw)\.(?= )")
_ORDINAL = re.compile(r"(?<![\w.,:])\d\d?\.(?= )")  # As in "am 3. Oktober".
_DOTTED_ORDINALS = "cs da de et fi hr hu is lv nb nn no pl sk sl sr tr"
_SMALL_START = re.compile(r"\. (?:(?<=\w{4}\. )|(?<= \. ))[a-zà-ÿа-я]")


def sentence_spans(texts: Sequence[str], language: str, job: Job) -> Iterator[tuple[int, int, int]]:
    """Each sentence that has a letter: its text's index, and its start and end in that text."""
    # A breaker is slow to make, so one reads many texts.
    sizes = np.fromiter((len(text) + 1 for text in texts), np.int64, len(texts))
    offsets = np.cumsum(sizes) - sizes
    firsts = np.unique(offsets // _BATCH, return_index=True)[1].tolist()
    for first, last in pairwise([*firsts, len(texts)]):
        joined, index = "\u2029".join(texts[first:last]), first
        starts = [*(offsets[first:last] - offsets[first]).tolist(), len(joined) + 1]
        for start, end in pairwise(sorted({*starts, *_breaks(joined, language, job)})):
            index += start >= starts[index - first + 1]
            offset = starts[index - first]
            for a, b in _pieces(joined, start, min(end, len(joined))):
                if _LETTER.search(piece := joined[a:b]):
                    yield index, b - len(piece.lstrip()) - offset, a + len(piece.rstrip()) - offset


def _breaks(text: str, language: str, job: Job) -> Iterator[int]:
    mended = _WRAPPED_LINE.sub(lambda found: " " * len(found[0]), text)
    for pattern, applies in (
        (_ABBREVIATION, language != "en"),
        (_ORDINAL, language in _DOTTED_ORDINALS),
    ):
        if applies:
            mended = pattern.sub(lambda found: found[0].replace(".", "_"), mended)
    mended = _SMALL_START.sub(". A", _INITIAL.sub("_", mended))
    end = 0
    # The breaker's own offsets count UTF-16 units, so lengths are added up instead.
    for sentence in SentenceBreaker(mended, f"{language}@ss=standard"):
        job.check()
        yield (end := end + len(sentence))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    size = len(text[start:end].encode())
    for left in range(size // _PIECE if size > _LONGEST else 1, 1, -1):
        even = start + (end - start) // left
        cut = text.rfind(" ", (start + even) // 2, even) + 1 or even
        yield start, cut
        start = cut
    yield start, end
