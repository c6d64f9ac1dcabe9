"""One open project: the state that all panels share, kept in step with the file."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.project import Project
from topicloom.records import Roles, annotator_name
from topicloom.topics.run import Run, Topic
from topicloom_gui.following import Following
from topicloom_gui.jobs import Latest, Runner, Task
from topicloom_gui.mapping import Mapping

_JUDGED = {"rounds", "items", "judgments", "left_out", "known_pairs", "codes"}
_SHOWN = {"imports", "fits", "runs", "topic_names", "codes"}
_FITTED = {"imports", "stop_words", "answers", "fits", "preferences", *_JUDGED}


class Workspace(QObject):
    texts_changed = Signal()
    topics_changed = Signal()
    answers_changed = Signal()
    runs_changed = Signal()
    rounds_changed = Signal()
    annotator_changed = Signal()
    history_changed = Signal()
    stepped_back_or_forth = Signal()
    fit_failed = Signal(str, object, object)  # The model, the error, and the settings asked for.
    said = Signal(str)
    show_texts = Signal(object, object)  # A topic id or None, and a text number or None.
    show_only = Signal(object)  # Text numbers.
    show_on_map = Signal(object)  # A text.

    def __init__(self, project: Project, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self.project, self.runner = project, runner
        self.roles: list[Roles] = project.roles
        self.columns = project.columns
        self.rounds = project.crowd.rounds()
        self.has_codes = bool(project.codebook.codes())
        self.run: Run | None = None
        self.loaded = False
        self.sketch: list[Topic] | None = None  # Topics that are still forming.
        self.fitting: Task | None = None
        self.refitting: Task | None = None
        self.annotator = annotator_name(project.recall("annotator"))
        self._closed, self._refit_wanted = False, True
        self._loader = Latest(runner, self._show)
        self.mapping = Mapping(project, project.maps, runner, self)
        self.following = Following(project, project.dialogues, runner, self)
        project.listen(lambda tables: runner.post(lambda: self._changed(tables)))
        self._load()

    @property
    def other_columns(self) -> list[str]:
        """Those that could put texts in groups."""
        used = {name for each in self.roles for name in (each.text, each.id, each.date)}
        return [name for name in self.columns if name not in used]

    def close(self) -> None:
        self._closed = True
        self.runner.stop_all()
        self.project.close()

    def attempt(self, edit: Callable[[], object]) -> bool:
        """Make a quick edit. If it fails, the user is told, and nothing may show it as made."""
        try:
            edit()
        except TopicloomError as error:
            self.runner.failed.emit(error)
            return False
        return True

    def answer_as(self, name: str) -> None:
        self.annotator = annotator_name(name)
        self.project.remember("annotator", self.annotator)
        self.annotator_changed.emit()
        self.answers_changed.emit()

    def step(self, back: bool) -> None:
        project = self.project
        label = project.undo_label if back else project.redo_label
        if label and self.attempt(project.undo if back else project.redo):
            self.said.emit(f"{'Undone' if back else 'Redone'}: {label.lower()}.")
            self.stepped_back_or_forth.emit()
            self.history_changed.emit()

    def _changed(self, tables: frozenset[str]) -> None:
        if self._closed:
            return
        self.history_changed.emit()
        self.mapping.notice(tables)
        self.following.notice(tables)
        if tables & {"answers", "checks", "left_out"}:
            self.answers_changed.emit()
        if tables & _JUDGED:
            self.rounds = self.project.crowd.rounds()
            self.has_codes = bool(self.project.codebook.codes())
            self.rounds_changed.emit()
        if tables & _SHOWN:
            self._load()
            self.runs_changed.emit()
        if tables & _FITTED:
            self._refit_wanted = True
            self._catch_up()

    def _load(self) -> None:
        project = self.project
        self._loader.ask(lambda _: (project.roles, project.columns, project.run))

    def _show(self, state: tuple[list[Roles], list[str], Run | None]) -> None:
        old, old_roles, first = self.run, self.roles, not self.loaded
        self.roles, self.columns, self.run = state
        self.loaded, new = True, self.run
        if self.roles != old_roles:
            self.texts_changed.emit()
        if first or (old and (old.id, old.topics)) != (new and (new.id, new.topics)):
            self.topics_changed.emit()
        self._catch_up()

    def _catch_up(self) -> None:
        """One refit at a time takes in every change so far. Cancelled, it waits for the next."""
        if not self._refit_wanted or self.refitting or self.run is None:
            return
        self._refit_wanted, project = False, self.project

        def ended() -> None:
            self.refitting = None
            self._catch_up()

        def done(run: Run | bool) -> None:
            if isinstance(run, Run) and abs(len(run.topics) - before) > 2:
                self.said.emit(f"The answers suggest {len(run.topics)} topics, not {before}.")

        before = len(self.run.topics)
        self.refitting = self.runner.start(
            "Updating topics",
            lambda job: project.needs_refit and project.refit(job),
            done,
            ended=ended,
        )

    def fit(self, model: str, settings: dict[str, Any]) -> None:
        if self.fitting:
            self.fitting.job.cancel()
        project, before = self.project, self.run

        def work(job: Job) -> Run:
            return project.fit(model, job=job, **settings)

        def sketched(topics: list[Topic]) -> None:
            if self.fitting is task:
                self.sketch = topics
                self.topics_changed.emit()

        def done(run: Run) -> None:
            self.run = run
            unchanged = before and before.id == run.id
            self.said.emit(
                "These are the topics for those settings. Another seed gives another try."
                if unchanged
                else f"Found {len(run.topics)} topics."
            )

        def ended() -> None:
            if self.fitting is task:
                self.fitting = self.sketch = None
                self.topics_changed.emit()

        self.fitting = task = self.runner.start(
            "Finding topics",
            work,
            done,
            lambda error: self.fit_failed.emit(model, error, settings),
            ended,
            sketched,
        )
        self.topics_changed.emit()
