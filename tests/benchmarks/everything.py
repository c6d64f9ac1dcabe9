"""Every benchmark in turn, each in its own process: everything.py DATA [NAME...]

DATA has the public sets, laid out as the tests expect. With names, only those scripts run.
"""

import os
import subprocess
import sys
import time
from pathlib import Path


def plan(data):
    short = sorted((data / "short-texts").glob("*.csv"))
    titles, articles = data / "short-texts/stackoverflow.csv", data / "documents/bbc.csv"
    return [
        ["scale", titles, "2000", "100000", "1000000", "guided"],
        ["pipeline", titles, "peer", "refit", "scale"],
        *([name, titles] for name in ("encoding", "sampler", "search", "files", "window")),
        ["answers", *short],
        ["codes", *short],
        ["sentence_map", articles, "auto", "doc2vec", "lda", "training"],
        ["map_window", articles],
        ["judgments", "speed"],
        ["tracker", "classes", *(data / f"dialogues/multiwoz/{n}.csv" for n in ("train", "test"))],
    ]


def main(data, *names):
    failed = []
    for name, *arguments in plan(Path(data)):
        if name in names or not names:
            print(f"\n== {name}", flush=True)
            start, script = time.perf_counter(), Path(__file__).with_name(f"{name}.py")
            _, status, usage = os.wait4(
                subprocess.Popen([sys.executable, script, *arguments]).pid, 0
            )
            print(f"{time.perf_counter() - start:.0f} s, peak {usage.ru_maxrss // 1024:,} MB")
            failed += [name] * bool(status)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
