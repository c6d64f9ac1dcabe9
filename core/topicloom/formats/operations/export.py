"""The tables that leave a project."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from topicloom.arrays import Ints
from topicloom.background import apart
from topicloom.cells import ABSENT
from topicloom.drafts import replacing
from topicloom.errors import TopicloomError
from topicloom.formats import writing
from topicloom.formats.table import unclashing
from topicloom.jobs import Job
from topicloom.records import Exported, Pair
from topicloom.store import answers, checks, imports, texts
from topicloom.store.database import Store
from topicloom.topics.run import NO_TOPIC, Run
from topicloom.wording import counted

Rows = Iterable[Sequence[Any]]


def export(store: Store, run: Run | None, kind: str, path: Path, job: Job) -> Exported:
    if kind == "pairs":
        return _pairs(store, path)
    if kind == "checks":
        return _checks(store, path)
    if run is None:
        raise TopicloomError("There are no topics to export yet. Find topics first.")
    return _topics(store, run, path)


def write(store: Store, path: Path, columns: Sequence[str], rows: Rows) -> None:
    require_replaceable(store, path)
    writing.write(path, columns, rows)


def require_replaceable(store: Store, path: Path) -> None:
    if path.exists() and path.samefile(store.path):
        raise TopicloomError(f"{path.name} is the project itself. Choose another name.")
    if imports.is_source(store, path):
        raise TopicloomError(f"{path.name} was imported into this project. Choose another name.")


def write_picture(store: Store, path: Path, svg: str) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise TopicloomError(f"Cannot tell how to draw {path.name}. End it in .png or .svg.")
    content = svg.encode()
    if path.suffix.lower() == ".png":
        from resvg_py import svg_to_bytes

        content = apart(partial(svg_to_bytes, svg, zoom=2))
    write_bytes(store, path, content)


def write_bytes(store: Store, path: Path, content: bytes) -> None:
    require_replaceable(store, path)
    with replacing(path) as draft:
        draft.write_bytes(content)


def beside(theirs: Sequence[str], ours: Sequence[str]) -> list[str]:
    """The user's columns, then ours, renamed where they clash."""
    columns = list(theirs)
    for name in ours:
        columns.append(unclashing(name, columns))
    return columns


def _topic_cells(run: Run) -> Iterator[list[Any]]:
    blocks = (run.proportions[at : at + 1000] for at in range(0, len(run.numbers), 1000))
    rows = chain.from_iterable(block.astype(np.float64).round(4).tolist() for block in blocks)
    for column, shares in zip(run.columns.tolist(), rows, strict=True):
        if column < 0:
            yield [None, NO_TOPIC, *[None] * (len(shares) + 1)]
        else:
            yield [run.topics[column].id, run.topics[column].name, shares[column], *shares]


class Scores(NamedTuple):
    """What a model adds to the first so many texts."""

    columns: list[str]
    cells: Iterator[list[Any]]
    texts: int
    only: Ints | None = None  # The numbers of a part's texts, and then no others are written.


def topic_scores(run: Run) -> Scores:
    columns = ["topic", "topic_name", "confidence", *(f"share_{topic.id}" for topic in run.topics)]
    return Scores(columns, _topic_cells(run), len(run.numbers))


def scored_texts(store: Store, scores: Scores | None, path: Path, job: Job) -> Exported:
    only = scores.only if scores else None
    sources, total = imports.visible(store), len(texts.numbers(store) if only is None else only)
    if not sources:
        raise TopicloomError("There are no texts to export yet. Import a file first.")
    theirs, ours = imports.column_names(store), scores.columns if scores else []
    # Answers refer to ids, so the ids are given unless one column of the user's already has them.
    with_ids = {source.roles.id for source in sources} != {sources[0].roles.id or ""}

    def rows() -> Rows:
        # A run holds the first texts, since later imports only add to the end.
        scored, blank = scores.cells if scores else iter([]), [None] * len(ours)
        for done, text in enumerate(
            texts.everything(store) if only is None else texts.by_number(store, only)
        ):
            if done % 1000 == 0:
                job.progress("Exporting texts", done / total)
            cells = [text.cells.get(name, ABSENT) for name in theirs]
            yield cells + next(scored, blank) + [text.id] * with_ids

    write(store, path, beside(theirs, ours + ["id"] * with_ids), rows())
    if scores and (newer := total - scores.texts):
        return Exported(total, f"No result yet for {counted(newer, 'newer text')}: fit again.")
    return Exported(total)


def _topics(store: Store, run: Run, path: Path) -> Exported:
    rows = [
        [
            topic.id,
            topic.name,
            topic.size,
            round(topic.share, 4),
            ", ".join(topic.words),
            "".join(text.text for text in texts.by_number(store, topic.typical[:1])),
        ]
        for topic in run.topics
    ]
    write(store, path, ["topic", "topic_name", "texts", "share", "words", "typical_text"], rows)
    return Exported(len(rows))


def _pairs(store: Store, path: Path) -> Exported:
    rows = [
        [a.id_a, a.id_b, a.annotator, a.same, a.same_votes, a.different_votes, a.time]
        for a in answers.listed(store)
        if not a.skipped
    ]
    columns = ["id_a", "id_b", "annotator", "same", "same_votes", "different_votes", "time"]
    write(store, path, columns, rows)
    return Exported(len(rows))


def _checks(store: Store, path: Path) -> Exported:
    rows = [[a, b, who, bool(same), *rest] for a, b, who, same, *rest in checks.listed(store)]
    write(store, path, ["id_a", "id_b", "annotator", "same", "chance", "time"], rows)
    return Exported(len(rows))


def export_questions(
    store: Store, pairs: Sequence[Pair], path: Path, annotator: str | None
) -> None:
    rows = [[pair.a.id, pair.b.id, pair.a.text, pair.b.text, annotator, None] for pair in pairs]
    write(store, path, ["id_a", "id_b", "text_a", "text_b", "annotator", "same"], rows)
