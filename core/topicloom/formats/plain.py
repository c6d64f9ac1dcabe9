"""Plain text, with one text on each line."""

from pathlib import Path

from topicloom.formats.table import Table, lines_of
from topicloom.jobs import Job


def read(path: Path, job: Job) -> Table:
    table = Table(path, ["text"])
    for number, line in enumerate(lines_of(path, job), 1):
        if line.strip():
            table.add(number, {"text": line.rstrip("\r\n")})
        else:
            table.report.skip(f"line {number}", "empty")
    return table
