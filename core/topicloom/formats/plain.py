"""Plain text: one text per line, or a folder with one per file."""

import io
from pathlib import Path

from topicloom.errors import TopicloomError
from topicloom.formats.table import Table, read_text
from topicloom.jobs import Job

_SUFFIXES = {".txt", ".text", ".md"}


def read_lines(path: Path, content: str, job: Job) -> Table:
    table = Table(path, ["text"])
    for number, line in enumerate(io.StringIO(content, newline=None), 1):
        job.check()
        if line.strip():
            table.add(number, {"text": line.removesuffix("\n")})
        else:
            table.report.skip(f"line {number}", "empty")
    return table


def files_in(path: Path, job: Job) -> list[Path]:
    """Relative to the folder, without hidden ones."""
    files = []
    for file in path.rglob("*"):
        job.check()
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts):
            files.append(file.relative_to(path))
    return sorted(files)


def read_folder(path: Path, job: Job) -> Table:
    table, files = Table(path, ["id", "folder", "text"]), files_in(path, job)
    for done, file in enumerate(files):
        job.progress(f"Reading {path.name}", done / len(files))
        name = file.as_posix()
        if file.suffix.lower() not in _SUFFIXES:
            table.report.skip(name, "not a .txt or .md file")
            continue
        try:
            text = read_text(path / file)
        except TopicloomError as error:
            raise TopicloomError(f"In {path / file.parent}: {error}") from error
        if text.strip():
            table.add(name, {"id": name, "folder": "/".join(file.parts[:-1]), "text": text})
        else:
            table.report.skip(name, "empty")
    return table
