"""A look at a file before it is imported."""

from pathlib import Path

from topicloom.cells import as_text
from topicloom.errors import require_choice
from topicloom.formats import articles, dialogues, reading, roles, wikipedia
from topicloom.formats.table import Table, free, read_text
from topicloom.jobs import Job
from topicloom.records import ROLES, Preview

_ROWS = 50
_READERS = {"dialogues": dialogues.read_table, "articles": articles.read_table}


def preview(path: Path, kind: str | None, format: str | None, job: Job) -> Preview:
    require_choice("kind", kind or "texts", ROLES)
    kind = kind or kind_of(path)
    table = reading.read(path, format, job, _READERS.get(kind or ""))
    kind = kind or ("dialogues" if _has_turns(table) else "texts")
    guess = {"dialogues": dialogues.guess, "articles": articles.guess}.get(kind)
    rows = [[as_text(row.get(name)) for name in table.columns] for row in table.rows[:_ROWS]]
    guessed = guess(table) if guess else vars(roles.guess(table))
    found = Preview(kind, table.columns, rows, len(table.rows), guessed, table.report.details())
    free(table.rows)
    return found


def kind_of(path: Path) -> str | None:
    """What a file holds, if its format alone tells."""
    if wikipedia.is_dump(path):
        return "articles"
    if path.is_dir() or path.suffix.lower() in (".csv", ".tsv"):
        return None
    with reading.explained(path):
        return "dialogues" if dialogues.is_of_dialogues(path, read_text(path)) else None


def _has_turns(table: Table) -> bool:
    found = dialogues.guess(table)
    return bool(found["dialogue"] and found["speaker"] and found["turn"])
