"""Every feature through the API, the command line and the window: features.py FILE COUNT...

Each cell is a new process on its own copy of the project. A command's time includes its start-up.
The window runs the same call as a job with the feature's panel open, until that has caught up.
It refits by itself after an edit, so that time counts under the edit, and none under Refit.
"""

import csv
import os
import random
import shlex
import shutil
import sys
import tempfile
import time
from pathlib import Path

from common import COMMAND, read, run

# Its panel, its command, and its call. Later features see what a starred one has made.
FEATURES = {
    "Import*": ("texts", "import p texts.csv", lambda p, **j: p.import_file("texts.csv", **j)),
    "LDA": ("topics", "fit p --model lda", lambda p, **j: p.fit("lda", **j)),
    "Guided topics*": ("topics", "fit p --topics 20", lambda p, **j: p.fit(topics=20, **j)),
    "Choose pairs": ("pairs", "pairs p -o o.csv --count 50", lambda p, **j: p.next_pairs(50, **j)),
    "Import answers*": (
        "texts",
        "import p pairs.csv --kind pairs",
        lambda p, **j: p.import_file("pairs.csv", kind="pairs", **j),
    ),
    "Refit*": ("topics", "fit p", lambda p, **j: p.refit(**j)),
    "cLDA": ("topics", "fit p --model clda", lambda p, **j: p.fit("clda", **j)),
    "RTM": ("topics", "fit p --model rtm", lambda p, **j: p.fit("rtm", **j)),
    "Merge": ("topics", "merge p 1 2", lambda p, **j: p.merge_topics([1, 2], **j)),
    "Split": ("topics", "split p 1", lambda p, **j: p.split_topic(1, **j)),
    "Delete a text": ("texts", "delete p 1 --yes", lambda p, **j: p.delete_texts(["1"], **j)),
    "Shares by group": ("topics", "shares p --by group", lambda p, **j: p.shares_by("group", **j)),
    "Predict": (
        "topics",
        "predict p some.csv -o o.csv",
        lambda p, **j: p.predict_file("some.csv", "o.csv", **j),
    ),
    "Export CSV": ("texts", "export p texts o.csv", lambda p, **j: p.export("texts", "o.csv", **j)),
    "Export Excel": (
        "texts",
        "export p texts o.xlsx",
        lambda p, **j: p.export("texts", "o.xlsx", **j),
    ),
    "Share a batch": (
        "pairs",
        "share p out --to A --to B",
        lambda p, **j: p.share("out", ["A", "B"], **j),
    ),
    "Measure a run": (
        "models",
        "compare p",
        lambda p, **j: p.models.compare(**j),
    ),
    "Search settings": (
        "models",
        "search p --topics 10 --topics 20 --alpha 0.1",
        lambda p, **j: p.models.search([10, 20], [0.1], **j),
    ),
    "Code from a column": (
        "coding",
        "fit p --topics 20 --codes code",
        lambda p, **j: p.fit(topics=20, codes="code", **j),
    ),
    "Map*": ("map", "fit p --model som", lambda p, **j: p.fit("som", **j)),
    "Draw the map": ("map", "export p map o.png", lambda p, **j: p.export("map", "o.png", **j)),
    "Import judgments*": (
        "annotators",
        "import p labels.csv --kind labels",
        lambda p, **j: p.import_file("labels.csv", kind="labels", **j),
    ),
    "Consensus": (
        "annotators",
        "export p consensus o.csv",
        lambda p, **j: p.export("consensus", "o.csv", **j),
    ),
    "Import dialogues*": (
        "dialogues",
        "import p turns.csv --kind dialogues",
        lambda p, **j: p.import_file("turns.csv", kind="dialogues", **j),
    ),
    "Tracker*": ("dialogues", "fit p --model tracker", lambda p, **j: p.fit("tracker", **j)),
    "Report": (
        "topics",
        "export p report o.html",
        lambda p, **j: p.export("report", "o.html", **j),
    ),
    "Back up": ("texts", "backups p --make", lambda p, **_: p.backups.make()),
}


def write_inputs(texts, labels):
    """Groups, codes, classes and answers all follow the labels."""
    rng, kinds = random.Random(0), {name: n % 6 for n, name in enumerate(dict.fromkeys(labels))}
    rows = [(n, text, f"kind {kinds[labels[n]]}") for n, text in enumerate(texts)]
    pairs = [rng.sample(rows, 2) for _ in range(100)]
    tables = {
        "texts": ["id text group code", *((*row, row[2] * (row[0] % 97 == 0)) for row in rows)],
        "some": ["id text", *((n, f"Also: {text}") for n, text, _ in rows[::10])],
        "pairs": ["id_a id_b same", *((a[0], b[0], int(a[2] == b[2])) for a, b in pairs)],
        "turns": ["dialogue speaker text class", *((n // 16, "AB"[n % 2], *r) for n, *r in rows)],
        "labels": ["item annotator label"],
    }
    for n, _, kind in rows:
        for who in rng.sample(range(50), 3):
            tables["labels"].append((n, who, kind if rng.random() < 0.8 else rng.choice(rows)[2]))
    for name, (header, *body) in tables.items():
        with Path(f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header.split(), *body])


def by_api(name):
    from topicloom import Project

    with Project("p") as project:
        start = time.perf_counter()
        FEATURES[name][2](project)
        print(time.perf_counter() - start)


def by_window(name):
    from PySide6.QtWidgets import QApplication

    from topicloom_gui import app

    app.prepare(qt := QApplication([]))
    window, (panel, _, call) = app.Window(), FEATURES[name]
    window.show()

    def longest_stall():
        worst = 0
        for _ in range(3):
            while True:
                start = time.perf_counter()
                time.sleep(0.001)
                qt.processEvents()
                worst = max(worst, time.perf_counter() - start)
                if window.desk.is_ready and not window.runner.tasks:
                    break
        return worst

    project = window.commands.open_project(Path("p").resolve(), create=True).project
    window.desk.go_to(panel)
    longest_stall()
    start, failures = time.perf_counter(), []
    window.runner.start(name, lambda job: call(project, job=job), print, failures.append)
    stall = longest_stall()
    assert not failures, failures
    print(f"\n{time.perf_counter() - start} {stall}")
    window.close()


def cell(name, interface, state):
    shutil.rmtree("trial", ignore_errors=True)
    shutil.copytree(state, "trial")
    if interface == "command":
        return run([COMMAND, *shlex.split(FEATURES[name][1])], cwd="trial")[:2]
    _, memory, said = run([sys.executable, __file__, interface, name], cwd="trial")
    seconds, *stall = map(float, said.splitlines()[-1].split())
    return seconds, memory, *stall


def main(file, *counts):
    texts, labels = read(Path(file))
    for count in map(int, counts):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            write_inputs(texts[:count], labels)
            state = Path(shutil.copytree(".", Path(folder, "state")))
            print(f"{count:<6,} texts{'API':>18}{'Command':>18}{'Window':>18}{'Stall':>10}")
            for name in FEATURES:
                window, command, api = (cell(name, i, state) for i in ("window", "command", "api"))
                shown = "".join(f"{c[0]:8.2f} s{c[1]:5} MB" for c in (api, command, window))
                print(f"{name.rstrip('*'):18}{shown}{1000 * window[2]:7.0f} ms", flush=True)
                if name.endswith("*"):
                    shutil.copy("trial/p", state)


if __name__ == "__main__":
    if through := {"api": by_api, "window": by_window}.get(sys.argv[1]):
        through(sys.argv[2])
    else:
        main(*sys.argv[1:])
