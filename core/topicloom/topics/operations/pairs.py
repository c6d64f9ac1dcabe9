"""Choosing pairs to ask about, and taking the answers."""

import random
from collections.abc import Iterable
from itertools import chain, pairwise
from numbers import Integral

import numpy as np

from topicloom.arrays import Ints, positions
from topicloom.crowd.operations import pair_votes
from topicloom.errors import TopicloomError, require_choice
from topicloom.jobs import Job
from topicloom.records import BATCH, STRATEGIES, VOTES, Answer, Pair
from topicloom.store import answers, checks, imports, preferences, texts
from topicloom.store.database import Store
from topicloom.topics import selection
from topicloom.topics.fitting import Evidence
from topicloom.topics.guided.questions import propose
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.operations.stored import Stored
from topicloom.topics.selection import Pairs

Asked = set[tuple[int, int]]

MOST_PAIRS = 100_000
_KNOWN_EVERY = 8


def require_count(count: int) -> None:
    if not isinstance(count, Integral) or not 0 <= count <= MOST_PAIRS:
        raise TopicloomError(f"Ask for 1 to {MOST_PAIRS:,} pairs, not {count!r}.")


def keys_of(pairs: Iterable[Pair]) -> Asked:
    return {(min(p.a.number, p.b.number), max(p.a.number, p.b.number)) for p in pairs}


def next_pairs(
    shelf: Shelf,
    count: int,
    strategy: str | None,
    annotator: str | None,
    skip: Iterable[Pair],
    job: Job,
) -> list[Pair]:
    require_count(count)
    store, stored = shelf.store, shelf.current()
    if preferences.recall(store, BATCH):
        return _in_batch(store, answers.asked(store, annotator) | keys_of(skip), count)
    guided = bool(stored and stored.run.encoder)
    strategy = strategy or ("informative" if guided else "variance" if stored else "uniform")
    require_choice("strategy", strategy, STRATEGIES)
    seen, known = answers.asked(store, annotator) | keys_of(skip), answers.known(store)
    asked = seen | checks.asked(store) | set(known)
    rng = np.random.default_rng([stored.record.seed if stored else 0, len(asked)])
    draws = 4 * count + 50
    if strategy == "uniform":
        numbers = texts.numbers(store)
        found = selection.within([np.arange(len(numbers))], draws, rng)
    elif strategy == "tag":
        numbers, groups = shelf.keep("tags", Basis.now(store), lambda: tag_groups(shelf, job), job)
        found = selection.within(groups, draws, rng)
    else:
        stored = shelf.required()
        if strategy == "informative" and not guided:
            raise TopicloomError(
                "Only guided topics know the most informative pairs. Use “variance”."
            )
        numbers = stored.run.numbers
        found = chain(
            _informative(store, stored, asked, count, rng) if strategy == "informative" else (),
            _by_variance(store, stored, draws, rng),
        )
    if len(numbers) < 2:
        raise TopicloomError("A pair needs two texts. Import a file first.")
    return _with_known(store, _fresh(store, numbers, found, asked, count, job), list(known), seen)


def _in_batch(store: Store, seen: Asked, count: int) -> list[Pair]:
    """A batch's texts stand two by two."""
    keys = [
        (a, b) for a, b in pairwise(texts.numbers(store).tolist()) if a % 2 and (a, b) not in seen
    ]
    return [Pair(*texts.by_number(store, key)) for key in keys[:count]]


def _with_known(
    store: Store, pairs: list[Pair], known: list[tuple[int, int]], seen: Asked
) -> list[Pair]:
    """One pair in every few has a known answer. The same count of answers gives the same place."""
    waiting, count = [key for key in known if key not in seen], len(pairs)
    for at in range(count):
        block, place = divmod(len(seen) + at, _KNOWN_EVERY)
        if waiting and place == random.Random(block).randrange(_KNOWN_EVERY):
            pairs.insert(at, Pair(*texts.by_number(store, waiting.pop(0))))
    return pairs[:count]


def _fresh(
    store: Store, numbers: Ints, found: Pairs, asked: Asked, count: int, job: Job
) -> list[Pair]:
    pairs: list[Pair] = []
    for first, second in found if count else ():
        job.check()
        a, b = int(numbers[first]), int(numbers[second])
        if a == b or (key := (min(a, b), max(a, b))) in asked:
            continue
        asked.add(key)
        both = texts.by_number(store, [a, b])
        if len({text.text.strip() for text in both} - {""}) == 2:
            pairs.append(Pair(*both))
            if len(pairs) == count:
                break
    return pairs


