import itertools

import numpy as np
import pytest
from scipy.special import gammaln

from planted import planted_labels, planted_pies, read_csv, write_csv
from topicloom import TopicloomError, aggregate
from topicloom.crowd.scores import score
from topicloom.crowd.settings import METHODS


@pytest.fixture
def run(tmp_path):
    def call(content, method=None, known=None, **settings):
        for name, rows in (("in.csv", content), ("known.csv", known or "")):
            if isinstance(rows, str):
                (tmp_path / name).write_text(rows.replace(" / ", "\n"), encoding="utf-8")
            else:
                write_csv(tmp_path / name, rows)
        known = tmp_path / "known.csv" if known else None
        return aggregate(tmp_path / "in.csv", method, known=known, **settings)

    return call


def error(found, truth):
    return np.linalg.norm(found.shares - truth, axis=1).mean()


def flagged(found):
    return {each.name for each in found.annotators if each.flagged}


def test_pools_match_arithmetic(run):
    table = "item,annotator,a,b / x,p,80,20 / x,q,50,50 / x,r,1,0"
    product = np.array([0.8 * 0.5, 0.2 * 0.5 * 0.01])
    root = product ** (1 / 3)
    expected = {"uniform": 0.5, "sum": 2.3 / 3, "linear": 2.3 / 3, "median": 0.8}
    expected |= {"product": product[0] / product.sum(), "logarithmic": root[0] / root.sum()}
    for method, share in expected.items():
        assert run(table, method).shares[0, 0] == pytest.approx(share, abs=1e-5), method


def test_votes_need_their_threshold(run):
    votes = {"all": "aaaa", "most": "aaab", "lead": "aabc", "tie": "aabb"}
    rows = [
        {"item": item, "annotator": n, "label": label}
        for item, labels in votes.items()
        for n, label in enumerate(labels)
    ]
    assert run(rows, "plurality").labels == ["a", "a", "a", None]
    assert run(rows, "threshold").labels == ["a", "a", None, None]
    assert run(rows, "threshold", threshold=1).labels == ["a", None, None, None]


def test_gibbs_matches_the_exact_posterior(run):
    said = np.array([[0, 0, 1], [1, 1, 1], [0, 1, 0], [0, 0, 0]])
    prior, weights = np.array([[4, 1], [1, 4]]), {}
    for truth in itertools.product((0, 1), repeat=4):
        counts = np.zeros((3, 2, 2))
        np.add.at(counts, (np.arange(3), np.array(truth)[:, None], said), 1)
        log = gammaln(counts + prior).sum() - gammaln((counts + prior).sum(axis=2)).sum()
        weights[truth] = np.exp(log + gammaln(np.bincount(truth, minlength=2) + 1).sum())
    exact = np.average(list(weights), axis=0, weights=list(weights.values()))
    rows = [{"item": i, "annotator": k, "label": said[i, k]} for i, k in np.ndindex(4, 3)]
    found = run(rows, "ibcc-gibbs", iterations=8000, right=4, wrong=1)
    assert found.shares[:, 1] == pytest.approx(exact, abs=0.025)


@pytest.mark.parametrize("method", ["ibcc", "ibcc-gibbs", "dawid-skene", "weighted"])
def test_a_few_careful_people_outweigh_many_guessers(run, method):
    rows, truth = planted_labels([0.95, 0.9, 0.9, *[0] * 8])
    found = run(rows, method)
    assert np.mean(np.equal(found.labels, truth)) > 0.97
    assert np.mean(np.equal(run(rows, "plurality").labels, truth)) < 0.85
    assert flagged(found) == {f"p{n}" for n in range(3, 11)}


@pytest.mark.parametrize("method", METHODS["labels"])
def test_a_lone_judgment_stands(run, method):
    rows, _ = planted_labels([0.9], labels=30)
    for people in (1, 40):
        spread = [row | {"annotator": at % people} for at, row in enumerate(rows)]
        found = run(spread, method)
        assert found.labels == [str(row["label"]) for row in rows]
        assert (found.agreement, flagged(found)) == ("No shared items", set())


def test_many_labels_do_not_collapse_into_the_commonest(run):
    rows, truth = planted_labels([0.8] * 3, items=300, labels=60)
    assert np.mean(np.equal(run(rows).labels, truth)) > 0.88


def test_spam_does_not_move_the_default(run):
    clean, truth = planted_pies()
    rows, _ = planted_pies(spammers=18)
    rows += [row | {"annotator": "lazy", "a": 1, "b": 0, "c": 0, "d": 0} for row in clean[:40]]
    found = run(rows)
    assert error(found, truth) < 1.05 * error(run(clean), truth)
    assert error(run(rows, "sum"), truth) > 1.2 * error(run(rows, "mbcc"), truth)
    assert flagged(found) == {"lazy", *(f"spam{n}" for n in range(18))}
    assert "same answer" in found.annotators[-1].reason
    inside = np.abs(found.shares - truth) <= found.margins
    assert 0.85 < inside.mean() < 0.995


@pytest.mark.parametrize("seed", range(4))
def test_known_answers_expose_people_who_copy(run, seed):
    clean, truth = planted_pies(seed=seed)
    rows, _ = planted_pies(copiers=6, seed=seed)
    known = [
        {"item": f"t{n + 1}"} | dict(zip("dcba", truth[n, ::-1], strict=True)) for n in range(4)
    ]
    found, usual = run(rows, known=known), error(run(clean, known=known), truth)
    assert error(found, truth) < 1.15 * usual < error(run(rows), truth) / 2
    assert flagged(found) == {f"copy{n}" for n in range(6)}


