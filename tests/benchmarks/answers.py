"""Guided topics as gold labels answer their pairs, ten at a time: answers.py FILE..."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from common import accuracy, read, write

from topicloom import Project
from topicloom.topics import quality

SHOWN = (0, 50, 100, 300)
CHECKS, ROUNDS = 100, 100


def calibration_error(labels, run):
    """The gap between confidence and being in a topic whose commonest label is one's own."""
    table = np.zeros((len(run.topics), labels.max() + 1))
    read = run.columns >= 0
    np.add.at(table, (run.columns[read], labels[read]), 1)
    gaps = (table.argmax(axis=1)[run.columns] == labels)[read] - run.confidence[read]
    return np.abs(np.bincount((run.confidence[read] * 9.99).astype(int), gaps)).sum() / read.sum()


def coverage(texts, labels, run):
    """How often the quality check's intervals hold the true precision and recall."""
    distinct = np.unique(texts, return_index=True)[1]
    distinct = distinct[run.columns[distinct] >= 0]
    gold, columns, shares = labels[distinct], run.columns[distinct], run.proportions[distinct]
    together, both = map(quality.pairs_together, (columns, gold * len(run.topics) + columns))
    truth = both / together, both / quality.pairs_together(gold)
    rng, held = np.random.default_rng(0), []
    for _ in range(ROUNDS):
        *ends, chances = np.transpose(
            quality.draw_pairs(shares, columns, run.similarity, CHECKS, rng)
        )
        a, b = np.array(ends, int)
        found = quality.estimate(columns[a] == columns[b], gold[a] == gold[b], chances, together)
        estimates = found.precision, found.recall
        held.append([e.low <= t <= e.high for e, t in zip(estimates, truth, strict=True)])
    return np.mean(held, axis=0)


def answering(project, labels, seed, wrong):
    """Yield the run and its seconds after every ten answers."""
    rng = np.random.default_rng(seed)
    for _ in range(SHOWN[-1] // 10 + 1):
        start = time.perf_counter()
        run = project.fit(topics=int(labels.max() + 1), seed=seed)
        yield run, time.perf_counter() - start
        for pair in project.next_pairs(10):
            same = labels[int(pair.a.id)] == labels[int(pair.b.id)]
            project.label_pair(pair.a.id, pair.b.id, same=same != (rng.random() < wrong))
    for answer in project.answers():
        project.remove_answer(answer.id_a, answer.id_b)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--wrong", type=float, default=0, help="the share of wrong answers")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print("accuracy at", SHOWN, "| worst drop | calibration error | coverage | refit seconds")
    for path in options.files:
        texts, labels = read(path)
        labels, rows = np.unique(labels, return_inverse=True)[1], []
        with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
            project.import_file(write(Path(folder, "texts.csv"), texts))
            for seed in range(options.seeds):
                runs, seconds = zip(*answering(project, labels, seed, options.wrong), strict=True)
                curve = [accuracy(labels, run.columns) for run in runs]
                rows.append(
                    [curve[answers // 10] for answers in SHOWN]
                    + [curve[0] - min(curve)]
                    + [calibration_error(labels, run) for run in (runs[0], runs[-1])]
                    + [*coverage(texts, labels, runs[10]), np.median(seconds)]
                )
        print(f"{path.stem:16}", *(f"{value:.3f}" for value in np.mean(rows, axis=0)), flush=True)


if __name__ == "__main__":
    main()
