"""A look at a file before it is imported."""

from itertools import islice
from pathlib import Path

from topicloom.cells import as_text
from topicloom.errors import require_choice
from topicloom.formats import (
    archives,
    articles,
    dialogues,
    judgments,
    platforms,
    reading,
    roles,
    wikipedia,
)
from topicloom.formats.table import How, Table, plain_name
from topicloom.formats.tasks import TOKEN
from topicloom.jobs import Job
from topicloom.records import ANSWERS, BATCH, JUDGED, ROLES, Preview

_ROWS = 50
_READERS = {"dialogues": dialogues.read_table, "articles": articles.read_table}


def preview(path: Path, kind: str | None, how: How, job: Job) -> Preview:
    require_choice("kind", kind or "texts", [*ROLES, ANSWERS])
    if wikipedia.is_dump(path):
        kind, table = "articles", articles.read_table(path, how, job)
    else:
        with reading.explained(path), archives.unpacked(path, job) as inner:
            is_table = inner.suffix.lower() in (".csv", ".tsv")
            if kind is None and not is_table and dialogues.is_of_dialogues(inner, job):
                kind = "dialogues"
            table = reading.read(inner, how, job, _READERS.get(kind or ""))
    if kind in (None, ANSWERS, *JUDGED, "pairs"):
        table = platforms.answers_in(table) or table
    if kind is None or kind == ANSWERS:
        kind = _kind_of_table(table, kind == ANSWERS)
    table = roles.flattened(table, None) if kind == "texts" else table
    rows = [[as_text(row.get(name)) for name in table.columns] for row in islice(table.rows, _ROWS)]
    guessed = {role: name for role, name in _guess(table, kind).items() if role in ROLES[kind]}
    return Preview(
        kind,
        table.columns,
        rows,
        len(table.rows),
        guessed,
        table.report.details(),
        table.sheets,
        table.sheet,
    )


def _guess(table: Table, kind: str) -> dict[str, str | None]:
    if kind in JUDGED:
        return judgments.guess(table, kind)
    guess = {"dialogues": dialogues.guess, "articles": articles.guess}.get(kind)
    return guess(table) if guess else vars(roles.guess(table))


def _kind_of_table(table: Table, has_answers: bool) -> str:
    names, turns = set(map(plain_name, table.columns)), dialogues.guess(table)
    if TOKEN in names:
        return BATCH
    if "definition" in names and names & {"name", "code"} and not names & {"text", "id"}:
        return "codebook"
    if {"id_a", "id_b"} <= names:
        return "pairs"
    if turns["dialogue"] and turns["speaker"] and turns["turn"]:
        return "dialogues"
    if has_answers or (names & {"item", "task"} and names & {"annotator", "worker", "rater"}):
        return (
            "labels" if judgments.guess(judgments.as_long(table, None))["label"] else "proportions"
        )
    return "texts"
