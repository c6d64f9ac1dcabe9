import numpy as np
import pytest

from topicloom.arrays import normalised
from topicloom.topics import quality


def planted_model(rng):
    """Ten classes: two share a topic, one is split over two, and a tenth of the texts stray."""
    gold = rng.integers(10, size=1500)
    columns = np.where(gold == 9, 8, np.where((gold == 0) & (rng.random(1500) < 0.5), 9, gold))
    columns = np.where(rng.random(1500) < 0.1, rng.integers(10, size=1500), columns)
    proportions = normalised(
        np.eye(10)[columns] + 0.1 * np.eye(10)[gold] + 0.01 * rng.random((1500, 10))
    )
    return gold, columns, proportions


def test_chances_are_those_with_which_pairs_come_up():
    rng = np.random.default_rng(0)
    proportions = rng.dirichlet(np.ones(3), 6)
    drawn = quality.draw_pairs(proportions, proportions.argmax(axis=1), np.eye(3), 8000, rng)
    chances = {frozenset(pair): chance for *pair, chance in drawn}
    assert sum(chances.values()) == pytest.approx(1)
    for pair, chance in chances.items():
        share = np.mean([frozenset(each[:2]) == pair for each in drawn])
        assert share == pytest.approx(chance, abs=0.015)


def test_intervals_cover_the_true_precision_and_recall():
    rng = np.random.default_rng(1)
    gold, columns, proportions = planted_model(rng)
    together, both = quality.pairs_together(columns), quality.pairs_together(gold * 10 + columns)
    truth = both / together, both / quality.pairs_together(gold)
    covered, widths = [], []
    for _ in range(120):
        a, b, chances = np.transpose(quality.draw_pairs(proportions, columns, np.eye(10), 100, rng))
        a, b = a.astype(int), b.astype(int)
        found = quality.estimate(columns[a] == columns[b], gold[a] == gold[b], chances, together)
        estimates = found.precision, found.recall
        covered.append([e.low <= t <= e.high for e, t in zip(estimates, truth, strict=True)])
        widths.append([e.high - e.low for e in estimates])
    assert np.mean(covered, axis=0).min() > 0.88
    assert np.mean(widths, axis=0).max() < 0.5


def test_checks_are_fresh_never_trained_on_and_expose_a_merge(project):
    run = project.fit("clda", topics=4)
    checks = project.next_checks(60)
    for check in checks:
        project.answer_check(check, check.a.cells["theme"] == check.b.cells["theme"])
    assert not project.needs_refit
    assert project.answers() == []
    later = project.next_pairs(2000) + project.next_checks(60)
    keys = [{frozenset([p.a.id, p.b.id]) for p in each} for each in (checks, later)]
    assert not keys[0] & keys[1]
    assert project.quality().precision.value == project.quality().recall.value == 1
    project.merge_topics([topic.id for topic in run.topics[:3]])
    assert project.quality().precision.high < 0.8
