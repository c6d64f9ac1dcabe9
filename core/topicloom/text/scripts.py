"""Scripts that put no spaces between words, or that run from right to left."""

import re
import unicodedata
from collections import Counter

# Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]"
)
_PREFIXES = {"ARABIC": "ال وال بال فال كال لل و ب ل", "HEBREW": "ה ו ב ל מ ש וה שה מה"}


def spaced_out(text: str, joiner: str = " ") -> str:
    """Set each unspaced character apart, so that a search finds any run of them."""
    return text if text.isascii() else UNSPACED.sub(f"{joiner}\\g<0>{joiner}", text)


def is_right_to_left(text: str) -> bool:
    """By most of its letters: a leading brand name must not turn an Arabic sentence round."""
    if text.isascii():
        return False
    kinds = Counter(map(unicodedata.bidirectional, text[:500]))
    return kinds["R"] + kinds["AL"] > kinds["L"]


def isolated(text: str) -> str:
    """For display: right-to-left text keeps its own order, whatever stands around it."""
    return f"\u2067{text}\u2069" if is_right_to_left(text) else text


def with_isolated_quotes(message: str) -> str:
    """Our own sentence stays left-to-right, whatever names it quotes."""
    found = re.sub("(?<=“)[^“”]+(?=”)", lambda name: isolated(name[0]), message)
    return found if found == message else f"\u200e{found}"


def with_prefixes(word: str) -> list[str]:
    """Arabic and Hebrew write "the", "and" and prepositions as the start of the next word."""
    script = unicodedata.name(word[0], "").partition(" ")[0]
    return [word, *(prefix + word for prefix in _PREFIXES.get(script, "").split())]
