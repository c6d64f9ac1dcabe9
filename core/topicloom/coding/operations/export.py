"""Codes in exports."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topicloom.coding.operations.facade import Codebook
from topicloom.errors import TopicloomError
from topicloom.formats.operations import export
from topicloom.formats.operations.export import Scores
from topicloom.jobs import Job
from topicloom.records import Exported
from topicloom.store import steering, texts
from topicloom.topics.operations.shelf import Shelf


def book_table(shelf: Shelf, kind: str, path: Path, job: Job) -> Exported:
    book, columns = Codebook(shelf), ["name", "definition", "examples"]
    rows: list[list[Any]] = [
        [c.name, c.definition, "\n".join(" ".join(each.split()) for each in c.examples)]
        for c in book.codes()
    ]
    if not rows:
        raise TopicloomError("The codebook is empty. Add or import some codes first.")
    if kind == "counts":
        columns = ["code", "texts", "by_people", "by_model", "low", "high", "share"]
        rows = [
            [
                c.name,
                c.by_people + c.by_model,
                c.by_people,
                c.by_model,
                c.low,
                c.high,
                round(c.share, 4),
            ]
            for c in book.counts(job)
        ]
    export.write(shelf.store, path, columns, rows)
    return Exported(len(rows))


def with_codes(shelf: Shelf, scores: Scores | None, job: Job) -> Scores | None:
    """Each text's codes, and whether a person or the model gave them."""
    coded = Codebook(shelf).given(job)
    if not coded.book:
        return scores
    names, numbers = (
        {code.topic: code.name for code in coded.book},
        texts.numbers(shelf.store).tolist(),
    )
    moved = {text for text, _, by_hand in steering.anchors(shelf.store).tolist() if by_hand}
    columns, theirs, count = scores[:3] if scores else ([], iter([]), len(numbers))

    def cells() -> Iterator[list[Any]]:
        for number in numbers:
            own = next(theirs, None) or [None] * len(columns)
            topics = coded.given.get(number, own[:1])
            given = "; ".join(names[t] for t in topics if t in names)
            who = "person" if number in coded.given or number in moved else "model" * bool(given)
            yield [*own[:3], given, "tied" if number in coded.tied else who, *own[3:]]

    return Scores([*columns[:3], "codes", "coded_by", *columns[3:]], cells(), count)
