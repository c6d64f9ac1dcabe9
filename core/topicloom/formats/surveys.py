"""Tables with several texts in a row: open questions, or a subject and a body."""

from collections.abc import Sequence

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats.table import Table, unclashing
from topicloom.records import QUESTION, RESPONDENT


def with_joined(table: Table, names: Sequence[str]) -> tuple[Table, str]:
    """And the name of the column that is added."""
    columns, text = list(map(table.column, names)), unclashing("text", table.columns)
    joined = Table(table.path, [*table.columns, text], report=table.report)
    for place, row in zip(table.places, table.rows, strict=True):
        parts = (as_text(row.get(column)).strip() for column in columns)
        joined.add(place, row | {text: "\n\n".join(filter(None, parts))})
    return joined, text


def by_question(table: Table, names: Sequence[str], id: str | None) -> tuple[Table, str, str]:
    """A row for each answer, and the names of its text and id columns."""
    questions = list(dict.fromkeys(map(table.column, names)))
    others = [name for name in table.columns if name not in questions]
    if clashes := [
        n for n in others if n.casefold() in (QUESTION, RESPONDENT) and (n, n) != (id, RESPONDENT)
    ]:
        raise TopicloomError(
            f"{table.path.name} has a column “{clashes[0]}”, which several questions need for "
            "themselves. Rename it, or name it as the id."
        )
    text, key = unclashing("text", others), unclashing("answer_id", others)
    long = Table(
        table.path,
        list(dict.fromkeys([key, RESPONDENT, QUESTION, text, *others])),
        report=table.report,
    )
    for number, (place, row) in enumerate(zip(table.places, table.rows, strict=True), 1):
        who = as_text(row.get(id)).strip() if id else str(number)
        own = {name: cell for name, cell in row.items() if name not in questions}
        for question in questions:
            answer = {key: who and f"{who}-{question}", RESPONDENT: who, QUESTION: question}
            long.add(place, answer | {text: as_text(row.get(question))} | own)
    return long, text, key
