"""What each platform's module provides."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from topicloom.cells import as_text
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import TOKEN, Work

_KEPT = (TOKEN, "id_a", "id_b", "text")


class Platform(Protocol):
    TAKES_PROPORTIONS: bool

    def files(self, work: Work) -> dict[str, str]:
        """Each file's name and content."""

    def recognises(self, table: Table) -> bool: ...

    def answers(self, table: Table, row: Row) -> Iterator[Row | str]:
        """A string says why one does not count."""


def answer(shown: Row, task: Any, who: Any, seconds: Any, said: Row) -> Row:
    """`task` is the platform's own name for it, for tasks that carry none."""
    item = next((shown[k] for k in ("item", "id", TOKEN) if as_text(shown.get(k))), task)
    said = {"label": next(iter(said.values()))} if len(said) == 1 else said
    kept = {name: shown[name] for name in _KEPT if name in shown}
    return said | kept | {"item": item, "annotator": who, "seconds": seconds}


def prefixed(row: Row, prefix: str) -> Row:
    return {name.removeprefix(prefix): v for name, v in row.items() if name.startswith(prefix)}


def one_label(labels: Any) -> str:
    """Several labels are kept together, with semicolons between."""
    return "; ".join(map(as_text, labels)) if isinstance(labels, list) else as_text(labels)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


def as_lines(rows: Iterable[Any]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def read_me(work: Work, *steps: str) -> str:
    last = "Give the exported answers to Topicloom: Rounds > Collect answers, or topicloom collect."
    numbered = [f"{n}. {step}" for n, step in enumerate([*steps, last], 1)]
    asked = f"Instructions for annotators: {work.question} {work.instructions}".strip()
    return "\n".join([work.title, "", *numbered, "", asked, ""])