def originals(stored: Stored) -> Ints:
    """Where each of the model's rows first stands in the run."""
    rows = stored.arrays["rows"]
    return np.flatnonzero(np.diff(np.maximum.accumulate(rows), prepend=-1))


def _model_rows(stored: Stored, numbers: Ints) -> Ints:
    places = positions(stored.run.numbers, numbers)
    return np.where(places < 0, -1, stored.arrays["rows"][places])


def _informative(
    store: Store, stored: Stored, asked: Asked, count: int, rng: np.random.Generator
) -> Pairs:
    if not stored.state:
        return
    places, votes = originals(stored), pair_votes.votes(store)
    votes[:, :2] = _model_rows(stored, votes[:, :2])
    votes = votes[(votes.min(axis=1) >= 0) & (votes[:, 0] != votes[:, 1])]
    rows = np.sort(_model_rows(stored, np.array(list(asked), np.int64).reshape(-1, 2)))
    closed = {(a, b) for a, b in rows.tolist() if 0 <= a < b}
    for a, b in propose(stored.state, Evidence(votes), closed, count, rng):
        yield places[a], places[b]


def _by_variance(store: Store, stored: Stored, draws: int, rng: np.random.Generator) -> Pairs:
    run, votes, places = stored.run, pair_votes.votes(store), originals(stored)
    votes[:, :2] = positions(run.numbers, votes[:, :2])
    given = stored.arrays["lengths"], run.settings.get("alpha", 0), votes
    weights = np.zeros(len(run.numbers))
    weights[places] = selection.variances(run.proportions, *given)[places]
    yield from selection.weighted(weights, draws, rng)
    yield from selection.within([places], draws, rng)


def tag_groups(shelf: Shelf, job: Job, labels: str = "") -> tuple[Ints, list[Ints]]:
    """Never by the column of `labels`: pairs chosen by the answer would flatter a simulation."""
    from topicloom.topics.operations.engines import material_for

    material = material_for(shelf, Basis.now(shelf.store), job)
    tags = (selection.tags_in(cell) for _, cell in texts.in_role(shelf.store, "tag"))
    is_label = any(each.roles.tag == labels for each in imports.visible(shelf.store))
    groups = [] if is_label else selection.tag_groups(tags)
    if not groups:
        groups = selection.tag_groups(map(selection.hashtags_in, material.texts))
        # A few stray hashtags would have the same texts asked again and again.
        if sum(map(len, groups)) < len(material.texts) / 20:
            groups = selection.keyword_groups(material.corpus.counts)
    return material.numbers, groups


def ends(store: Store, a: str, b: str) -> tuple[int, int]:
    first, second = texts.by_id(store, a).number, texts.by_id(store, b).number
    if first == second:
        raise TopicloomError(f"Both texts of this pair are “{a}”. Choose two different texts.")
    return first, second


def require_yes_or_no(same: object) -> None:
    if not isinstance(same, Integral | np.bool_) or same not in (0, 1):
        raise TopicloomError(f"“same” must be True or False, not {same!r}.")


def label(
    store: Store,
    a: str,
    b: str,
    same: bool | None,
    votes: int | None,
    annotator: str,
    seconds: float | None,
) -> None:
    if (same is None) == (votes is None):
        raise TopicloomError(f"Give either same=True or False, or same_votes from 0 to {VOTES}.")
    if votes is None:
        require_yes_or_no(same)
        votes = VOTES if same else 0
    if isinstance(votes, bool) or not isinstance(votes, Integral) or not 0 <= votes <= VOTES:
        raise TopicloomError(
            f"“same_votes” must be a whole number from 0 to {VOTES}, not {votes!r}."
        )
    vote = answers.Vote(ends(store, a, b), annotator, int(votes), VOTES - int(votes), seconds)
    answers.put(store, [vote], "Answer")


def skip(store: Store, a: str, b: str, annotator: str) -> None:
    answers.put(store, [answers.Vote(ends(store, a, b), annotator, 0, 0)], "Skip pair")


def remove(store: Store, a: str, b: str, annotator: str) -> None:
    answers.remove(store, *ends(store, a, b), annotator)


def doubted(shelf: Shelf) -> list[Answer]:
    """Answers that the current run finds more likely wrong than right, the worst first."""
    stored, doubts = shelf.current(), {}
    for a, b, same, different, doubt in stored.summary["doubted"] if stored else ():
        ids = frozenset(text.id for text in texts.by_number(shelf.store, [a, b]))
        doubts[ids, same > different] = doubt
    keyed = [((frozenset([x.id_a, x.id_b]), x.same), x) for x in answers.listed(shelf.store)]
    found = [(doubts[key], answer) for key, answer in keyed if key in doubts]
    return [answer for _, answer in sorted(found, key=lambda each: -each[0])]
