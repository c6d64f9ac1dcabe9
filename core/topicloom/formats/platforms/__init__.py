"""Labelling tools and crowd platforms: tasks out, and answers in."""

from topicloom.cells import as_text
from topicloom.formats.platforms import doccano, label_studio, mturk, prodigy, toloka
from topicloom.formats.platforms.common import Platform
from topicloom.formats.table import Table

PLATFORMS: dict[str, Platform] = {
    "mturk": mturk,
    "toloka": toloka,
    "label-studio": label_studio,
    "prodigy": prodigy,
    "doccano": doccano,
}


def answers_in(table: Table) -> Table | None:
    """A tool's export as a row per answer: what was shown, annotator, seconds, and the answer."""
    for platform in PLATFORMS.values():
        if len(table.rows) and platform.recognises(table):
            table.report.notes.clear()
            flat, columns = Table(table.path, report=table.report), dict[str, None]()
            for place, row in zip(table.places, table.rows, strict=True):
                for answer in platform.answers(table, row):
                    if isinstance(answer, str):
                        table.report.skip(place, answer)
                    else:
                        columns.update(dict.fromkeys(answer))
                        flat.add(place, {name: as_text(cell) for name, cell in answer.items()})
            flat.columns = list(columns)
            return flat
    return None
