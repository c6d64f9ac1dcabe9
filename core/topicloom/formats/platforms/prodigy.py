"""Prodigy's JSON Lines."""

from collections.abc import Iterator

from topicloom.formats.platforms.common import answer, as_lines, one_label, read_me
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import TOKEN, Work

TAKES_PROPORTIONS = False


def files(work: Work) -> dict[str, str]:
    options = [{"id": each, "text": each} for each in work.answers]
    rows = (
        {
            "text": work.as_text(task),
            "label": work.question,
            "options": options,
            "meta": {TOKEN: task.token},
        }
        for task in work.tasks
    )
    steps = (
        "Run: prodigy mark DATASET tasks.jsonl --view-id choice",
        "Give each person the address with ?session=THEIR-NAME at its end.",
        "When the work is done, run: prodigy db-out DATASET > answers.jsonl",
    )
    return {"tasks.jsonl": as_lines(rows), "README.txt": read_me(work, *steps)}


def recognises(table: Table) -> bool:
    marks = {"_input_hash", "_task_hash", "_annotator_id", "_session_id", "accept"}
    return "answer" in table.columns and bool(marks & set(table.columns))


def answers(table: Table, row: Row) -> Iterator[Row | str]:
    verdict, meta = row.get("answer"), row.get("meta")
    # Without options it is a yes-or-no task, in which rejecting means no.
    said = {"accept": "yes", "reject": "no"}.get(str(verdict), "")
    if "accept" in row or "options" in row:
        said = one_label(row.get("accept")) * (verdict == "accept")
    who = row.get("_annotator_id") or row.get("_session_id") or table.path.stem
    shown, task = (
        row | (meta if isinstance(meta, dict) else {}),
        row.get("_task_hash") or row.get("text"),
    )
    yield answer(shown, task, who, None, {"label": said}) if said else "not answered"
