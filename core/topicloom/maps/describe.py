"""What nodes and regions are about: keywords, representative sentences and names."""

from itertools import pairwise

import numpy as np

from topicloom.algebra import Report, summing, unit
from topicloom.arrays import Floats, Ints
from topicloom.maps.encoders.sentences import Sentences
from topicloom.text.corpus import Stems
from topicloom.text.keywords import keywords
from topicloom.text.naming import suggest_names

KEYWORDS = 10
_VARIED, _CANDIDATES = 5, 60
_TOO_ALIKE = 0.8
_EXAMPLES = 200


def members_of(groups: Ints, count: int) -> list[Ints]:
    order = np.argsort(groups, kind="stable")
    bounds = np.searchsorted(groups[order], np.arange(count + 1))
    return [order[start:end] for start, end in pairwise(bounds)]


def ranks_by_distance(winners: Ints, distances: Floats, nodes: int) -> Ints:
    """Each sentence's place among those of its node, from 0."""
    ranks = np.empty(len(winners), np.int32)
    for rows in members_of(winners, nodes):
        ranks[rows[np.argsort(distances[rows], kind="stable")]] = np.arange(len(rows))
    return ranks


def ranks_by_keywords(
    sentences: Sentences,
    points: Floats,
    winners: Ints,
    words: list[dict[int, float]],
    report: Report,
) -> Ints:
    """The nearest sentences are vague. These have the node's keywords, and differ in source."""
    ranks, overall = np.empty(len(winners), np.int32), points.mean(axis=0)
    for node, rows in enumerate(members_of(winners, len(words))):
        report(node / len(words))
        if not len(rows):
            continue
        own, lengths = points[rows], sentences.word_counts[rows]
        weights = np.zeros(len(sentences.corpus.stems), np.float32)
        weights[list(words[node])] = list(words[node].values())
        keyword_weight = sentences.corpus.counts[rows].sign() @ weights / np.sqrt(lengths + 5)
        scores = _z(keyword_weight) + 0.5 * _z(own @ unit(own.mean(axis=0) - overall))
        scores -= 1.5 * ((lengths < 8) | (lengths > 25))
        order = np.argsort(-scores, kind="stable")
        best = order[:_CANDIDATES]
        first = _varied(own[best], sentences.owners[rows[best]])
        ranks[rows[np.r_[order[first], np.delete(order, first)]]] = np.arange(len(rows))
    return ranks


def _z(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-9))


def _varied(points: Floats, owners: Ints) -> list[int]:
    """The first few that are unlike each other and, as far as can be, from different texts."""
    alike, chosen = points @ points.T > _TOO_ALIKE, list[int]()
    np.fill_diagonal(alike, True)
    for clashes in (alike | (owners[:, None] == owners), alike):
        while len(chosen) < _VARIED and not (barred := clashes[chosen].any(axis=0)).all():
            chosen.append(int(barred.argmin()))
    return chosen


def name_regions(
    sentences: Sentences, regions: Ints, ranks: Ints, count: int, stems: Stems
) -> tuple[list[str], list[dict[int, float]]]:
    """Names and keywords, given each sentence's region."""
    corpus = sentences.corpus
    words = keywords(summing(regions, count), corpus.counts, 3 * KEYWORDS)
    examples = [
        [sentences.texts[row] for row in rows[np.argsort(ranks[rows], kind="stable")[:_EXAMPLES]]]
        for rows in members_of(regions, count)
    ]
    weights = [{corpus.stems[word]: weight for word, weight in each.items()} for each in words]
    return suggest_names(examples, weights, stems), words
