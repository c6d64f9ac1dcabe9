"""Samples of each neighbourhood's topic, given the data and what people have said."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from topicloom.algebra import Report, summing
from topicloom.arrays import Array, Floats, Ints
from topicloom.topics.fitting import Evidence, leaning
from topicloom.topics.guided import pies
from topicloom.topics.guided.clustering import spread_out, without_empty_groups
from topicloom.topics.guided.sampler import sweep
from topicloom.topics.guided.space import Neighbourhoods

# Chains trust the neighbour graph to different degrees, so they disagree where the data allow.
_GRAPH_WEIGHTS = (0.0, 7.5, 20.0, 40.0)
_GROUPINGS = 6
CHAINS = _GROUPINGS * len(_GRAPH_WEIGHTS)
_TIGHTNESS = 13.0
_EVENING = 0.02  # The graph rewards large topics, so a chain that trusts it leans back to even.
_EVEN_GAIN = 3.0  # Forcing topics to one size takes a stronger push than letting them differ.
_SAME, _DIFFERENT = 4.0, 4.5
_MOVED, _HELD = 5.0, 12.0
_SWEEPS, _FINE_SWEEPS = 24, 3
_HOT, _WARM, _GENTLE, _COLD, _FINE = 7.0, 5.0, 1.2, 1.0, 0.3
_FEWEST_GROUPS, _GROUPS_PER_TOPIC = 130, 2.5


@dataclass(frozen=True)
class Guess:
    """What an earlier run believed of each neighbourhood."""

    shares: Floats  # The number of columns may differ from that of the new topics.
    chains: Ints | None  # Without them, the topics in `shares` are kept as they are.


@dataclass(frozen=True)
class _Problem:
    weights: Floats
    gram: Floats
    links: Floats
    answers: Floats
    field: Floats

    def grouped(self, groups: Ints) -> _Problem:
        total = summing(groups, groups.max() + 1)
        squares = (self.gram, self.links, self.answers)
        gram, links, answers = (np.ascontiguousarray(total @ (total @ m).T) for m in squares)
        field = np.ascontiguousarray((total @ self.field.T).T)
        return _Problem(total @ self.weights, gram, links, answers, field)

    def couplings(self) -> list[Floats]:
        return [self.answers + np.float32(weight) * self.links for weight in _GRAPH_WEIGHTS]

    def sweep(
        self,
        labels: Ints,
        coupling: Floats,
        unevenness: float,
        heat: Array,
        rng: np.random.Generator,
    ) -> None:
        draws = rng.random((len(heat), len(labels)), np.float32)
        constants = np.float32(_TIGHTNESS), np.float32(unevenness)
        sweep(labels, self.weights, self.gram, coupling, self.field, *constants, heat, draws)


def sample(
    hoods: Neighbourhoods,
    topics: int,
    evidence: Evidence,
    unevenness: float,
    guess: Guess | None,
    rng: np.random.Generator,
    report: Report,
    credit: float = 1.0,
    pull: Floats | float = 0,
) -> Ints:
    """A row of topics per chain, all numbered alike and like the guess.

    `credit` scales the weight of every answer, and `pull` is a codebook's on each neighbourhood.
    """
    unevenness = min(unevenness, _EVEN_GAIN * unevenness)
    total = min(max(200, 3 * topics), len(hoods))
    weights = hoods.sizes * np.float32(total / hoods.sizes.sum())
    similarity = hoods.centres @ hoods.centres.T
    degrees = hoods.links.sum(axis=1)
    chance = np.outer(degrees, degrees)
    fine = _Problem(
        weights,
        similarity * np.outer(weights, weights),
        (hoods.links - chance) * np.float32(total),
        _answer_coupling(hoods, evidence.votes) * np.float32(credit)
        + pies.coupling(hoods.membership, len(hoods), evidence.pies),
        _anchor_field(hoods, topics, evidence.anchors) + pull,
    )
    fine_couplings = fine.couplings()
    affinity = fine.field.T * np.float32(1 / _HELD)
    if guess:
        kept = min(topics, guess.shares.shape[1])
        affinity[:, :kept] += guess.shares[:, :kept] * weights[:, None]

    chains: list[Ints] = []
    group_count = min(len(hoods), max(_FEWEST_GROUPS, int(_GROUPS_PER_TOPIC * topics)))
    for _ in range(_GROUPINGS):
        # Groups move further than single neighbourhoods can, and new ones move differently.
        groups = _grouping(similarity, weights, group_count, rng)
        coarse = fine.grouped(groups)
        for trust, coupling, fine_coupling in zip(
            _GRAPH_WEIGHTS, coarse.couplings(), fine_couplings, strict=True
        ):
            tilt = unevenness - _EVENING * trust
            report(len(chains) / CHAINS)
            labels, hottest = _first_labels(groups, topics, guess, len(chains), rng)
            heat = np.geomspace(hottest, _COLD, _SWEEPS)
            coarse.sweep(labels, coupling, tilt, heat, rng)
            labels = labels[groups]
            if guess or len(evidence.held):
                labels = _renumbered(labels, affinity)
            fine.sweep(labels, fine_coupling, tilt, np.full(_FINE_SWEEPS, _FINE), rng)
            chains.append(labels)
    return _aligned(np.array(chains), weights, affinity)


def shares_of(chains: Ints, topics: int) -> Floats:
    """For each neighbourhood, the share of chains that put it in each topic."""
    count, hoods = chains.shape
    tally = np.bincount((np.arange(hoods) * topics + chains).ravel(), minlength=hoods * topics)
    return np.asarray(tally.reshape(hoods, topics) / count, np.float32)


def _answer_coupling(hoods: Neighbourhoods, votes: Ints) -> Floats:
    coupling = np.zeros((len(hoods), len(hoods)), np.float32)
    lean = leaning(votes)
    ends = hoods.membership[votes[:, 0]], hoods.membership[votes[:, 1]]
    np.add.at(coupling, ends, lean * np.where(lean > 0, _SAME, _DIFFERENT))
    return coupling + coupling.T


def _anchor_field(hoods: Neighbourhoods, topics: int, anchors: Ints) -> Floats:
    field = np.zeros((topics, len(hoods)), np.float32)
    if len(anchors):
        where = anchors[:, 1], hoods.membership[anchors[:, 0]]
        np.add.at(field, where, np.where(anchors[:, 2], _MOVED, _HELD))
        field += field @ hoods.links / np.maximum(hoods.links.sum(axis=0), 1e-9)
    return field


def _grouping(similarity: Floats, weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    if count == len(weights):
        return np.arange(count)
    groups = similarity[spread_out(similarity, count, rng)].argmax(axis=0)
    products = summing(groups, count) @ (similarity * weights[:, None])
    norms = np.bincount(groups, weights * products[groups, np.arange(len(groups))], count)
    groups = (products / np.sqrt(np.maximum(norms, 1e-9))[:, None]).argmax(axis=0)
    return without_empty_groups(groups, count)


def _first_labels(
    groups: Ints, topics: int, guess: Guess | None, chain: int, rng: np.random.Generator
) -> tuple[Ints, float]:
    """Where a chain starts, and how hot."""
    count = groups.max() + 1
    if guess is None:
        return rng.permutation(count) % topics, _HOT
    earlier = guess.shares.argmax(axis=1) if guess.chains is None else guess.chains[chain]
    labels = np.empty(count, np.int64)
    labels[groups] = earlier
    dropped = labels >= topics
    labels[dropped] = rng.integers(topics, size=dropped.sum())
    return without_empty_groups(labels, topics), _GENTLE if guess.chains is None else _WARM


def _renumbered(labels: Ints, affinity: Floats) -> Ints:
    """The same division, numbered to collect the most of each neighbourhood's affinity."""
    numbers: Ints = linear_sum_assignment(summing(labels, affinity.shape[1]) @ affinity, True)[1]
    return numbers[labels]


def _aligned(chains: Ints, weights: Floats, affinity: Floats) -> Ints:
    topics = affinity.shape[1]
    consensus = chains if affinity.any() else chains[1:2]
    for _ in range(2):
        target = shares_of(consensus, topics) * weights[:, None] + affinity * np.float32(0.25)
        consensus = np.array([_renumbered(labels, target) for labels in chains])
    return consensus
