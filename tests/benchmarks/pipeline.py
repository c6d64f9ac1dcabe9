"""From file to topics in a new process, beside BERTopic and at ten times the size."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import accuracy, read, recombined, run, write

OURS = """
import sys, numpy, topicloom
with topicloom.Project(sys.argv[1] + ".topicloom") as project:
    project.import_file(sys.argv[1])
    numpy.save(sys.argv[1], project.fit().assignments)
"""
BERTOPIC = """
import csv, sys, numpy, bertopic
texts = [row["text"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8"))]
numpy.save(sys.argv[1], bertopic.BERTopic().fit_transform(texts)[0])
"""


def measure(title, python, script, texts, labels):
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder, "texts.csv"), texts)
        (seconds, memory, _), topics = run([python, "-c", script, file]), np.load(f"{file}.npy")
    print(
        f"{title:10} {len(texts):7,} texts {seconds:6.1f} s {memory:5} MB"
        f" {len(set(topics)):4} topics, accuracy {accuracy(labels, topics):.3f}",
        flush=True,
    )
    return seconds


def refits(texts, labels):
    from topicloom import Project

    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
        project.import_file(write(Path(folder, "texts.csv"), texts))
        for topics in (20, 100):
            project.fit(topics=topics)
            seconds = []
            for _ in range(30):
                [pair] = project.next_pairs()
                same = labels[int(pair.a.id)] == labels[int(pair.b.id)]
                start = time.perf_counter()
                project.label_pair(pair.a.id, pair.b.id, same=same)
                project.refit()
                seconds.append(time.perf_counter() - start)
            print(f"Refit, {topics} topics: median {np.median(seconds):.2f} s,", end=" ")
            print(f"worst {max(seconds):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("parts", nargs="+", choices=["peer", "refit", "scale"])
    parser.add_argument("--peer-python", default=sys.executable, help="one that has BERTopic")
    options = parser.parse_args()
    texts, labels = read(options.file)
    # Each side first downloads its model and fills its caches of compiled code.
    measure("(warm-up)", sys.executable, OURS, texts[::3], labels[::3])
    if "peer" in options.parts:
        measure("(warm-up)", options.peer_python, BERTOPIC, texts[::40], labels[::40])
        ours = measure("Topicloom", sys.executable, OURS, texts, labels)
        print(f"{measure('BERTopic', options.peer_python, BERTOPIC, texts, labels) / ours:.1f}x")
    if "scale" in options.parts:
        for count in (20_000, 200_000):
            measure("Topicloom", sys.executable, OURS, *recombined(texts, labels, count))
    if "refit" in options.parts:
        refits(texts, labels)


if __name__ == "__main__":
    main()
