"""Names for topics, taken from the phrases in their texts.

A good name has the topic's weightiest words, fits many of its texts, and would fit no other topic.
"""

import operator
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, combinations, count
from math import prod

from topicloom.text.corpus import Stems
from topicloom.text.phrases import MAX_WORDS, NEGATED, Phrase, Phrases, Reader
from topicloom.text.scripts import UNSPACED

_SHORTLIST = 14
_NEGATION_WEIGHT = 0.45
# Frequent in some topics, yet never what they are about: fillers, and units without their number.
_VAGUE = re.compile(
    r"(day|week|month|year|time|people|today|new|good|bad)s?"
    r"|(minutes?|mins?|hours?|days|weeks|months|years)( .+)?"
)


@dataclass(frozen=True)
class _Option:
    parts: tuple[list[str], ...]  # The words of one phrase, or of two to be joined.
    stems: frozenset[str]
    strength: float
    texts: int = 0
    joinable: bool = False


def suggest_names(
    examples: Sequence[Sequence[str]],
    weights: Sequence[Mapping[str, float]],
    stems: Stems,
    taken: Collection[str] = (),
) -> list[str]:
    """A distinct name for each topic, from its texts and the weights of its key stems.

    Where two topics want the same name, the earlier one gets it.
    """
    reader, english = Reader(stems), stems("whoever") is None
    relative = [_relative(each) for each in weights]
    used = {name.casefold() for name in taken}
    meanings = {frozenset(s for word in reader.read(name) for s in word.stems) for name in taken}
    claims: Counter[str] = Counter()
    for each in [dict.fromkeys(chain.from_iterable(meanings), 0.5), *relative]:
        claims.update(each)
    names = []
    for texts, own in zip(examples, relative, strict=True):
        options = _Judge(Phrases(texts, own, reader), own, claims).options()
        candidates = _candidates(options, meanings, english)
        name, meaning = next(each for each in candidates if each[0].casefold() not in used)
        names.append(name)
        used.add(name.casefold())
        meanings.add(meaning)
    return names


def _relative(weights: Mapping[str, float]) -> dict[str, float]:
    top = max(weights.values(), default=0)
    if top <= 0:  # A topic that is the whole corpus has no word that stands out.
        return dict.fromkeys(weights, 1.0)
    return {stem: max(0.01, weight / top) for stem, weight in weights.items()}


class _Judge:
    """Ranks the names that one topic could have."""

    def __init__(
        self, phrases: Phrases, weights: Mapping[str, float], claims: Mapping[str, float]
    ) -> None:
        self._phrases, self._weights, self._claims = phrases, weights, claims

    def options(self) -> list[_Option]:
        found = self._phrases.all()
        found = [phrase for phrase in found if phrase.texts.bit_count() > 1] or found
        found.sort(key=lambda phrase: -self._strength(phrase) * self._ownership(phrase.stems))
        singles = sorted(map(self._single, found[:_SHORTLIST]), key=self._rank)
        pairs = [self._pair(a, b) for a, b in combinations(singles, 2) if _go_together(a, b)]
        return sorted(singles + pairs, key=self._rank)

    def _rank(self, option: _Option) -> float:
        return -option.strength * self._ownership(option.stems)

    def _strength(self, phrase: Phrase) -> float:
        # Sorted, because a set's order changes between runs and the rounding with it.
        keys = sorted(stem for stem in phrase.stems if stem in self._weights)
        weights = [self._weights[stem] for stem in keys]
        weights += [_NEGATION_WEIGHT] * (NEGATED in phrase.stems)
        # A text that has the words in another order supports the phrase too, though less.
        exact = phrase.texts.bit_count()
        loose = reduce(operator.and_, map(self._phrases.texts_with, keys)).bit_count()
        support = max(0.2, exact - 1.2) ** 0.3 * max(exact, loose) ** 0.2
        # One word seldom says enough, and four key words in a row are a headline.
        length = {1: 1.0, 2: 1.3, 3: 1.25}.get(len(weights), 1.0)
        return float(sum(weight**0.65 for weight in weights) * support * length)

    def _ownership(self, stems: frozenset[str]) -> float:
        """Near 1 if any of the stems is this topic's alone, and low for "card" in a bank's."""
        keys = sorted(stem for stem in stems if stem in self._weights)
        return float((1 - prod(1 - self._weights[s] / self._claims[s] for s in keys)) ** 0.6)

    def _single(self, phrase: Phrase) -> _Option:
        words, noun = self._phrases.wording(phrase), self._phrases.noun_share(phrase)
        form = (1 - 0.7 * self._phrases.fragment_share(phrase) ** 2) * (1 + 0.5 * min(1, 3 * noun))
        spelled = [word.spelling for word in words]
        # A lone Chinese character is usually part of a word.
        if len("".join(spelled)) == 1 or _VAGUE.fullmatch(" ".join(w.folded for w in words)):
            return _Option((spelled,), phrase.stems, 0.4 * form * self._strength(phrase))
        # Only noun phrases read well on either side of "and".
        joinable = all(word.stems for word in words) and (
            noun > 0.2 or not self._phrases.shows_nouns
        )
        strength = self._strength(phrase) * form
        return _Option((spelled,), phrase.stems, strength, phrase.texts, joinable)

    def _pair(self, a: _Option, b: _Option) -> _Option:
        # The more texts the first phrase's words reach, the less a second one is needed.
        reached = reduce(operator.or_, map(self._phrases.texts_with, a.stems))
        missed = 1 - reached.bit_count() / self._phrases.text_count
        overlap = (reached & b.texts).bit_count() / b.texts.bit_count()
        discount = (0.66 + 0.2 * missed) * (1 - 0.15 * overlap * len(a.parts[0]))
        return _Option(a.parts + b.parts, a.stems | b.stems, discount * (a.strength + b.strength))


def _go_together(a: _Option, b: _Option) -> bool:
    fewer, more = sorted((a.texts.bit_count(), b.texts.bit_count()))
    return (
        a.joinable
        and b.joinable
        and not any(_alike(x, y) for x in a.stems for y in b.stems)
        and len(a.parts[0]) + len(b.parts[0]) <= MAX_WORDS
        and fewer >= max(3, 0.25 * more)
    )


def _alike(a: str, b: str) -> bool:
    # The stemmer misses some forms of one word: "bus" and "buses".
    length = max(3, min(len(a), len(b), 6))
    return a[:length] == b[:length]


def _candidates(
    options: list[_Option], meanings: set[frozenset[str]], english: bool
) -> Iterator[tuple[str, frozenset[str]]]:
    for option in options:
        if option.stems not in meanings:
            yield _written(option, english), option.stems
    base = _written(options[0], english) if options else "Topic"
    for number in count(2 if options else 1):
        yield f"{base} {number}", frozenset()


def _written(option: _Option, english: bool) -> str:
    parts = [
        "".join(words) if UNSPACED.search("".join(words)) else " ".join(words)
        for words in option.parts
    ]
    letters = "".join(parts)
    if UNSPACED.search(letters):
        name = ("、" if max(letters) >= "\u3040" else " / ").join(parts)
    else:
        name = (" and " if english and letters.isascii() else " & ").join(parts)
    # "iPhone" keeps its small letter.
    return name[0].title() + name[1:] if option.parts[0][0].islower() else name
