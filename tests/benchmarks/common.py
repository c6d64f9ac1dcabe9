"""What the benchmarks share. Each takes a CSV file with the columns text and label."""

import csv
import os
import random
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("topicloom"))


def run(command, stdout=subprocess.PIPE, cwd=None):
    """A process's seconds, peak memory in MB, and output. It starts with its parent's peak."""
    start, env = time.perf_counter(), {"QT_QPA_PLATFORM": "offscreen"} | os.environ
    child = subprocess.Popen(command, stdout=stdout, cwd=cwd, env=env, text=True)
    said = child.stdout.read() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss // 1024, said


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def write(path, texts):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    return path


def accuracy(labels, topics):
    """The share of texts in the right topic, under the best one-to-one naming of topics."""
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    truth, found = (np.unique(values, return_inverse=True)[1] for values in (labels, topics))
    table = np.zeros((truth.max() + 1, found.max() + 1))
    np.add.at(table, (truth, found), 1)
    return table[linear_sum_assignment(-table)].sum() / len(truth)


def recombined(texts, labels, count):
    """Distinct texts, each the start of one real text and the end of another with its label."""
    rng, by_label, made = random.Random(0), {}, {}
    for text, label in zip(texts, labels, strict=True):
        by_label.setdefault(label, []).append(text.split())
    while len(made) < count:
        label = rng.choice(labels)
        a, b = rng.choices(by_label[label], k=2)
        made[" ".join(a[: (len(a) + 1) // 2] + b[len(b) // 2 :])] = label
    return list(made), list(made.values())
