"""Tracked dialogues as tables and pictures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from topicloom.cells import ABSENT, from_json
from topicloom.dialogue import timeline
from topicloom.dialogue.tracking import Prediction, Tracking, prediction_at
from topicloom.dialogue.turns import Tracker, Turns, predict
from topicloom.errors import TopicloomError
from topicloom.formats import dialogues as files
from topicloom.formats.operations import export
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import Exported
from topicloom.store import imports
from topicloom.store.database import Store

_PREDICTED = (
    "predicted_class",
    "class_confidence",
    "predicted_article",
    "article_confidence",
    "article_fits",
)


def _cells(prediction: Prediction) -> list[Any]:
    cells = [getattr(prediction, name) for name in _PREDICTED]
    cells[-1] = cells[-1] if prediction.articles else None
    return [round(cell, 4) if isinstance(cell, float) else cell for cell in cells]


def write(
    store: Store, tracking: Tracking, kind: str, path: Path, dialogue: str | None, job: Job
) -> Exported:
    ids = tracking.ids if dialogue is None else [dialogue]
    if not ids:
        raise TopicloomError("There are no dialogues to export yet. Import some first.")
    if kind == "timeline":
        return _timeline(store, tracking, ids, path)
    if kind == "transitions" and dialogue is not None:
        raise TopicloomError("Transitions are counted over all dialogues. Leave the dialogue out.")

    def each_id() -> Iterator[str]:
        for done, id in enumerate(ids):
            job.progress("Exporting dialogues", done / len(ids))
            yield id

    if kind == "turns":
        columns, rows = _turns(store, tracking, each_id())
    else:
        columns, rows = (
            _segments(tracking, each_id()) if kind == "segments" else _transitions(tracking)
        )
    export.write(store, path, columns, rows)
    return Exported(len(rows))


def _turns(store: Store, tracking: Tracking, ids: Iterator[str]) -> tuple[list[str], list[Any]]:
    transcript, rows = tracking.transcript, []
    theirs = list(
        dict.fromkeys(n for each in imports.visible(store, "dialogues") for n in each.columns)
    )
    timed = any(transcript.times)
    ours = ["dialogue", "turn", "speaker", "text", *["time"] * timed, "class", "article"]
    for id in ids:
        for row in transcript.rows_of(id):
            turn, cells = tracking.turn(row), from_json(transcript.cells[row])
            said = id, turn.turn, turn.speaker, turn.text, *[turn.time] * timed
            others = (cells.get(name, ABSENT) for name in theirs)
            rows.append(
                [*said, turn.known_class, turn.known_article, *others, *_cells(turn.prediction)]
            )
    return export.beside(export.beside(theirs, ours)[len(theirs) :] + theirs, _PREDICTED), rows


def _segments(tracking: Tracking, ids: Iterator[str]) -> tuple[list[str], list[Any]]:
    rows = []
    for id in ids:
        turns = tracking.dialogue(id)
        keys = [turn.best_class if tracking.classes else turn.best_article for turn in turns]
        for number, (_, start, end) in enumerate(timeline.runs_of(keys), 1):
            own, name = turns[start:end], turns[start].best_class
            sure = [1 if t.known_class else t.prediction.class_confidence or 0 for t in own]
            articles = Counter(filter(None, (turn.best_article for turn in own))).most_common(1)
            rows.append([
                id, number, own[0].turn, own[-1].turn, own[0].time, len(own),
                sum(bool(turn.known_class) for turn in own), name,
                round(sum(sure) / len(own), 4) if name else None,
                articles[0][0] if articles else None,
            ])  # fmt: skip
    names = (
        "dialogue segment first_turn last_turn time turns labelled_turns class confidence article"
    )
    return names.split(), rows


def _transitions(tracking: Tracking) -> tuple[list[str], list[Any]]:
    counts, names = tracking.transitions(), tracking.classes
    return ["from_class", "to_class", "count", "share"], [
        [names[a], names[b], int(counts[a, b]), round(float(counts[a, b] / counts[a].sum()), 4)]
        for a, b in np.argwhere(counts)
    ]


def _timeline(store: Store, tracking: Tracking, ids: list[str], path: Path) -> Exported:
    if len(ids) > 1:
        raise TopicloomError(f"A timeline shows one dialogue. Name it, as in --dialogue {ids[0]}.")
    turns = tracking.dialogue(ids[0])
    export.write_picture(store, path, timeline.draw(ids[0], turns, tracking.classes))
    return Exported(len(turns), what=f"the timeline of “{ids[0]}”")


def read_for_tracking(
    source: Path, target: Path, given: Mapping[str, str | None], how: How, job: Job
) -> files.Script:
    script = files.read(source, given, how, job)
    if target.exists() and target.samefile(source):
        raise TopicloomError(f"{target.name} holds the dialogues to track. Choose another name.")
    return script


def track(
    store: Store, script: files.Script, target: Path, tracker: Tracker, classes: Sequence[str],
    titles: Sequence[str], job: Job,
) -> Exported:  # fmt: skip
    """The file's rows keep their order and columns. Its own labels are never read."""
    table, order = script.table, [row for rows in script.dialogues.values() for row in rows]
    turns = Turns(
        list(script.dialogues),
        np.cumsum([0, *map(len, script.dialogues.values())]),
        [script.cell(row, "speaker") for row in order],
        [script.cell(row, "text") for row in order],
    )
    predictions = predict(tracker, turns, job)
    missing = [role for role in ("dialogue", "turn") if not script.roles[role]]
    columns = export.beside(table.columns, [*missing, *_PREDICTED])
    added = slice(len(table.columns), len(table.columns) + len(missing))
    # Our ids go where a table of dialogues has them.
    place = int(table.columns[:1] == [script.roles["dialogue"]])

    def rows() -> Iterator[list[Any]]:
        for at in np.argsort(order).tolist():
            owner, cells = turns.owners[at], table.rows[order[at]]
            ours = {"dialogue": turns.ids[owner], "turn": int(at - turns.starts[owner] + 1)}
            row = [cells.get(name, ABSENT) for name in table.columns]
            row[place:place] = [ours[role] for role in missing]
            yield row + _cells(prediction_at(predictions, at, classes, titles))

    heads = [
        *table.columns[:place],
        *columns[added],
        *table.columns[place:],
        *columns[added.stop :],
    ]
    export.write(store, target, heads, rows())
    return Exported(len(order), " ".join(table.report.details()))
