"""The experiments of Augustin (2020), chapters 3 and 4, and aggregation's speed.

Usage: judgments.py thesis FOLDER...   each with judgments.csv and gold.csv of proportions
       judgments.py copying FOLDER...
       judgments.py speed
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from topicloom import Job
from topicloom.arrays import normalised
from topicloom.crowd.aggregation import estimate
from topicloom.crowd.judgments import Judgments
from topicloom.crowd.methods.confusion import draw
from topicloom.crowd.settings import METHODS, Settings
from topicloom.crowd.task import Task

SEEDS = range(10)
THESIS_PRIOR = {"right": 101, "wrong": 1}


def solve(rows, known, method=None, **settings):
    task = Task(Judgments.of(*rows, known), Settings(**settings), Job())
    return estimate(task, method), task


def load(folder, as_thesis):
    """The thesis reads a row of zeros as even shares, and keeps 20 judgments of each person."""
    rows, gold = (
        np.array(list(csv.reader((folder / name).read_text("utf-8").splitlines()))[1:])
        for name in ("judgments.csv", "gold.csv")
    )
    places = {item: at for at, item in enumerate(gold[:, 0])}
    items, people = (
        np.array([places[i] for i in rows[:, 0]]),
        np.unique(rows[:, 1], return_inverse=True)[1],
    )
    values = rows[:, 2:].astype(np.float32)
    kept = values.any(axis=1)
    workload = int(np.median(np.bincount(people)))
    if as_thesis:
        values[~kept] = 1
        order = np.random.default_rng(0).permutation(len(people))
        kept = order[
            [(people[order[:at]] == people[row]).sum() < 20 for at, row in enumerate(order)]
        ]
    truth = normalised(gold[:, 1:].astype(float))
    return (items[kept], people[kept], normalised(values[kept])), truth, workload


def spammed(rows, truth, workload, share, rng, copied=None):
    honest = rows[1].max() + 1
    count = round(honest * share / (1 - share))
    items = np.argsort(rng.random((count, len(truth))), axis=1)[:, :workload].ravel()
    values = rng.dirichlet(np.ones(truth.shape[1]), len(items)) if copied is None else copied[items]
    added = items, honest + np.arange(count).repeat(workload), values.astype(np.float32)
    return [np.concatenate(both) for both in zip(rows, added, strict=True)]


def error(found, truth, among=slice(None)):
    return np.linalg.norm(found.shares - truth, axis=1)[among].mean()


def line(name, figures, digits=3):
    print(f"{name:>24}", *(f"{each:7.{digits}f}" for each in figures), flush=True)


def thesis(folder):
    rows, truth, workload = load(folder, as_thesis=True)

    def trials(share, method, **settings):
        settings |= THESIS_PRIOR
        for seed in SEEDS:
            mixed = spammed(rows, truth, workload, share, np.random.default_rng(seed))
            yield solve(mixed, 0 * truth, method, seed=seed, **settings)

    def mean_error(*given, **settings):
        return np.mean([error(found, truth) for found, _ in trials(*given, **settings)])

    shares, counts = np.arange(10) / 10, [1, 3, 10, 30, 100, 180, 330]
    print()
    line(f"{folder.name}: % spammers", 100 * shares, 0)
    for method in METHODS["proportions"]:
        line(method, [mean_error(share, method) for share in shares])
    line("samples, at 50%", counts, 0)
    line("mbcc", [mean_error(0.5, "mbcc", samples=count) for count in counts])
    for method in ("mbcc", "robust"):
        scores = [
            task.screening.reliability if found.reliability is None else found.reliability
            for found, task in trials(0.5, method)
        ]
        honest = np.arange(len(scores[0])) <= rows[1].max()
        line(f"{method} AUC at 50%", [np.mean([roc_auc_score(honest, s) for s in scores])])


def synthetic(people, spam, is_mixed, rng, items=50, labels=10):
    """Section 3.4.7: how many items' main topics IBCC finds.

    Algorithm 5 draws one topic for all who judge an item, so more people cannot correct it.
    """
    mixes = rng.dirichlet(np.full(labels, 0.1), items)
    main = mixes.argmax(axis=1)
    seen = np.tile(draw(mixes, rng) if is_mixed else main, people)
    wrong = (seen + rng.integers(1, labels, len(seen))) % labels
    said = np.where(rng.random(len(seen)) < 0.75, seen, wrong)
    spammers = round(spam * people)
    said[: spammers * items] = rng.integers(labels, size=spammers).repeat(items)
    rows = np.tile(np.arange(items), people), np.arange(people).repeat(items), said
    return (solve(rows, np.zeros((items, labels)))[0].shares.argmax(axis=1) == main).sum()


def ibcc_on_synthetic_data():
    counts, shares = [1, 3, 10, 30, 150, 300, 1000], [0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 1]
    for title, values, cases in (
        ("annotators", counts, [(count, 0) for count in counts]),
        ("% spammers among 300", np.multiply(shares, 100), [(300, share) for share in shares]),
    ):
        print("\nMain topics found, of 50")
        line(title, values, 0)
        for name, is_mixed in (("single topic", False), ("mixed topics", True)):
            found = [
                [synthetic(*case, is_mixed, np.random.default_rng(s)) for s in SEEDS]
                for case in cases
            ]
            line(name, np.mean(found, axis=1), 1)


def copying(folder):
    rows, truth, workload = load(folder, as_thesis=False)
    ratios = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        is_known = rng.permutation(len(truth)) < round(len(truth) / 10)
        false = rng.dirichlet(np.ones(truth.shape[1]), len(truth))
        mixed = spammed(rows, truth, workload, 0.5, rng, false)
        cases = (rows, 0 * truth), (mixed, truth * is_known[:, None]), (mixed, 0 * truth)
        clean, *errors = (error(solve(*case)[0], truth, ~is_known) for case in cases)
        ratios.append(np.divide(errors, clean))
    (mean, without), worst = np.mean(ratios, axis=0), np.max(ratios, axis=0)[0]
    print(
        f"{folder.name}: {mean:.2f} times the error with no spam (at worst {worst:.2f});", end=" "
    )
    print(f"{without:.2f} with no known answers")


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def by_command(header, rows):
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "in.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        command = [
            Path(sys.executable).with_name("topicloom"),
            "aggregate",
            "in.csv",
            "-o",
            "o.csv",
        ]
        return timed(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))[
            1
        ]


def speed(items=200_000, people=2000, width=6):
    import pandas
    from crowdkit.aggregation import DawidSkene

    rng = np.random.default_rng(0)
    item = np.arange(items).repeat(5)
    person = (
        rng.integers(people, size=(items, 1)) + rng.integers(1, 300, (items, 5)).cumsum(axis=1)
    ).ravel() % people
    is_careful = rng.random(len(item)) < rng.uniform(0.1, 0.95, people)[person]
    truth, known = rng.integers(width, size=items), np.zeros((items, width))
    said = np.where(is_careful, truth[item], rng.integers(width, size=len(item)))
    ours, seconds = timed(lambda: solve((item, person, said), known)[0].shares.argmax(axis=1))
    frame = pandas.DataFrame({"task": item, "worker": person, "label": said})
    theirs, slow = timed(lambda: DawidSkene().fit_predict(frame).sort_index().to_numpy())
    whole = by_command(["item", "annotator", "label"], frame.to_numpy().tolist())
    print(
        f"IBCC: {seconds:.2f} s, accuracy {np.mean(ours == truth):.4f}; file to file {whole:.1f} s"
    )
    print(
        f"crowd-kit: {slow:.1f} s, accuracy {np.mean(theirs == truth):.4f}: {slow / seconds:.0f}x"
    )
    pies = rng.dirichlet(np.ones(width), items)[item] * 20 * (person % 4 > 0)[:, None] + 1
    pies = normalised(rng.standard_gamma(pies)).astype(np.float32)
    seconds = timed(lambda: solve((item, person, pies), known))[1]
    rows = np.column_stack([item, person, (100 * pies).round()]).astype(int).tolist()
    whole = by_command(["item", "annotator", *"abcdef"], rows)
    print(f"The default for proportions: {seconds:.1f} s; file to file {whole:.1f} s")


if __name__ == "__main__":
    part, *folders = sys.argv[1:] or sys.exit(__doc__)
    for each in folders:
        {"thesis": thesis, "copying": copying}[part](Path(each))
    if part != "copying":
        {"thesis": ibcc_on_synthetic_data, "speed": speed}[part]()
