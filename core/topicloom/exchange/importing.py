"""Every import, by its kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from topicloom.batches.operations.collecting import collect
from topicloom.coding.operations.codebook import import_codebook
from topicloom.crowd.operations.importing import import_judgments
from topicloom.dialogue.operations.import_articles import import_articles
from topicloom.dialogue.operations.import_dialogues import import_dialogues
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.operations import import_pairs, import_texts, preview
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import ANSWERS, BATCH, JUDGED, ROLES, ImportReport, Roles
from topicloom.topics.operations.shelf import Shelf


@dataclass(frozen=True)
class Choices:
    columns: Mapping[str, str | None]
    how: How
    annotator: str
    round: str | None
    known: bool
    shape: import_texts.Shape


def import_files(
    shelf: Shelf, files: Sequence[Path], kind: str | None, given: Choices, job: Job
) -> ImportReport:
    store, how = shelf.store, given.how
    if not files:
        raise TopicloomError("Name a file to import.")
    kind = kind or (ANSWERS if given.known or given.round else "texts")
    require_choice("kind", kind, [*ROLES, ANSWERS])
    if kind == ANSWERS:
        kind = preview.preview(files[0], kind, how, job).kind
    if kind == BATCH:
        return collect(store, files, job)
    if kind == "codebook":
        return import_codebook(store, files, how, job)
    if kind == "pairs":
        return import_pairs.import_pairs(store, files, given.annotator, given.known, how, job)
    if kind in JUDGED:
        about = given.round, given.known, given.annotator, given.columns
        return import_judgments(store, files, kind, *about, how, job)
    if given.known or given.round:
        raise TopicloomError("Only pairs, proportions and labels have rounds and known answers.")
    for role in given.columns:
        require_choice("kind of column", role, ROLES[kind])
    if kind == "texts":
        return import_texts.import_texts(
            store, files, Roles(**given.columns), how, given.shape, job
        )
    add = import_dialogues if kind == "dialogues" else import_articles
    return add(shelf, files, given.columns, how, job)
