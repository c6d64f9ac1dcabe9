"""Tasks that test whether topics make sense to people.

Word and topic intrusion follow Chang et al. (2009), and matching a theme Augustin (2020), 5.3.4.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from topicloom.arrays import Floats, Ints
from topicloom.errors import TopicloomError
from topicloom.text.tokens import words_of
from topicloom.wording import one_line

_SHOWN, _TOPIC_WORDS, _CANDIDATES = 5, 8, 6
_EXCERPT = 600


@dataclass(frozen=True)
class Source:
    """A run or a map, as far as a study needs it. Documents are rows."""

    name: str
    words: list[list[str]]
    sentences: list[list[tuple[int, str]]]  # Typical of each topic, each with its document.
    proportions: Floats
    readable: Ints
    text: Callable[[int], str]
    holding: Callable[[str], Ints]  # The documents that have a word.


@dataclass(frozen=True)
class Question:
    prompt: str
    options: list[str]
    answer: int


def _shuffled(prompt: str, right: str, wrong: list[str], rng: np.random.Generator) -> Question:
    order = rng.permutation(len(wrong) + 1).tolist()
    return Question(prompt, [[right, *wrong][at] for at in order], order.index(0))


def _word_intrusion(source: Source, topic: int, rng: np.random.Generator) -> Question | None:
    own = source.words[topic]
    theirs = {word for words in source.words for word in words[:_SHOWN]} - set(own)
    if len(own) < _SHOWN or not theirs:
        return None

    def presence(word: str) -> float:
        return float(source.proportions[source.holding(word), topic].sum())

    intruder = min(rng.permutation(sorted(theirs))[:_CANDIDATES].tolist(), key=presence)
    return _shuffled("", intruder.lower(), [word.lower() for word in own[:_SHOWN]], rng)


def _topic_intrusion(source: Source, row: int, rng: np.random.Generator) -> Question | None:
    ranked = [t for t in np.argsort(-source.proportions[row]).tolist() if source.words[t]]
    if len(ranked) < 4:
        return None
    intruder = rng.choice(ranked[max(3, len(ranked) // 2) :])
    right, *wrong = (", ".join(source.words[t][:_TOPIC_WORDS]) for t in [intruder, *ranked[:3]])
    return _shuffled(one_line(source.text(row), _EXCERPT), right, wrong, rng)


def _theme(
    source: Source, topic: int, turn: int, shown: str, rng: np.random.Generator
) -> Question | None:
    """The documents ranked highest, in the middle and lowest. Each turn takes the next ones."""
    ranked = source.readable[np.argsort(-source.proportions[source.readable, topic])]
    if 3 * turn + 3 > len(ranked):
        return None
    rows = ranked[[turn, len(ranked) // 2 + turn, -1 - turn]].tolist()
    right, *wrong = options = [one_line(source.text(row), _EXCERPT) for row in rows]
    theme = source.words[topic][:_SHOWN]
    if shown == "sentences":
        # A sentence out of one of the three would give the answer away.
        theme = [one_line(s, 240) for row, s in source.sentences[topic] if row not in rows][:_SHOWN]
    if len(theme) < 3 or len(set(options)) < 3:
        return None
    return _shuffled(("\n" if shown == "sentences" else ", ").join(theme), right, wrong, rng)


def questions(
    source: Source, task: str, shown: str, count: int, rng: np.random.Generator
) -> list[Question]:
    def offered() -> Iterator[Question | None]:
        if task == "topics":
            for row in rng.permutation(source.readable)[: 3 * count].tolist():
                yield _topic_intrusion(source, row, rng)
            return
        topics = rng.permutation(len(source.words)).tolist()
        for at, topic in enumerate(islice(cycle(topics), 3 * count + len(topics))):
            if task == "words":
                yield _word_intrusion(source, topic, rng)
            else:
                yield _theme(source, topic, at // len(topics), shown, rng)

    found: dict[tuple[str, frozenset[str]], Question] = {}
    for question in filter(None, offered()):
        found.setdefault((question.prompt, frozenset(question.options)), question)
        if len(found) == count:
            break
    if not found:
        needs = "four topics" if task == "topics" else "topics with five words and several texts"
        raise TopicloomError(f"This study needs {needs}, which {source.name} lacks.")
    return list(found.values())


def easy(source: Source, task: str, shown: str, rng: np.random.Generator) -> Question:
    """One that anybody who reads it gets right, whatever the topics are like."""
    if task == "words":
        word = rng.choice([words[0] for words in source.words if words])
        numbers = rng.choice(np.arange(11, 99), _SHOWN, replace=False)
        return _shuffled("", str(word).lower(), list(map(str, numbers)), rng)
    rows = rng.permutation(source.readable)[:40].tolist()
    texts = list(dict.fromkeys(one_line(source.text(row), _EXCERPT) for row in rows))
    own, *others = sorted(texts, key=lambda text: -min(len(set(words_of(text))), 16))
    words = sorted(dict.fromkeys(words_of(own)), key=len, reverse=True)
    others.sort(key=lambda text: len(set(words[:_TOPIC_WORDS]) & set(words_of(text))))
    if task == "themes":
        theme = one_line(own, 240) if shown == "sentences" else ", ".join(words[:_SHOWN])
        return _shuffled(theme, own, others[:2], rng)
    alien = [word for each in source.words for word in each if word.lower() not in own.lower()]
    lists = [", ".join(rng.permutation(words[:12])[:_TOPIC_WORDS]) for _ in range(3)]
    return _shuffled(own, ", ".join(rng.permutation(alien)[:_TOPIC_WORDS]), lists, rng)
