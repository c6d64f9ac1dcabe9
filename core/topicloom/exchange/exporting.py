"""Every export, by its name and its file's ending."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topicloom.coding.operations import export as coded
from topicloom.coding.operations.facade import Codebook
from topicloom.crowd.operations.facade import Crowd
from topicloom.dialogue.operations import export as dialogue_export
from topicloom.dialogue.operations.facade import Dialogues
from topicloom.dialogue.tracking import Tracking
from topicloom.drafts import replacing
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.operations import export as tables
from topicloom.formats.operations import respondents
from topicloom.jobs import Job
from topicloom.maps.layers import Layer
from topicloom.maps.operations import export as map_export
from topicloom.maps.operations.facade import Maps
from topicloom.records import (
    ALL_EXPORTS,
    CHARTED,
    DIALOGUE_EXPORTS,
    MAP_EXPORTS,
    ROUND_EXPORTS,
    Exported,
    Round,
)
from topicloom.report.operations import figures, page
from topicloom.store import preferences, runs
from topicloom.topics.operations import browse, catalogue, fit
from topicloom.topics.operations.shelf import Shelf


@dataclass(frozen=True)
class Choices:
    layer: Layer | None = None
    dialogue: str | None = None
    round: Round | str | None = None
    method: str | None = None
    by: str | Sequence[str] | None = None
    period: str | None = None
    day_first: bool | None = None
    run: int | str | None = None

    @property
    def columns(self) -> Sequence[str] | None:
        return [self.by] if isinstance(self.by, str) else self.by or None


def export(shelf: Shelf, kind: str, path: Path, given: Choices, job: Job) -> Exported:
    require_choice("table", kind, ALL_EXPORTS)
    store = shelf.store
    tables.require_replaceable(store, path)
    if path.suffix.lower() in (".png", ".svg") and kind not in CHARTED:
        raise TopicloomError(f"“{kind}” is only a table. These have charts: {', '.join(CHARTED)}.")
    if kind in (*MAP_EXPORTS, "report") and (maps := Maps(shelf)).needs_update:
        maps.update(job)
    if (
        kind in ("texts", "respondents", "counts", "report")
        and Codebook(shelf).codes()
        and shelf.current()
    ):
        # A person's latest codes must not be missing from what is handed on.
        fit.refit(shelf, job)
    exported = _export(shelf, kind, path, given, job)
    if kind in ("texts", "topics", "shares", "report") and (current := shelf.current()):
        with suppress(TopicloomError):  # A read-only project can still be exported.
            runs.keep(store, current.id)
    return exported


def table(shelf: Shelf, kind: str, given: Choices, job: Job) -> dict[str, list[Any]]:
    from pyarrow.parquet import read_table

    require_choice(
        "table", kind, [k for k in ALL_EXPORTS if k not in ("report", "map", "timeline")]
    )
    with TemporaryDirectory() as folder:
        export(shelf, kind, path := Path(folder, "table.parquet"), given, job)
        return dict(read_table(path).to_pydict())


def _tracking(shelf: Shelf, job: Job) -> Tracking:
    own = Dialogues(shelf)
    return own.update(job) if own.needs_update else own.current


def _export(shelf: Shelf, kind: str, path: Path, given: Choices, job: Job) -> Exported:
    store = shelf.store
    day_first = (
        preferences.recall(store, "day first") if given.day_first is None else given.day_first
    )
    if kind == "report":
        if path.suffix.lower() not in (".html", ".htm"):
            raise TopicloomError(f"The report is a web page. End {path.name} in .html.")
        content = page.report(shelf, _tracking(shelf, job), given.columns, day_first, job)
        with replacing(path) as draft:
            draft.write_text(content, "utf-8")
        return Exported(0, what="the report")
    if kind == "shares":
        return _shares(shelf, path, given, day_first, job)
    if kind in MAP_EXPORTS:
        return map_export.export(shelf, kind, path, given.layer, job)
    if path.suffix.lower() in (".png", ".svg") and kind != "timeline":
        tables.write_picture(store, path, _chart(shelf, kind, given, job))
        return Exported(0, what="the chart")
    if kind in ROUND_EXPORTS:
        return Crowd(shelf).export(kind, path, given.round, given.method, job)
    if kind in DIALOGUE_EXPORTS:
        return dialogue_export.write(store, _tracking(shelf, job), kind, path, given.dialogue, job)
    if kind in ("codebook", "counts"):
        if given.by:
            raise TopicloomError("Counts cover all texts. For codes by a column, export “shares”.")
        return coded.book_table(shelf, kind, path, job)
    info = catalogue.find(shelf, given.run) if given.run or shelf.current() else None
    run = catalogue.run_of(shelf, info) if info else None
    if kind not in ("texts", "respondents"):
        return tables.export(store, run, kind, path, job)
    scores = tables.topic_scores(run) if run else None
    if info and scores and run and info.part:
        return tables.scored_texts(store, scores._replace(only=run.numbers), path, job)
    write = tables.scored_texts if kind == "texts" else respondents.write
    return write(store, coded.with_codes(shelf, scores, job), path, job)


def _chart(shelf: Shelf, kind: str, given: Choices, job: Job) -> str:
    crowd = Crowd(shelf)
    if kind == "topics":
        return figures.topics(catalogue.run_of(shelf, catalogue.find(shelf, given.run)))
    if kind == "study":
        return figures.study(crowd.round(given.round).name, crowd.findings(given.round))
    if kind == "annotators":
        return figures.annotators(crowd.consensus(given.round, given.method, job))
    return figures.transitions(_tracking(shelf, job))


def _shares(shelf: Shelf, path: Path, given: Choices, day_first: bool | None, job: Job) -> Exported:
    run, (column, *more) = shelf.required().named(shelf.store), given.columns or [""]
    if more:
        raise TopicloomError("Shares go by one column at a time. Name one.")
    if column:
        found = browse.by_group(shelf, column, job)
    else:
        found = browse.over_time(shelf, None, given.period, day_first, job)
    if path.suffix.lower() in (".png", ".svg"):
        tables.write_picture(shelf.store, path, figures.shares(run, found, column))
        return Exported(0, what="the chart")
    rows = [
        [label, topic.id, topic.name, count, round(share, 4)]
        for label, counts, shares in zip(
            found.labels, found.counts.tolist(), found.shares.tolist(), strict=True
        )
        for topic, count, share in zip(run.topics, counts, shares, strict=True)
    ]
    columns = tables.beside([found.period or column], ["topic", "topic_name", "texts", "share"])
    tables.write(shelf.store, path, columns, rows)
    return Exported(len(rows))