def test_agreeing_on_one_answer_is_not_spam(run):
    rows = [{"item": i, "annotator": k, "a": 1, "b": 0} for i in range(12) for k in "pq"]
    found = run(rows)
    assert (flagged(found), found.alpha) == (set(), None)
    assert found.shares == pytest.approx(np.tile([1, 0], (12, 1)))


@pytest.mark.parametrize("method", METHODS["proportions"])
def test_every_method_gives_shares_for_the_smallest_inputs(run, method):
    for table in ("x,p,7,3", "x,p,7,3 / y,q,0,1", "x,p,1,0 / x,q,0,1"):
        found = run(f"item,annotator,a,b / {table}", method)
        assert found.shares.sum(axis=1) == pytest.approx(1)
        assert all(0 <= each.reliability <= 1 for each in found.annotators)
    assert run("item,annotator,a,b / x,p,7,3 / y,p,0,1").shares[:, 0] == pytest.approx([0.7, 0])


def test_alpha_and_kappa_match_worked_values(run):
    # 20 agree on yes, 15 on no, and 5 and 10 differ: observed .7, expected .5.
    cells = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    found = run(
        [{"item": i, "annotator": k, "label": c[k]} for i, c in enumerate(cells) for k in (0, 1)]
    )
    assert found.kappas("0") == {"1": (pytest.approx(0.4), 50)}
    assert found.alpha == pytest.approx(1 - 99 * 15 / (55 * 45))
    assert len(found.disputed) == 15


def test_study_scores_match_the_thesis_example():
    found = score("", np.array([[3, 0, 1], [0, 2, 2]]), np.array([0, 2]))
    assert (found.accuracy.value, found.plurality.value) == (0.625, 0.75)
    assert found.plurality.low < found.accuracy.value < found.accuracy.high


@pytest.mark.parametrize(
    "table",
    [
        "Item;Worker;a;b / x;p;0,7;0,3 / x;Q;0,5;0,5 / y;q;0;2",
        "Title / item,annotator,a,b,Total,comment / x,p,70%,30%,100,a / x,q,1,1,2,b / y,q,,5,5,c",
        "item,annotator,a,b / x,p,0,9 / x,q,4,4 / x,r,0,0 / y,q,NA,1e300 / x,P,7,3",
    ],
)
def test_untidy_proportions_read_as_clean_ones(run, table):
    found = run(table, "sum")
    assert found.shares == pytest.approx(np.array([[0.6, 0.4], [0, 1]]))
    assert (found.categories, len(found.annotators)) == (["a", "b"], 2)


def test_label_spellings_are_one_label(run):
    found = run("task,worker,answer / x,p,Yes / x,q,yes / x,r,Yes / y,p,1.0 / y,q,1 / y,r,")
    assert (len(found.categories), found.labels[0], found.counts.tolist()) == (2, "Yes", [3, 2])
    assert run("item,ana,bo,cy / x,no,yes,yes / y,no,,").labels == ["yes", "no"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("item,annotator,a,b / x,p,1,2 / y,p,-1,2", "“-1” under “a” at line 3"),
        ("item,annotator,a,b / x,p,1,2 / y,p,lots,2", "“lots” under “a” at line 3"),
        ("item,annotator,a,b / x,p,0,0", "no judgment"),
        ("item,annotator,a,b / x,p,1,2 / y,,1,2", "no annotator at line 3"),
        ("item,a,b / x,1,2", "no column “annotator”"),
        ('item,annotator,a,b / x,p,"1,200",300', "thousands or decimals"),
    ],
)
def test_bad_tables_name_the_cause(run, table, message):
    with pytest.raises(TopicloomError, match=message):
        run(table)


def test_outputs_are_written_but_never_over_the_input(run, tmp_path):
    rows, _ = planted_pies(spammers=1)
    run(rows, output=tmp_path / "out.csv", annotators=tmp_path / "who.csv")
    for row in read_csv(tmp_path / "out.csv"):
        assert sum(float(row[name]) for name in "abcd") == pytest.approx(1, abs=1e-9)
    assert [row["flagged"] for row in read_csv(tmp_path / "who.csv")] == ["false"] * 6 + ["true"]
    with pytest.raises(TopicloomError, match="Choose another name"):
        run(rows, output=tmp_path / "in.csv")


@pytest.mark.parametrize(("name", "least"), [("rte", 0.925), ("product", 0.935), ("dog", 0.835)])
def test_public_labels(public_data, name, least):
    found = aggregate(public_data / "labels" / name / "judgments.csv")
    labels = dict(zip(found.items, found.labels, strict=True))
    gold = read_csv(public_data / "labels" / name / "gold.csv")
    assert np.mean([labels[row["item"]] == row["label"] for row in gold]) >= least


def test_someone_who_repeats_a_label_breaks_no_tie(run):
    said = [("y", "y"), ("n", "n")] * 18 + [("y", "n"), ("n", "y")] * 2
    rows = [
        {"item": i, "annotator": name, "label": label}
        for i, labels in enumerate(said)
        for name, label in zip("abc", (*labels, "y"), strict=True)
    ]
    found = run(rows)
    assert found.confidence[36:] == pytest.approx(0.5, abs=0.02)
    assert found.disputed == [36, 37, 38, 39]


def test_a_persons_age_is_no_category(run):
    rows, _ = planted_pies()
    assert run([row | {"age": 30} for row in rows]).categories == list("abcd")
