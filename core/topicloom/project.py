"""The facade that scripts, the command line and the window all call. See docs/python.md.

Any thread may call any method. One that takes a `job` reports progress to it and can be cancelled.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, Self, overload

from topicloom.arrays import Ints
from topicloom.batches.operations import sharing
from topicloom.coding.operations.facade import Codebook
from topicloom.crowd.operations.facade import Crowd
from topicloom.dialogue.operations import fit as tracker_fit
from topicloom.dialogue.operations.facade import Dialogues
from topicloom.dialogue.tracking import Tracking
from topicloom.errors import TopicloomError, require_choice
from topicloom.exchange import exporting, importing
from topicloom.formats.operations import export, predict_file, preview
from topicloom.formats.operations.import_texts import Shape
from topicloom.formats.reading import File, as_file, full_path
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.maps.atlas import SentenceMap
from topicloom.maps.layers import Layer
from topicloom.maps.operations import export as map_export
from topicloom.maps.operations import fit as map_fit
from topicloom.maps.operations.facade import Maps
from topicloom.records import (
    BATCH,
    MAP_MODEL,
    ROLES,
    TRACKER,
    Answer,
    Check,
    Exported,
    ImportReport,
    Pair,
    Preview,
    Roles,
    Round,
    RunInfo,
    Shared,
    Text,
    annotator_name,
)
from topicloom.safekeeping import Backups
from topicloom.store import (
    answers,
    deletions,
    fits,
    imports,
    preferences,
    rounds,
    runs,
    steering,
    texts,
)
from topicloom.store.database import Store
from topicloom.topics.operations import (
    browse,
    checking,
    deleting,
    fit,
    pairs,
    parts,
    predict,
    steer,
    stop_words,
)
from topicloom.topics.operations.cleaning import Cleaner
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.quality import Quality
from topicloom.topics.run import Run
from topicloom.topics.settings import DEFAULT_MODEL, MODELS
from topicloom.topics.trends import Breakdown
from topicloom.trials.operations.facade import Models


class Project:
    def __init__(self, path: File, create: bool = True) -> None:
        self.path = full_path(path)
        self._is_new = not self.path.exists()
        if self._is_new and not create:
            raise TopicloomError(
                f"There is no project at {path}. Check the name, or import a file to create it."
            )
        self._store = Store(self.path)
        self._shelf = Shelf(self._store)
        self.maps = Maps(self._shelf)
        self.dialogues = Dialogues(self._shelf)
        self.models = Models(self._shelf)
        self.codebook = Codebook(self._shelf)
        self.cleaning = Cleaner(self._store)
        self.crowd = Crowd(self._shelf)
        self.backups = Backups(self._store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Also clears out what was cancelled or undone. Everything else is saved already."""
        with suppress(TopicloomError):
            rounds.sweep(self._store)
            runs.sweep(self._store)
            imports.sweep(self._store)
            deletions.sweep(self._store)
        with suppress(TopicloomError):
            if self.backups.is_due:
                self.backups.make()
        self._store.close()
        self._shelf.clear()

    def discard_if_new(self) -> None:
        """Close the project, and delete it if it was just created and got nothing."""
        self.close()
        if self._is_new:
            with Project(self.path) as reopened:
                is_empty = not any(imports.visible(reopened._store, kind) for kind in ROLES)
                is_empty &= not (reopened.crowd.rounds() or reopened.codebook.codes())
            if is_empty:
                self.path.unlink()

    # Files

    @staticmethod
    def preview(
        path: File,
        format: str | None = None,
        job: Job | None = None,
        kind: str | None = None,
        sheet: str | None = None,
    ) -> Preview:
        return preview.preview(
            full_path(path), kind, How(format, sheet, is_preview=True), job or Job()
        )

    def import_file(
        self,
        *paths: File,
        kind: str | None = None,
        text: str | None = None,
        id: str | None = None,
        tag: str | None = None,
        date: str | None = None,
        format: str | None = None,
        annotator: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        job: Job | None = None,
        round: str | None = None,
        known: bool = False,
        sheet: str | None = None,
        update: bool = False,
        questions: Sequence[str] = (),
        join: Sequence[str] = (),
    ) -> ImportReport:
        """All of the files or none. A column left out is guessed, and "" means there is none."""
        named = {k: v for k, v in vars(Roles(text, id, tag, date)).items() if v is not None}
        given = named | dict(columns or {}), How(format, sheet), annotator_name(annotator)
        choices = importing.Choices(*given, round, known, Shape(update, questions, join))
        return importing.import_files(
            self._shelf, list(map(full_path, paths)), kind, choices, job or Job()
        )

    def import_data(self, data: Any, **choices: Any) -> ImportReport:
        """A list of texts or of rows, a DataFrame, or a string as if it were pasted."""
        with as_file(data) as path:
            return self.import_file(path, **choices)

    def export(
        self,
        kind: str,
        path: File,
        job: Job | None = None,
        layer: Layer | None = None,
        dialogue: str | None = None,
        **choices: Any,
    ) -> Exported:
        """The path's ending chooses the format. See docs/files.md for the choices."""
        given = exporting.Choices(layer, dialogue, **choices)
        return exporting.export(self._shelf, kind, full_path(path), given, job or Job())

    def table(self, kind: str, job: Job | None = None, **choices: Any) -> dict[str, list[Any]]:
        """An export as columns by name, which `pandas.DataFrame` takes."""
        return exporting.table(self._shelf, kind, exporting.Choices(**choices), job or Job())

    def save_file(self, path: File, content: bytes) -> None:
        """Whole or not at all, and never over the project or its sources."""
        export.write_bytes(self._store, full_path(path), content)

    def share(
        self,
        folder: File,
        people: Sequence[str] = (),
        round: Round | str = "pairs",
        form: str = "page",
        job: Job | None = None,
        **plan: Any,
    ) -> Shared:
        found = None if str(round).casefold() == "pairs" else self.crowd.round(round)
        given = sharing.Plan(people, form, **plan)
        return sharing.share(self._shelf, found, full_path(folder), given, job or Job())

    def collect(self, *paths: File, job: Job | None = None) -> ImportReport:
        return self.import_file(*paths, kind=BATCH, job=job)

    def export_questions(
        self, questions: Sequence[Pair], path: File, annotator: str | None = None
    ) -> None:
        export.export_questions(self._store, questions, full_path(path), annotator)

    # Texts

    @property
    def columns(self) -> list[str]:
        return imports.column_names(self._store)

    @property
    def roles(self) -> list[Roles]:
        """One for each change to the texts."""
        return [each.roles for each in imports.visible(self._store)]

    def find(
        self,
        search: str = "",
        topic: int | None = None,
        where: Mapping[str, str] | None = None,
        job: Job | None = None,
    ) -> Ints:
        """The numbers of the matching texts. Topic 0 holds those with nothing to read."""
        return browse.find(self._shelf, search, topic, where or {}, job or Job())

    def texts(self, numbers: Iterable[int] | None = None) -> list[Text]:
        if numbers is None:
            return list(texts.everything(self._store))
        return texts.by_number(self._store, numbers)

    def text(self, id: str) -> Text:
        return texts.by_id(self._store, id)

    def delete_texts(self, ids: Sequence[str], job: Job | None = None) -> None:
        """With every judgment of them. Undo brings both back, and closing erases them."""
        deleting.delete(self._store, ids, job or Job())

    def judgments_on(self, ids: Sequence[str]) -> int:
        """How many would go if these texts were deleted."""
        return deletions.judgments_on(self._store, deleting.numbers_of(self._store, ids))

    def characters(self) -> int:
        """The total length of the distinct texts, which is what encoding time depends on."""
        return sum(map(len, {text for _, text in texts.contents(self._store)}))

    def values(self, column: str, job: Job | None = None) -> list[tuple[str, int]]:
        """A column's values and their counts, the commonest first."""
        return browse.values(self._shelf, column, job or Job())

    def stop_words(self, job: Job | None = None) -> list[str]:
        return stop_words.listed(self._shelf, job or Job())

    def edit_stop_words(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        stop_words.edit(self._store, add, remove)

    # Topics

    @overload
    def fit(self, model: Literal["som"], **settings: Any) -> SentenceMap: ...

    @overload
    def fit(self, model: Literal["tracker"], **settings: Any) -> Tracking: ...

    @overload
    def fit(self, model: str = DEFAULT_MODEL, **settings: Any) -> Run: ...

    def fit(
        self,
        model: str = DEFAULT_MODEL,
        *,
        seed: int = 0,
        job: Job | None = None,
        within: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> Run | SentenceMap | Tracking:
        """Goes on from the last fit of this kind if the model, settings and seed are the same."""
        require_choice("model", model, [*MODELS, MAP_MODEL, TRACKER])
        if within is not None:
            return parts.fit_part(self._shelf, model, seed, settings, within, job or Job())
        if model == TRACKER:
            tracker_fit.fit(self._shelf, seed, settings, job or Job())
            return self.dialogues.current
        if model == MAP_MODEL:
            return map_fit.fit(self._shelf, seed, settings, job or Job())
        return fit.fit(self._shelf, model, seed, settings, job or Job())

    def refit(self, job: Job | None = None) -> Run:
        """Bring the current run up to date with the texts, stop words and answers."""
        return fit.refit(self._shelf, job or Job())

    @property
    def run(self) -> Run | None:
        current = self._shelf.current()
        return current.named(self._store) if current else None

    def runs(self) -> list[RunInfo]:
        return fits.listed(self._store)

    @property
    def needs_refit(self) -> bool:
        current = self._shelf.current()
        return current is not None and fit.is_behind(self._shelf, current)

    def predict(self, new_texts: Sequence[str], job: Job | None = None) -> Run:
        return predict.predict(self._shelf, new_texts, job or Job())

    def predict_file(
        self,
        source: File,
        target: File,
        text: str | None = None,
        format: str | None = None,
        job: Job | None = None,
        on_map: bool = False,
        sheet: str | None = None,
    ) -> Exported:
        """With `on_map`, the new texts get shares of the map's nodes instead of topics."""

        def score(new: list[str]) -> export.Scores:
            if on_map:
                return map_export.scores(self.maps.place(new, job))
            return export.topic_scores(self.predict(new, job))

        files = full_path(source), full_path(target)
        return predict_file.predict_file(
            self._store, score, *files, text, How(format, sheet), job or Job()
        )

    def shares_by(self, column: str, job: Job | None = None) -> Breakdown:
        return browse.by_group(self._shelf, column, job or Job())

    def shares_over_time(
        self,
        column: str | None = None,
        period: str | None = None,
        day_first: bool | None = None,
        job: Job | None = None,
    ) -> Breakdown:
        return browse.over_time(self._shelf, column, period, day_first, job or Job())

    # Steering

    def rename_topic(self, topic: int, name: str) -> None:
        """An empty name brings back the suggested one."""
        steer.rename(self._shelf, topic, name)

    def merge_topics(self, topics: Sequence[int], job: Job | None = None) -> Run:
        """Into the first of them."""
        return steer.merge(self._shelf, topics, job or Job())

    def split_topic(self, topic: int, job: Job | None = None) -> Run:
        return steer.split(self._shelf, topic, job or Job())

    def delete_topic(self, topic: int, job: Job | None = None) -> Run:
        """Its texts go to their next topics. Every judgment stays."""
        return steer.delete(self._shelf, topic, job or Job())

    def move_texts(self, ids: Sequence[str], topic: int, job: Job | None = None) -> Run:
        return steer.move(self._shelf, ids, topic, job or Job())

    def release_steering(self) -> None:
        """Later fits are no longer held to the merges, splits and moves made so far."""
        steering.release(self._store)

    # Pairs

    def next_pairs(
        self,
        count: int = 1,
        strategy: str | None = None,
        annotator: str | None = None,
        skip: Iterable[Pair] = (),
        job: Job | None = None,
    ) -> list[Pair]:
        """Pairs that the annotator has not seen. With no annotator, pairs that nobody has."""
        who = None if annotator is None else annotator_name(annotator)
        return pairs.next_pairs(self._shelf, count, strategy, who, skip, job or Job())

    def label_pair(
        self,
        a: str,
        b: str,
        same: bool | None = None,
        annotator: str | None = None,
        same_votes: int | None = None,
        seconds: float | None = None,
    ) -> None:
        """On disk when it returns. It replaces this person's earlier answer to the pair."""
        pairs.label(self._store, a, b, same, same_votes, annotator_name(annotator), seconds)

    def skip_pair(self, a: str, b: str, annotator: str | None = None) -> None:
        pairs.skip(self._store, a, b, annotator_name(annotator))

    def remove_answer(self, a: str, b: str, annotator: str | None = None) -> None:
        pairs.remove(self._store, a, b, annotator_name(annotator))

    def answers(self, annotator: str | None = None) -> list[Answer]:
        return answers.listed(self._store, annotator)

    def has_seen(self, pair: Pair, annotator: str | None = None) -> bool:
        return answers.exists(self._store, pair.a.number, pair.b.number, annotator_name(annotator))

    def doubted_answers(self) -> list[Answer]:
        return pairs.doubted(self._shelf)

    def next_checks(self, count: int = 1, skip: Iterable[Pair] = ()) -> list[Check]:
        return checking.next_checks(self._shelf, count, skip)

    def answer_check(self, check: Check, same: bool | None, annotator: str | None = None) -> None:
        """None skips it."""
        checking.answer(self._shelf, check, same, annotator_name(annotator))

    def quality(self) -> Quality:
        return checking.report(self._shelf)

    # History, and what a window needs

    def undo(self) -> str | None:
        """Reverse the last edit made since the project was opened, and return its label."""
        return self._store.undo()

    def redo(self) -> str | None:
        return self._store.redo()

    @property
    def undo_label(self) -> str | None:
        return self._store.undo_label

    @property
    def redo_label(self) -> str | None:
        return self._store.redo_label

    def notice_changes(self) -> bool:
        """If another program has changed the project, tell the listeners."""
        return self._store.notice_changes()

    def listen(self, listener: Callable[[frozenset[str]], None]) -> None:
        """After each commit it is called, on the writing thread, with the tables that changed."""
        self._store.listeners.append(listener)

    def recall(self, key: str) -> Any:
        return preferences.recall(self._store, key)

    def remember(self, key: str, value: Any) -> None:
        with suppress(TopicloomError):  # Not worth an error in a read-only project.
            preferences.remember(self._store, key, value)
