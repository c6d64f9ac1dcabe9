"""Answers to several questions, back in a row for each respondent."""

from pathlib import Path
from typing import Any

from topicloom.cells import ABSENT
from topicloom.errors import TopicloomError
from topicloom.formats.operations import export
from topicloom.jobs import Job
from topicloom.records import QUESTION, RESPONDENT, Exported
from topicloom.store import imports, texts
from topicloom.store.database import Store


def write(store: Store, scores: export.Scores | None, path: Path, job: Job) -> Exported:
    sources = [
        each for each in imports.visible(store) if {QUESTION, RESPONDENT} <= set(each.columns)
    ]
    if not sources:
        raise TopicloomError(
            "No texts were imported as questions (--question). Export “texts” instead."
        )
    made = {QUESTION, *(name for each in sources for name in (each.roles.text, each.roles.id))}
    theirs = list(dict.fromkeys(n for each in sources for n in each.columns if n not in made))
    ours = [name for name in scores.columns if not name.startswith("share_")] if scores else []
    people: dict[str, tuple[list[Any], dict[str, list[Any]]]] = {}
    for text in texts.everything(store):
        job.check()
        cells = dict(zip(scores.columns, next(scores.cells, ()), strict=False)) if scores else {}
        if RESPONDENT in text.cells:
            own = [text.cells.get(name, ABSENT) for name in theirs]
            answers = people.setdefault(str(text.cells[RESPONDENT]), (own, {}))[1]
            answers[str(text.cells.get(QUESTION))] = [text.text, *map(cells.get, ours)]
    questions = list(dict.fromkeys(name for _, answers in people.values() for name in answers))
    added = [name for q in questions for name in (q, *(f"{q}_{each}" for each in ours))]
    blank = [None] * (1 + len(ours))
    rows = (
        own + [c for q in questions for c in answers.get(q, blank)]
        for own, answers in people.values()
    )
    export.write(store, path, export.beside(theirs, added), rows)
    return Exported(len(people))
