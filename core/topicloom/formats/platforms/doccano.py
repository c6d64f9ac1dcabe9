"""doccano's JSON Lines. Its export is a zip with a file for each user."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from topicloom.formats.platforms.common import answer, as_json, as_lines, one_label, read_me
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import TOKEN, Work

TAKES_PROPORTIONS = False


def files(work: Work) -> dict[str, str]:
    rows = ({"text": work.as_text(task), "label": [], TOKEN: task.token} for task in work.tasks)
    steps = (
        "Create a text classification project, with annotations not shared among users.",
        "Import labels.json under Labels, and tasks.jsonl under Dataset.",
        "When the work is done, export the dataset as JSONL. Keep the zip as it is.",
    )
    return {
        "tasks.jsonl": as_lines(rows),
        "labels.json": as_json([{"text": each} for each in work.answers]),
        "README.txt": read_me(work, *steps),
    }


def recognises(table: Table) -> bool:
    names = set(table.columns)
    has_shape = {"id", "text", "label"} <= names and "annotator" not in names
    return (
        has_shape
        and bool(names & {"Comments", "file", TOKEN})
        and isinstance(table.rows[0].get("label"), list)
    )


def answers(table: Table, row: Row) -> Iterator[Row | str]:
    who = PurePosixPath(row.get("file") or table.path.name).stem
    yield (
        answer(row, None, who, None, {"label": one_label(row["label"])})
        if row.get("label")
        else "not answered"
    )
