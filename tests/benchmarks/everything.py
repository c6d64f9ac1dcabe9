"""Every timing in turn, each in its own process: everything.py DATA [NAME...]

DATA has the public sets, laid out as the tests expect. With names, only those scripts run. Texts
come from Wikispeedia, on which no constant was chosen; its only labels are the articles' titles.
"""

import csv
import gzip
import json
import random
import re
import sys
import tempfile
from pathlib import Path

from common import run


def write_inputs(data, folder):
    with gzip.open(data / "articles/wikispeedia.jsonl.gz", "rt", encoding="utf-8") as file:
        articles = [(each["text"], each["title"]) for each in map(json.loads, file)]
    random.Random(0).shuffle(articles)
    sentences = [(s, title) for text, title in articles for s in re.split(r"(?<=\.) ", text)]
    for name, rows in (("sentences", sentences[:20_000]), ("articles", articles[:2000])):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
    return folder / "sentences.csv", folder / "articles.csv"


def plan(data, sentences, articles):
    return [
        ["features", sentences, "2000", "20000"],
        ["pipeline", sentences, "peer", "refit"],
        *([name, sentences] for name in ("sampler", "search", "encoding", "files", "window")),
        ["sentence_map", articles, "training"],
        ["map_window", articles],
        ["judgments", "speed"],
        ["tracker", "classes", *(data / f"dialogues/multiwoz/{n}.csv" for n in ("train", "test"))],
        ["scale", sentences, "100000", "1000000", "guided"],
    ]


def main(data, *names):
    with tempfile.TemporaryDirectory() as folder:
        for name, *arguments in plan(Path(data), *write_inputs(Path(data), Path(folder))):
            if name in names or not names:
                print(f"\n== {name}", flush=True)
                script = Path(__file__).resolve().with_name(f"{name}.py")
                seconds, memory, _ = run([sys.executable, script, *arguments], stdout=None)
                print(f"{seconds:.0f} s in all, at most {memory:,} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
