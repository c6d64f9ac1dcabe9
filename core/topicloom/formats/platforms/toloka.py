"""Toloka: tasks as JSON, which needs no escaping of its own, and results as TSV."""

from collections.abc import Iterator

from topicloom.formats.platforms.common import answer, as_json, prefixed, read_me
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import Work

TAKES_PROPORTIONS = True


def files(work: Work) -> dict[str, str]:
    rows = [work.fields(task) for task in work.tasks]
    outputs = f"the string answer, which is one of: {', '.join(work.answers)}"
    if work.kind == "proportions":
        outputs = f"the numbers share_1 to share_{work.width}, one for each option"
    steps = (
        f"Create a project whose input fields are the strings {', '.join(rows[0])}.",
        f"Make its output {outputs}.",
        (
            "Add a pool, with an overlap of about three, and upload tasks.json. Download "
            "the results with worker ids."
        ),
    )
    tasks = as_json([{"input_values": row} for row in rows])
    return {"tasks.json": tasks, "README.txt": read_me(work, *steps)}


def recognises(table: Table) -> bool:
    return "ASSIGNMENT:worker_id" in table.columns


def answers(table: Table, row: Row) -> Iterator[Row | str]:
    if (status := row.get("ASSIGNMENT:status", "").lower()) in ("rejected", "skipped", "expired"):
        yield status
        return
    shown = prefixed(row, "INPUT:")
    task = row.get("ASSIGNMENT:task_id") or " | ".join(shown.values())
    yield answer(shown, task, row["ASSIGNMENT:worker_id"], None, prefixed(row, "OUTPUT:"))
