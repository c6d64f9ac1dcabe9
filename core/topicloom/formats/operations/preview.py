"""A look at a file before it is imported."""

from itertools import islice
from pathlib import Path

from topicloom.cells import as_text
from topicloom.errors import require_choice
from topicloom.formats import articles, dialogues, judgments, reading, roles, wikipedia
from topicloom.formats.table import Table, plain_name, read_text
from topicloom.jobs import Job
from topicloom.records import ANSWERS, JUDGED, ROLES, Preview

_ROWS = 50
_READERS = {"dialogues": dialogues.read_table, "articles": articles.read_table}


def preview(path: Path, kind: str | None, format: str | None, job: Job) -> Preview:
    require_choice("kind", kind or "texts", [*ROLES, ANSWERS])
    kind = kind or kind_of(path)
    table = reading.read(path, format, job, _READERS.get(kind or ""))
    if kind is None or kind == ANSWERS:
        kind = _kind_of_table(table, kind == ANSWERS)
    rows = [[as_text(row.get(name)) for name in table.columns] for row in islice(table.rows, _ROWS)]
    guessed = {role: name for role, name in _guess(table, kind).items() if role in ROLES[kind]}
    return Preview(kind, table.columns, rows, len(table.rows), guessed, table.report.details())


def kind_of(path: Path) -> str | None:
    """What a file holds, if its format alone tells."""
    if wikipedia.is_dump(path):
        return "articles"
    if path.is_dir() or path.suffix.lower() in (".csv", ".tsv"):
        return None
    with reading.explained(path):
        return "dialogues" if dialogues.is_of_dialogues(path, read_text(path)) else None


def _guess(table: Table, kind: str) -> dict[str, str | None]:
    if kind in JUDGED:
        return judgments.guess(table, kind)
    guess = {"dialogues": dialogues.guess, "articles": articles.guess}.get(kind)
    return guess(table) if guess else vars(roles.guess(table))


def _kind_of_table(table: Table, has_answers: bool) -> str:
    names, turns = set(map(plain_name, table.columns)), dialogues.guess(table)
    if {"id_a", "id_b"} <= names:
        return "pairs"
    if turns["dialogue"] and turns["speaker"] and turns["turn"]:
        return "dialogues"
    if has_answers or (names & {"item", "task"} and names & {"annotator", "worker", "rater"}):
        return "labels" if judgments.guess(table)["label"] else "proportions"
    return "texts"
