"""What a fit stores: its chains, and what the answers have taught about the topics' sizes."""

from dataclasses import dataclass, fields, replace

import numpy as np

from topicloom.arrays import Array, Floats, Ints, positions
from topicloom.topics.fitting import leaning

_LEAST_UNEVEN, _MOST_UNEVEN, _UNEVEN_RATE = -3.0, 2.0, 0.025
_COUNT_RATE, _LARGEST_COUNT_STEP = 0.05, 0.4
_CONTRADICTED, _CREDIT = (0.015, 0.05), (2.4, 1.0)
_PACE, _GAP_POWER = 0.15, 2


@dataclass(frozen=True)
class Memory:
    membership: Ints  # Each text's neighbourhood.
    speakers: Ints  # Each neighbourhood's most typical texts.
    chains: Ints
    belief: Floats  # Each neighbourhood's topic shares, steadied over the last few fits.
    lessons: Lessons

    @staticmethod
    def of(state: dict[str, Array]) -> Memory | None:
        names = [field.name for field in fields(Lessons)]
        own = ["membership", "speakers", "chains", "belief"]
        if not {*own, *names} <= state.keys():
            return None
        lessons = Lessons(*(state[name] for name in names))
        return Memory(**{name: state[name] for name in own}, lessons=lessons)

    def state(self) -> dict[str, Array]:
        small = np.int16 if len(self.speakers) < 2**15 else np.int32
        return vars(self.lessons) | {
            "membership": self.membership.astype(small),
            "speakers": self.speakers.astype(np.int32),
            "chains": self.chains.astype(small),
            "belief": self.belief.astype(np.float16),
        }

    def steadied(self, sampled: Floats, votes: Ints, judged: list[Ints]) -> Floats:
        """Blend new shares with the old, so that sampling noise alone moves few texts."""
        if sampled.shape != self.belief.shape:
            return sampled
        changed = np.setxor1d(self.lessons.pairs, _keys(votes))
        gaps = np.abs(sampled - self.belief).sum(axis=1) / 2
        rates = np.maximum(gaps**_GAP_POWER, min(_PACE * max(1, len(changed)) ** 0.6, 1))
        rates[self.membership[[changed >> 32, changed & 0xFFFFFFFF]]] = 1
        for texts in judged:
            rates[self.membership[texts]] = rates[self.membership[texts]].clip(min=0.5)
        return np.asarray(self.belief + rates[:, None] * (sampled - self.belief), np.float32)


def together(chains: Ints, first: Ints, second: Ints) -> Floats:
    """The share of chains that put each two neighbourhoods in one topic."""
    shares: Floats = (chains[:, first] == chains[:, second]).mean(axis=0)
    return shares


def _keys(votes: Ints) -> Ints:
    ends = np.sort(votes[:, :2], axis=1).astype(np.int64)
    return ends[:, 0] << 32 | ends[:, 1]


@dataclass(frozen=True)
class Lessons:
    """More "same" than expected means that topics are less even, or fewer, than was thought.

    Each answer's part is kept apart, so that editing or removing it takes the part back.
    """

    pairs: Ints  # Ascending keys.
    expected: Floats  # How likely "same" seemed before the answer.
    gains: Floats  # Per pair, what a surprise adds to the unevenness and to the log of the count.
    first_count: Ints  # The number of topics before any answer, in an array of one.
    first_unevenness: Floats

    @staticmethod
    def none(count: int, unevenness: float) -> Lessons:
        nothing = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, 2))
        return Lessons(*nothing, np.array([count]), np.array([unevenness]))

    def unevenness(self, votes: Ints) -> float:
        return float(
            np.clip(self.first_unevenness[0] + self._sum(votes, 0), _LEAST_UNEVEN, _MOST_UNEVEN)
        )

    def count(self, votes: Ints) -> float:
        return float(self.first_count[0] * np.exp(np.clip(self._sum(votes, 1), -3, 3)))

    def credit(self, votes: Ints, expected: Floats) -> float:
        """Answers weigh more while the chains, having heard them, contradict few."""
        heard = np.flatnonzero(positions(self.pairs, _keys(votes)) >= 0)
        contradicted = (np.abs(_surprise(votes[heard], expected[heard])) > 0.5).sum()
        share = (contradicted + 1) / (len(heard) + 20)
        return float(np.interp(share, _CONTRADICTED, _CREDIT))

    def with_answers(self, votes: Ints, expected: Floats, count_is_free: bool) -> Lessons:
        """Learn from the answers that are new, and forget those that are gone."""
        pairs, rows = np.unique(_keys(votes), return_index=True)
        known = positions(self.pairs, pairs)
        new = known < 0
        expected, gains = expected[rows], np.zeros((len(pairs), 2))
        expected[~new], gains[~new] = self.expected[known[~new]], self.gains[known[~new]]
        surprise = _surprise(votes[rows[new]], expected[new]).sum()
        if abs(surprise) > 1e-6:
            if count_is_free:
                rate = _COUNT_RATE / (1 + len(self.pairs) / 150)
                gains[new, 1] = -np.minimum(rate, _LARGEST_COUNT_STEP / abs(surprise))
            else:
                before = self.unevenness(votes)
                after = np.clip(before + _UNEVEN_RATE * surprise, _LEAST_UNEVEN, _MOST_UNEVEN)
                gains[new, 0] = (after - before) / surprise
        return replace(self, pairs=pairs, expected=expected, gains=gains)

    def counting_from(self, count: int) -> Lessons:
        """Take this number of topics as right for the answers so far."""
        return replace(self, gains=self.gains * [1, 0], first_count=np.array([count]))

    def _sum(self, votes: Ints, column: int) -> float:
        known = positions(self.pairs, _keys(votes))
        votes, known = votes[known >= 0], known[known >= 0]
        return float(self.gains[known, column] @ _surprise(votes, self.expected[known]))


def _surprise(votes: Ints, expected: Floats) -> Floats:
    lean = leaning(votes)
    surprise: Floats = np.abs(lean) * ((lean > 0) - expected)
    return surprise
