"""The phrases in a topic's texts that are made of its key words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from icu4py.breakers import WordBreaker

from topicloom.text.corpus import Stems
from topicloom.text.scripts import UNSPACED
from topicloom.text.tokens import fold, words_of

NEGATED = "¬"  # Stands among a phrase's stems for any negation.
MAX_WORDS = 4
_TEXT_CHARACTERS, _TOPIC_CHARACTERS = 240, 6_000
_UNSPACED_COST = 4  # Such a character takes as long to read as this many letters.


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LEADING_NEGATIONS = _words(
    "not no cannot can't non kein keine não sin sans не нет 不 没 没有 无法 未"
)
_TRAILING_NEGATIONS = _words("nicht pas niet ikke inte ない ません")
_NEGATIONS = _LEADING_NEGATIONS | _TRAILING_NEGATIONS | _words("never cant dont didnt doesnt")
# These finish a verb ("top up", "locked out") and so do not dangle.
_PARTICLES = _words("up out off down")
# A phrase that runs across one of these joins two clauses.
_CLAUSE_WORDS = _words(
    "i i'm i've we you he she they it it's that which who what when where why how if but so because"
    " or than as then there me please"
)
_BEFORE_NOUNS = _words("the a an my your our their his her these any some no every of for with at")
_SEPARATOR = re.compile(r"([,;!?()\[\]{}<>\"“”«»…—–|=*]+|\.\.+|--+)")
_PLURAL = re.compile("[^'siu]s$")
_SYMBOL_END = re.compile(r"[^\W\d](?:#|\+\+)")


class Word(NamedTuple):
    spelling: str
    folded: str
    stems: tuple[str, ...]  # Empty for a function word, several for "step-free".
    negation: bool = False


_BREAK = Word("", "", ())


@dataclass
class Phrase:
    """All wordings of the same stems: "card hasn't arrived", "card not arriving"."""

    stems: frozenset[str]
    texts: int = 0  # A bit for each text that has it.
    places: list[tuple[int, int]] = field(default_factory=list)


class Reader:
    """Splits texts into words as they are spelled, each distinct run of letters only once."""

    def __init__(self, stems: Stems) -> None:
        self._stems = stems
        self._runs: dict[str, list[Word]] = {}
        self._words: dict[str, Word] = {}

    def read(self, text: str) -> list[Word]:
        words = []
        for run in text.split():
            if run not in self._runs:
                self._runs[run] = self._split(run)
            words += self._runs[run]
        return [*words, _BREAK]

    def _split(self, run: str) -> list[Word]:
        if run.isalpha() and run.isascii():
            return [self._word(run)]
        if UNSPACED.search(run):
            # A space ends a clause in these scripts.
            return [*map(self._word, WordBreaker(run, "und")), _BREAK]
        if "://" in run or "@" in run:
            return [_BREAK]
        words = []
        for part in filter(None, _SEPARATOR.split(run)):
            inside = [i for i, c in enumerate(part) if unicodedata.category(c)[0] in "LMN"]
            if not inside:
                words.append(_BREAK)
                continue
            start, end = inside[0], inside[-1] + 1
            if symbols := _SYMBOL_END.match(part, end - 1):
                end = symbols.end()
            if part[:start] == "." and part[start].isalpha():  # .NET
                start = 0
            words += [_BREAK] * (start > 0) + [self._word(part[start:end])]
            words += [_BREAK] * (end < len(part))
        return words

    def _word(self, spelling: str) -> Word:
        if spelling not in self._words:
            folded = fold(spelling)
            parts = [folded] if folded.isalpha() and len(folded) > 1 else words_of(folded)
            negation = folded in _NEGATIONS or folded.endswith("n't")
            stems = () if negation else tuple(filter(None, map(self._stems, parts)))
            is_word = any(map(str.isalpha, folded))
            self._words[spelling] = Word(spelling, folded, stems, negation) if is_word else _BREAK
        return self._words[spelling]


class Phrases:
    def __init__(self, texts: Sequence[str], weights: Mapping[str, float], reader: Reader) -> None:
        self._words = [_BREAK]
        self._found: dict[frozenset[str], Phrase] = {}
        self._texts_with = dict.fromkeys(weights, 0)
        sample = _sample(texts)
        self.text_count = len(sample)
        for number, text in enumerate(sample):
            first = len(self._words)
            self._words += reader.read(text)
            for start in range(first, len(self._words)):
                word = self._words[start]
                key = word.folded in _LEADING_NEGATIONS
                for stem in word.stems:
                    if stem in weights:
                        self._texts_with[stem] |= 1 << number
                        key = True
                if key:
                    self._collect(start, 1 << number, weights)

    def all(self) -> list[Phrase]:
        return list(self._found.values())

    def texts_with(self, stem: str) -> int:
        return self._texts_with.get(stem, 0)

    def _collect(self, start: int, text: int, weights: Mapping[str, float]) -> None:
        stems: frozenset[str] = frozenset()
        for end, word in enumerate(self._words[start : start + MAX_WORDS], start + 1):
            if word.stems:
                if word.stems[0] in stems or not any(stem in weights for stem in word.stems):
                    return
                stems = stems.union(word.stems)
            elif word is _BREAK or word.folded in _CLAUSE_WORDS:
                return
            elif word.negation:
                stems |= {NEGATED}
                if word.folded not in _TRAILING_NEGATIONS or len(stems) == 1:
                    continue
            elif word.folded in _PARTICLES and self._words[end - 2].stems:
                stems |= {word.folded}
            else:
                continue
            phrase = self._found.get(stems) or self._found.setdefault(stems, Phrase(stems))
            phrase.texts |= text
            phrase.places.append((start, end))

    def fragment_share(self, phrase: Phrase) -> float:
        """How often it is part of one longer phrase, as "Studio" is of "Visual Studio"."""
        neighbours = Counter[tuple[str, ...]]()
        for start, end in phrase.places:
            before, after = self._words[start - 1], self._words[end]
            if before.stems:
                neighbours[before.folded, ""] += 1
            if after.stems or after.folded in _PARTICLES:
                neighbours["", after.folded] += 1
        return (max(neighbours.values(), default=1) - 1) / len(phrase.places)

    @cached_property
    def shows_nouns(self) -> bool:
        """Whether the texts are English with its articles in, so that nouns can be told."""
        return sum(word.folded in ("the", "my") for word in self._words) > len(self._words) / 100

    def noun_share(self, phrase: Phrase) -> float:
        """How often it plainly is a noun phrase."""
        nouns = 0
        for start, end in phrase.places:
            before, last, after = self._words[start - 1], self._words[end - 1], self._words[end]
            if not after.stems and not last.folded.endswith("ed"):
                verb = before.stems or before.folded in _CLAUSE_WORDS  # "who accepts"
                plural = not verb and _PLURAL.search(last.folded)
                nouns += bool(plural or before.folded in _BEFORE_NOUNS)
        return nouns / len(phrase.places)

    def wording(self, phrase: Phrase) -> list[Word]:
        """Its usual words, the fewer the better, and in the plural if that is common too."""
        counts = Counter(
            tuple([word.folded for word in self._words[start:end]]) for start, end in phrase.places
        )
        usual = max(counts, key=lambda words: counts[words] / len(words))
        for words, count in counts.most_common():
            plural = words[:-1] == usual[:-1] and _PLURAL.search(words[-1])
            if plural and count >= max(2, counts[usual] / 8):
                usual = words
                break
        return [self._spellings[word] for word in usual]

    @cached_property
    def _spellings(self) -> dict[str, Word]:
        votes = Counter(self._words)
        # A capital that opens a sentence says little about the word.
        votes.subtract(
            word
            for before, word in pairwise(self._words)
            if before is _BREAK and word.spelling.istitle()
        )
        ranked = sorted(votes, key=lambda word: (votes[word], word.spelling.islower()))
        return {
            word.folded: word if votes[word] else word._replace(spelling=word.spelling.lower())
            for word in ranked
        }


def _sample(texts: Sequence[str]) -> list[str]:
    """Openings of texts from typical to less so, as many as can be read in a few milliseconds."""
    cost = _UNSPACED_COST if any(UNSPACED.search(text[:40]) for text in texts[:5]) else 1
    limit = _TEXT_CHARACTERS // cost
    cut = [text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] for text in texts]
    size = cost * sum(map(len, cut))
    count = len(cut) * _TOPIC_CHARACTERS // max(size, _TOPIC_CHARACTERS)
    return [cut[number * len(cut) // count] for number in range(count)]
