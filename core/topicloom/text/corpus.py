"""Texts as sequences of word numbers, ready for a model."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import Stemmer
from scipy import sparse

from topicloom.arrays import Ints, Sparse
from topicloom.jobs import Job
from topicloom.text.language import languages_of, stop_words
from topicloom.text.scripts import UNSPACED
from topicloom.text.tokens import words_of


class Stems:
    """Gives each word its stem in the corpus's main language, and each stop word none."""

    def __init__(self, languages: Sequence[str], stop_word_edits: Mapping[str, bool]) -> None:
        self._stop_words = stop_words(languages, stop_word_edits)
        try:
            self._stem = Stemmer.Stemmer(languages[0], 0).stemWord
        except KeyError:
            self._stem = str
        # Someone who ignores "ticket" means "tickets" too.
        self._stop_stems = {self._stem(word) for word, on in stop_word_edits.items() if on}

    def __call__(self, word: str) -> str | None:
        if word in self._stop_words:
            return None
        stem: str = self._stem(word)
        return None if stem in self._stop_stems else stem


@dataclass(frozen=True)
class Corpus:
    starts: Ints  # Text i is tokens[starts[i] : starts[i + 1]].
    tokens: Ints
    stems: list[str]
    words: list[str]  # The commonest spelling of each stem.
    languages: list[str]

    def __len__(self) -> int:
        return len(self.starts) - 1

    def part(self, rows: Ints) -> Corpus:
        """These texts, which must be in ascending order."""
        kept = np.zeros(len(self), bool)
        kept[rows] = True
        starts = np.concatenate([[0], self.lengths[rows].cumsum()])
        return replace(self, starts=starts, tokens=self.tokens[kept.repeat(self.lengths)])

    def spelled(self, numbers: Iterable[int]) -> list[str]:
        """For showing. A lone Chinese character says little, so those come last."""
        return sorted(dict.fromkeys(self.words[each] for each in numbers), key=_is_lone)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def counts(self) -> Sparse:
        """How often each text (row) has each word (column)."""
        matrix = sparse.csr_array(
            (np.ones(len(self.tokens), np.float32), self.tokens.copy(), self.starts.copy()),
            shape=(len(self), len(self.stems)),
        )
        matrix.sum_duplicates()
        return matrix


def prepare(
    texts: Sequence[str],
    stop_word_edits: Mapping[str, bool],
    job: Job,
    languages: list[str] | None = None,
    vocabulary: list[str] | None = None,
    rare_words: bool = False,
) -> Corpus:
    """Drop stop words and rare words, and stem. Give a run's languages and stems for new texts."""
    job.progress("Reading words", 0)
    languages = languages or languages_of(texts, job)
    spellings, starts, spelled = split_words(texts, job)
    stems = Stems(languages, stop_word_edits)
    stem_numbers = {stem: number for number, stem in enumerate(vocabulary or [])}
    stem_of = np.full(len(spellings), -1, np.int32)
    for index, stem in enumerate(map(stems, spellings)):
        if stem is not None and (vocabulary is None or stem in stem_numbers):
            stem_of[index] = stem_numbers.setdefault(stem, len(stem_numbers))
    names = list(stem_numbers)
    shown, whole = names.copy(), _compounds(spellings, spelled)
    for index in np.argsort(np.bincount(spelled, minlength=len(spellings)), kind="stable").tolist():
        if stem_of[index] >= 0:
            shown[stem_of[index]] = whole.get(index, spellings[index])
    corpus = Corpus(*_without_gaps(starts, stem_of[spelled]), names, shown, languages)
    return corpus if rare_words or vocabulary is not None else _without_rare_words(corpus)


def _is_lone(word: str) -> bool:
    return len(word) == 1 and bool(UNSPACED.match(word))


def _compounds(spellings: list[str], spelled: Ints) -> dict[int, str]:
    """The breaker cuts a word that it does not know into characters. These mostly make one."""
    is_lone = np.array(list(map(_is_lone, spellings)), bool)[spelled]
    at = np.flatnonzero(is_lone[:-1] & is_lone[1:])
    pairs, counts = np.unique([spelled[at], spelled[at + 1]], axis=1, return_counts=True)
    uses = np.bincount(spelled)
    return {
        word: spellings[first] + spellings[second]
        for (first, second), count in zip(pairs.T.tolist(), counts.tolist(), strict=True)
        for word in (first, second)
        if count > max(2, uses[word] / 2)
    }


class Vocabulary:
    """A fixed list of stems, ready to count them in one new text after another."""

    def __init__(self, stems: Sequence[str], languages: Sequence[str]) -> None:
        self._numbers = {stem: number for number, stem in enumerate(stems)}
        self._stems = Stems(languages, {})

    def present(self, texts: Sequence[str], job: Job) -> Sparse:
        """1 where a text (row) has a stem (column)."""
        spellings, starts, spelled = split_words(texts, job)
        numbers = [self._numbers.get(self._stems(each) or "", -1) for each in spellings]
        starts, tokens = _without_gaps(starts, np.array(numbers, np.int32)[spelled])
        # With wider indices than the other matrix of a product, scipy would convert all of that.
        parts = np.ones(len(tokens), np.float32), tokens, starts.astype(np.int32)
        matrix = sparse.csr_array(parts, shape=(len(texts), len(self._numbers)))
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix


def split_words(texts: Sequence[str], job: Job) -> tuple[list[str], Ints, Ints]:
    """The distinct words, where each text starts, and all words as numbers."""
    # No word spans a space, so each distinct run of non-spaces needs breaking only once.
    numbers: dict[str, int] = {}
    broken: dict[str, tuple[int, ...]] = {}
    tokens, starts = array("i"), array("q", [0])
    unreported = 0
    for text in texts:
        for run in text.split():
            found = broken.get(run)
            if found is None:
                found = tuple([numbers.setdefault(word, len(numbers)) for word in words_of(run)])
                if len(run) < 40:
                    broken[run] = found
            tokens.extend(found)
        starts.append(len(tokens))
        unreported += len(text)
        if unreported > 50_000:
            job.progress("Reading words", len(starts) / (len(texts) + 1))
            unreported = 0
    return list(numbers), np.array(starts, np.int64), np.array(tokens, np.int32)


def _without_gaps(starts: Ints, tokens: Ints) -> tuple[Ints, Ints]:
    kept = tokens >= 0
    return np.concatenate([[0], np.cumsum(kept)])[starts], tokens[kept]


def _without_rare_words(corpus: Corpus) -> Corpus:
    # A word must be in up to five texts, as in Yang et al.; a small corpus keeps all its words.
    needed = np.clip(int(len(corpus) ** 0.25 / 3), 1, 5)
    common = np.bincount(corpus.counts.indices, minlength=len(corpus.stems)) >= needed
    if not common.any():
        return corpus
    renumbered = np.where(common, np.cumsum(common) - 1, -1).astype(np.int32)
    kept = np.flatnonzero(common).tolist()
    return Corpus(
        *_without_gaps(corpus.starts, renumbered[corpus.tokens]),
        [corpus.stems[i] for i in kept],
        [corpus.words[i] for i in kept],
        corpus.languages,
    )
