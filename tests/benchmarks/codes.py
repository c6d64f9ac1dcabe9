"""Codes from examples, from names alone, and with classes left out: codes.py FILE..."""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from common import read

from topicloom import Project
from topicloom.jobs import Job
from topicloom.text.encoders.loading import load


@contextmanager
def project_of(texts, codes):
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
        project.import_data([{"text": t, "code": c} for t, c in zip(texts, codes, strict=True)])
        yield project


def named(run):
    names = {topic.id: topic.name for topic in run.topics}
    return np.array([names.get(each, "") for each in run.assignments.tolist()])


def vectors(encoder, texts):
    places, parts = zip(*encoder.encode(texts, Job()), strict=True)
    found = np.vstack(parts)[np.argsort(np.concatenate(places))]
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def five_each(labels, classes):
    rng, codes = np.random.default_rng(0), np.full(len(labels), "", object)
    for name in classes:
        codes[rng.permutation(np.flatnonzero(labels == name))[:5]] = name
    return codes


def from_names(texts, labels, classes):
    with project_of(texts, [""] * len(texts)) as project:
        for name in classes:
            project.codebook.add(name)
        run = project.fit(topics=len(classes))
    encoder = load(run.encoder, Job())
    nearest = classes[
        (vectors(encoder, texts) @ vectors(encoder, classes.tolist()).T).argmax(axis=1)
    ]
    print(f"  names alone {np.mean(named(run) == labels):.3f}")
    print(f"  nearest name {np.mean(nearest == labels):.3f}")


def from_examples(texts, labels, classes):
    codes = five_each(labels, classes)
    with project_of(texts, codes) as project:
        found = named(project.fit(topics=len(classes), codes="code"))
        held = [c.low <= (labels == c.name).sum() <= c.high for c in project.codebook.counts()]
        round, waits = project.codebook.new_round(), []
        for item in project.crowd.next_items(round):
            start = time.perf_counter()
            project.crowd.judge(round, item, classes[0])
            waits.append(time.perf_counter() - start)
    print(f"  five examples {np.mean((found == labels)[codes == '']):.3f}")
    print(f"  ranges that hold the true count {np.mean(held):.0%}")
    print(f"  storing a code, at worst {1000 * max(waits):.0f} ms")


def left_out(texts, labels, classes):
    absent = np.random.default_rng(0).choice(classes, 2, replace=False)
    with project_of(texts, five_each(labels, np.setdiff1d(classes, absent))) as project:
        found = named(project.fit(codes="code"))
    for name in absent:
        own = [t for t in set(found) - set(classes) if np.mean(labels[found == t] == name) > 0.5]
        print(
            f"  “{name}” left out: {np.isin(found[labels == name], own).mean():.0%} in own topics"
        )


if __name__ == "__main__":
    for file in sys.argv[1:]:
        texts, labels = read(Path(file))
        labels = np.array([str(each).replace("_", " ") for each in labels])
        print(Path(file).stem)
        for trial in (from_names, from_examples, left_out):
            trial(texts, labels, np.unique(labels))
