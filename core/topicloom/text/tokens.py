"""Splitting text into words, in any script."""

import re
import unicodedata

from icu4py.breakers import WordBreaker

from topicloom.text.scripts import UNSPACED

_ADDRESS = re.compile(r"https?://[!-~]*|www\.[!-~]+|[a-z0-9._+-]{1,64}@[a-z0-9-]+\.[a-z0-9.-]+")
_CLITIC = re.compile(
    r"^(?:[cdjlmnst]|qu|un|[ad]ll|[dn]ell|dall|sull)'(?=\w\w)|'(?:s|ve|ll|re|d|m)$"
)
# Names whose symbols are all that tells them from a letter: C#, C++.
_SYMBOL_NAME = re.compile(r"(?<!\w)([a-z](?:#|\+\+))(?!\w)")


def fold(text: str) -> str:
    """One spelling for comparing words: lower case, composed, with plain apostrophes."""
    return unicodedata.normalize("NFKC", text).replace("İ", "i").lower().replace("’", "'")


def words_of(text: str) -> list[str]:
    """The folded words of a text, without numbers, addresses or lone letters."""
    words = []
    for index, part in enumerate(_SYMBOL_NAME.split(_ADDRESS.sub(" ", fold(text)))):
        if index % 2:
            words.append(part)
            continue
        for piece in [part] if part.isascii() and part.isalpha() else WordBreaker(part, "und"):
            word = _CLITIC.sub("", piece) if "'" in piece else piece
            if any(map(str.isalpha, word)) and (len(word) > 1 or UNSPACED.match(word)):
                words.append(word)
    return words
