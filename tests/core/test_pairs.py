import numpy as np
import pytest
from scipy import stats

from planted import planted_rows, write_csv
from topicloom import TopicloomError
from topicloom.topics import selection


def key(pair):
    return frozenset([pair.a.id, pair.b.id])


@pytest.mark.parametrize(
    ("model", "strategy"), [("clda", "uniform"), ("clda", "variance"), ("guided", "informative")]
)
def test_every_pair_is_asked_once_of_each_person(empty, tmp_path, model, strategy):
    empty.import_file(write_csv(tmp_path / "few.csv", planted_rows(7)))
    asked = []
    empty.fit(model, topics=2)
    while pairs := empty.next_pairs(4, strategy, "a"):
        asked += map(key, pairs)
        empty.skip_pair(pairs[0].b.id, pairs[0].a.id, "a")
        for pair in pairs[1:]:
            empty.label_pair(pair.a.id, pair.b.id, same=False, annotator="a")
        empty.refit()
    assert len(asked) == len(set(asked)) == 21
    assert len(empty.next_pairs(50, strategy, "b")) == 21
    assert empty.next_pairs(50, strategy) == []


def test_variance_is_that_of_the_dirichlet_posterior():
    concentrations = np.array([[0.1, 3.1, 1.1], [9.1, 0.1, 0.1]])
    totals = concentrations.sum(axis=1)
    expected = [stats.dirichlet(row).var().sum() for row in concentrations]
    # Of each text's counts, two come from votes and the rest from words.
    given = np.array([2, 7]), 0.1, np.array([[0, 1, 1, 1]])
    assert selection.variances(concentrations / totals[:, None], *given) == pytest.approx(expected)


def test_texts_are_drawn_in_proportion_to_their_weight():
    drawn = list(selection.weighted(np.array([1.0, 0, 3]), 4000, np.random.default_rng(0)))
    assert np.bincount(np.ravel(drawn)) / 8000 == pytest.approx([0.25, 0, 0.75], abs=0.02)


def test_the_tag_strategy_pairs_by_tag_and_else_by_keyword(empty, tmp_path):
    rows = [row | {"tags": f"all{n % 7}, own{n}"} for n, row in enumerate(planted_rows())]
    file = write_csv(tmp_path / "tagged.csv", rows)
    empty.import_file(file)
    pairs = empty.next_pairs(30, "tag")
    assert len(pairs) == 30
    assert all(p.a.cells["tags"][:4] == p.b.cells["tags"][:4] for p in pairs)
    empty.undo()
    empty.import_file(file, tag="")
    assert all(set(p.a.text.split()) & set(p.b.text.split()) for p in empty.next_pairs(30, "tag"))


def test_a_second_answer_corrects_the_first_and_a_skip_erases_nothing(project):
    project.label_pair("t1", "t2", same=True, annotator="a")
    project.label_pair("t2", "t1", same=False, annotator="a")
    project.skip_pair("t1", "t2", "a")
    assert [answer.same for answer in project.answers()] == [False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("t1", "t1", True), "two different"),
        (("t1", "nobody", True), "No text has the id"),
        (("t1", "t2", "no"), "True or False"),
        (("t1", "t2"), "either"),
        (("t1", "t2", None, None, 6), "0 to 5"),
    ],
)
def test_a_bad_answer_is_refused(project, arguments, message):
    with pytest.raises(TopicloomError, match=message):
        project.label_pair(*arguments)
    assert project.answers() == []


def test_the_guided_model_points_out_a_wrong_answer(project):
    for n in range(1, 30):
        project.label_pair(f"t{n}", f"t{n + 4}", same=True)
        project.label_pair(f"t{n}", f"t{n + 1}", same=False)
    project.label_pair("t1", "t10", same=True)
    project.fit("guided", topics=4)
    assert [(a.id_a, a.id_b) for a in project.doubted_answers()] == [("t1", "t10")]
