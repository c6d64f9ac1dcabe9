"""The tracker's accuracy and speed.

tracker.py classes TRAIN TEST      the default against the LRCN, and with few labels
tracker.py articles TURNS ARTICLES accuracy, and a live turn among 5,000 and 200,000 articles
tracker.py window TRAIN ARTICLES   the panel's delays on a dialogue of 1,000 turns

Turns are CSV with dialogue, turn, speaker, text, and class or article. ARTICLES is JSON Lines.
"""

import csv
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from topicloom import Project


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def scored(project, source, kind, folder):
    project.dialogues.track(source, folder / "out.csv")
    rows = [row for row in read(folder / "out.csv") if row[kind]]
    right = np.array([row[kind] == row[f"predicted_{kind}"] for row in rows])
    sure = np.array([float(row[f"{kind}_confidence"]) for row in rows])
    gaps = np.bincount((sure * 10).astype(int).clip(max=9), right - sure)
    return f"accuracy {right.mean():.3f}, calibration error {abs(gaps).sum() / len(rows):.3f}"


def classes(folder, train, test):
    rows = read(train)
    ids = sorted({row["dialogue"] for row in rows})
    random.Random(0).shuffle(ids)
    trials = [(count, {}) for count in (1, 5, 50, len(ids))]
    trials += [(len(ids), {"encoder": "words"}), (len(ids), {"network": "LRCN"})]
    for number, (count, settings) in enumerate(trials):
        own = set(ids[:count])
        with Project(folder / f"{number}.topicloom") as project:
            taught = write(folder / "train.jsonl", [r for r in rows if r["dialogue"] in own])
            project.import_file(taught, kind="dialogues")
            for name in sorted(
                {row["class"] for row in rows} - set(project.dialogues.current.classes)
            ):
                project.dialogues.add_class(name)
            start = time.perf_counter()
            project.fit("tracker", **settings)
            seconds = time.perf_counter() - start
            print(
                count,
                settings,
                f"{seconds:.1f} s,",
                scored(project, test, "class", folder),
                flush=True,
            )


def recombined(articles, count):
    """Short ones, to save encoding time. A live turn's cost depends on their number."""
    rng, words = random.Random(count), [article["text"].split() for article in articles]
    for number in range(count):
        a, b = rng.choices(range(len(articles)), k=2)
        title = f"{articles[a]['title'].split()[0]} {articles[b]['title'].split()[-1]} {number}"
        yield {"title": title, "text": " ".join(words[a][:8] + words[b][:8])}


def articles(folder, turns, collection, *counts):
    rows, real = read(turns), list(map(json.loads, Path(collection).read_text().splitlines()))
    with Project(folder / "open.topicloom") as project:
        project.import_file(turns, kind="dialogues", columns={"article": ""})
        project.import_file(collection, kind="articles")
        project.fit("tracker")
        print(scored(project, turns, "article", folder), flush=True)
        for count in map(int, counts or (5000, 200_000)):
            more = recombined(real, count - len(project.dialogues.current.titles))
            project.import_file(write(folder / "more.jsonl", more), kind="articles")
            start = time.perf_counter()
            total = len(project.dialogues.update().titles)
            print(f"{total:,} articles: update {time.perf_counter() - start:.0f} s")
            live, delays = project.dialogues.live(), []
            for row in rows[:500]:
                start = time.perf_counter()
                # Altered, because the project's own texts need no encoding.
                live.feed(f"{row['text']} Right?", row["speaker"])
                delays.append(1000 * (time.perf_counter() - start))
            median, slow = np.percentile(delays, [50, 99])
            print(f"live turn: median {median:.1f} ms, 99th percentile {slow:.1f} ms", flush=True)


def window(folder, train, collection):
    from map_window import timed
    from window import open_window, wait, watching

    rows = read(train)
    long = [row | {"dialogue": "long", "turn": at} for at, row in enumerate(rows[:1000])]
    with Project(folder / "long.topicloom") as project:
        project.import_file(write(folder / "long.jsonl", long + rows[1000:]), kind="dialogues")
        project.import_file(collection, kind="articles")
        project.fit("tracker")
    shell = open_window(str(folder))
    shell.commands.open_path(project.path)
    shell.desk.go_to("dialogues")
    wait(lambda: not shell.runner.tasks)
    listing, replay = shell.desk.dialogues.listing, shell.desk.dialogues.replay
    timed("Step", shell, lambda _: replay.transport.step(1), 200)
    timed("Scrub", shell, lambda turn: replay.transport.slider.setValue(turn * 379 % 1000))
    timed("Open a dialogue", shell, lambda turn: listing.step(1 - 2 * (turn % 2)))
    with watching("Label, and retrain", shell):
        shell.acts["class_2"].trigger()
        wait(lambda: shell.runner.tasks)
    shell.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure = {"classes": classes, "articles": articles, "window": window}[sys.argv[1]]
        measure(Path(scratch), *sys.argv[2:])
