"""One fit: learn from the new answers, sample the neighbourhoods' topics, and score the texts."""

from dataclasses import replace
from functools import partial

import numpy as np

from topicloom.algebra import Report, part_of
from topicloom.arrays import Floats, Ints, normalised
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.topics.fitting import Evidence, Fitted, Start
from topicloom.topics.guided import codes
from topicloom.topics.guided.chains import CHAINS, Guess, sample, shares_of
from topicloom.topics.guided.counting import natural_count, natural_unevenness, without_slivers
from topicloom.topics.guided.memory import Lessons, Memory, together
from topicloom.topics.guided.pies import bind_judged_texts
from topicloom.topics.guided.readout import (
    bind_answered_texts,
    doubts_about,
    fill_empty_topics,
    text_shares,
)
from topicloom.topics.guided.space import Neighbourhoods, Space

_REPLAYS, _SPARE = 8, 2
_COUNT_SLACK = 0.15


def fit(
    space: Space,
    topics: int | None,
    evidence: Evidence,
    start: Start | None,
    rng: np.random.Generator,
    job: Job,
) -> Fitted:
    """With `topics=None` the model picks their number, and the answers correct it."""
    report: Report = partial(job.progress, "Finding topics")
    hoods, votes = space.neighbourhoods, evidence.votes
    memory = Memory.of(start.state) if start else None
    guess = _guess(hoods, start, memory) if start else None
    fewest = int(evidence.held.max(initial=min(1, len(hoods) - 1))) + 1
    if coding := evidence.coding:
        # Topics beside the codes show what the codebook lacks.
        fewest = max(fewest, min(len(coding.columns) + _SPARE, len(hoods)))
        scores = codes.first_scores(space, coding, rng, lambda _: job.check())
    count = topics or max(fewest, guess.shares.shape[1] if guess else natural_count(hoods))
    if count > len(hoods):
        raise TopicloomError(f"These texts allow at most {len(hoods)} topics. Ask for fewer.")

    if memory:
        lessons, stages = memory.lessons, [len(votes)]
        expected = together(memory.chains, *memory.membership[votes[:, :2].T])
    else:
        # Answers teach by surprise, so a fit that remembers none meets them in instalments.
        unevenness = natural_unevenness(hoods, count, rng, part_of(report, 0, 0.3))
        if topics is None and guess is None:
            step = part_of(report, 0.3, 0.4)
            count = max(fewest, without_slivers(hoods, count, unevenness, rng, step))
        report = part_of(report, 0.4, 1)
        lessons, expected = Lessons.none(count, unevenness), np.zeros(0)
        replays = min(_REPLAYS, -(-len(votes) // 20))
        stages = np.linspace(0, len(votes), replays + 1).astype(int).tolist()
    # Topics that a person has just steered, or that new texts have joined, keep their number.
    count_is_free = topics is None and (guess is None or memory is not None)
    carried = guess
    for stage, heard in enumerate(stages):
        credit = lessons.credit(votes[:heard], expected[:heard])
        lessons = lessons.with_answers(votes[:heard], expected[:heard], topics is None)
        if count_is_free:
            count, carried = _recounted(count, lessons.count(votes), fewest, carried, evidence)
            count = min(count, len(hoods))
        step = part_of(report, 0.8 * stage / len(stages), 0.8 * (stage + 1) / len(stages))
        unevenness = lessons.unevenness(votes)
        so_far = replace(evidence, votes=votes[:heard])
        pull = codes.field(space, coding, scores, count) if coding else 0
        chains = sample(hoods, count, so_far, unevenness, carried, rng, step, credit, pull)
        expected = together(chains, *hoods.membership[votes[:, :2].T])
        if guess is None:
            carried = Guess(shares_of(chains, count), chains)
    if not count_is_free:
        lessons = lessons.counting_from(count)

    posterior = shares_of(chains, count)
    if memory:
        posterior = memory.steadied(posterior, votes, [pies.texts for pies in evidence.pies])
    shares = text_shares(space, posterior, part_of(report, 0.8, 1))
    if coding:
        codes.share_out(space, coding, scores, shares, len(votes))
    doubts = doubts_about(shares, votes)
    bind_answered_texts(shares, votes)
    bind_judged_texts(shares, evidence.pies)
    fill_empty_topics(shares)
    state = Memory(hoods.membership, hoods.speakers, chains, posterior, lessons).state()
    unsettled = 1 - np.average(posterior.max(axis=1), weights=hoods.sizes)
    return Fitted(shares, state, doubts, float(unsettled))


def _guess(hoods: Neighbourhoods, start: Start, memory: Memory | None) -> Guess:
    topics = start.proportions.shape[1]
    if memory:
        # Going through the texts keeps this right if the neighbourhoods were rebuilt differently.
        chains = memory.chains[:, memory.membership[hoods.speakers[:, 0]]].astype(np.int64)
        return Guess(shares_of(chains, topics), chains[np.arange(CHAINS) % len(chains)])
    shares: Floats = hoods.summing @ start.proportions
    new = shares.sum(axis=1) == 0
    shares[new] = np.exp(10 * hoods.centres[new] @ hoods.centres.T) @ shares
    return Guess(normalised(shares**2).astype(np.float32), None)


def _recounted(
    count: int, wanted: float, fewest: int, guess: Guess | None, evidence: Evidence
) -> tuple[int, Guess | None]:
    """Follow the wanted number only once it is clearly another, so that topics do not flicker."""
    if abs(wanted - count) < max(1, _COUNT_SLACK * count):
        return count, guess
    count = max(round(wanted), fewest)
    if guess is None or guess.chains is None or count >= guess.shares.shape[1]:
        return count, guess
    # The smallest topics go, and the last ones take their numbers.
    sizes = guess.shares.sum(axis=0)
    sizes[evidence.held] = np.inf
    dropped = np.sort(np.argsort(sizes)[: len(sizes) - count])
    gaps = dropped[dropped < count]
    movers = np.setdiff1d(np.arange(count, len(sizes)), dropped)
    swap: Ints = np.arange(len(sizes))
    swap[gaps], swap[movers] = movers, gaps
    return count, Guess(guess.shares[:, swap], swap[guess.chains])
