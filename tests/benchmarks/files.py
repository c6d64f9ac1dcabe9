"""Time and peak memory of importing and exporting a million rows.

Usage: files.py FILE [ROWS]
"""

import csv
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import read, recombined


def measured(folder, *words):
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("topicloom"), *words]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - start
    print(f"{' '.join(words)}: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MB", flush=True)


def write(source, target, count):
    texts, labels = recombined(*read(source), count)
    with target.open("w", encoding="utf-8", newline="") as file:
        rows = ((n, t, labels[n], f"2026-{n % 12 + 1:02}-01") for n, t in enumerate(texts))
        csv.writer(file).writerows([("id", "text", "group", "date"), *rows])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        # In a process of its own, or its memory would count towards each command's.
        count = int(sys.argv[2]) if sys.argv[2:] else 1_000_000
        maker = multiprocessing.Process(
            target=write, args=(Path(sys.argv[1]), Path(name, "in.csv"), count)
        )
        maker.start()
        maker.join()
        measured(name, "import", "p", "in.csv")
        measured(name, "fit", "p", "--model", "lda", "--topics", "20", "--iterations", "20")
        for ending in ("csv", "parquet"):
            measured(name, "export", "p", "texts", f"out.{ending}")
