"""The window's commands that concern a whole project: open and import."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs
from PySide6.QtWidgets import QApplication

from topicloom.dialogue.settings import WORDS
from topicloom.errors import TopicloomError, UnlikeTexts
from topicloom.formats.reading import as_file
from topicloom.jobs import Job
from topicloom.project import Project
from topicloom.records import ADDED, ANSWERS, ImportReport
from topicloom.safekeeping import Backups
from topicloom.topics.settings import WORD_MODEL
from topicloom.wording import counted
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.base import ask_for_text
from topicloom_gui.dialogs.import_preview import ImportDialog
from topicloom_gui.exporting import Exports
from topicloom_gui.modelling import Modelling
from topicloom_gui.organising import Organising
from topicloom_gui.safekeeping import restorer
from topicloom_gui.workspace import Workspace
from topicloom_resources import SAMPLES

if TYPE_CHECKING:
    from topicloom_gui.window import Window

_SHOWN_IN = {"dialogues": "dialogues", "articles": "dialogues", "codebook": "coding"}


def _sample_path() -> Path:
    folder = platformdirs.user_data_path("Topicloom", appauthor=False, ensure_exists=True)
    return folder / f"Sample{files.SUFFIX}"


class Commands:
    def __init__(self, window: Window) -> None:
        self._window, self._runner = window, window.runner
        self._pasted = ExitStack()

    @property
    def _workspace(self) -> Workspace | None:
        return self._window.desk.workspace if self._window.desk else None

    def handlers(self) -> dict[str, Callable[[], object]]:
        window, workspace = self._window, self._workspace
        found: dict[str, Callable[[], object]] = {
            "import": partial(files.ask_for_texts, window, self.preview_import),
            "import_folder": partial(files.ask_for_folder, window, self.preview_import),
            "import_answers": partial(
                files.ask_for_texts, window, partial(self.preview_import, kind=ANSWERS)
            ),
            "import_article_folder": partial(
                files.ask_for_folder, window, partial(self.preview_import, kind="articles")
            ),
            "cluster": self._ask_cluster,
            "paste": self._paste,
            "open": partial(files.ask_for_project, window, self.open_project),
            "sample": self.open_sample,
        }
        for kind in ("dialogues", "articles", "codebook"):
            preview = partial(self.preview_import, kind=kind)
            found[f"import_{kind}"] = partial(files.ask_for_texts, window, preview)
        if workspace:
            for area in (Exports, Organising, Modelling):
                found |= area(window, workspace).handlers()
        return found

    def _ask_cluster(self) -> None:
        def take(address: str) -> None:
            self._runner.scheduler = address.strip() or None

        hint = (
            "Until you quit, texts are sent there for encoding and trials. Empty it to work here."
        )
        ask_for_text(
            self._window, "Dask scheduler’s address", hint, self._runner.scheduler or "", take
        )

    def _paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open_paths([Path(url.toLocalFile()) for url in content.urls()])
        elif content and content.text().strip():
            self._pasted.close()
            self.preview_import(self._pasted.enter_context(as_file(content.text())), is_pasted=True)
        else:
            self._window.banner.tell("The clipboard holds no text. Copy some cells or lines first.")

    def open_paths(self, paths: list[Path]) -> None:
        if len(paths) == 1:
            self.open_path(paths[0])
        elif self._workspace and all(
            each.suffix.lower() in (".json", files.SUFFIX) for each in paths
        ):
            Organising(self._window, self._workspace).collect(paths)
        else:
            self._window.banner.tell("Drop one file at a time, or a folder or zip of them.")

    def open_path(self, path: Path) -> None:
        (self.open_project if path.suffix.lower() == files.SUFFIX else self.preview_import)(path)

    def open_project(self, path: Path, create: bool = False) -> Workspace | None:
        if self._workspace and self._workspace.project.path == path.absolute():
            return self._workspace
        try:
            return self._window.show_project(Project(path, create))
        except TopicloomError as error:
            offer = "Restore a backup…", restorer(self._window, path)
            self._window.banner.tell(str(error), "problem", offer if Backups.of(path) else None)
            return None

    def open_sample(self) -> None:
        workspace = self.open_project(_sample_path(), create=True)
        if workspace is None:
            return

        def prepare(job: Job) -> bool:
            project = workspace.project
            for kind, path in SAMPLES.items():
                project.import_file(path, kind=kind, job=job)
            if project.dialogues.current.settings is None:
                project.fit("tracker", encoder=WORDS, job=job)
            return project.run is None

        def fit(needed: bool) -> None:
            if needed:
                Modelling(self._window, workspace).fit(WORD_MODEL, {"topics": 8})
                self._window.banner.tell(
                    "The sample starts with the word-based model, which needs no download. "
                    "Guided topics are more accurate, and learn more from each answer.",
                    offer=("Try guided topics…", self._window.acts["fit_guided"].trigger),
                )

        self._runner.start("Opening the sample", prepare, fit)

    def preview_import(self, path: Path, kind: str | None = None, is_pasted: bool = False) -> None:
        current = self._workspace.project.path if self._workspace else None
        if current == _sample_path() and kind not in (ANSWERS, "codebook"):
            current = None
        dialog = ImportDialog(path, self._runner, current, kind, self._window, is_pasted)
        if self._workspace:
            dialog.offer_rounds([each.name for each in self._workspace.rounds])
        dialog.accepted.connect(lambda: self._import(path, dialog.project_path, dialog.choices))
        dialog.open()

    def _import(self, path: Path, project_path: Path, choices: dict[str, Any]) -> None:
        is_new, kind = not project_path.exists(), choices["kind"]
        workspace = self.open_project(project_path, create=True)
        if workspace is None:
            return

        def done(report: ImportReport) -> None:
            offer = None if workspace.run else ("Find topics…", self._window.acts["fit"].trigger)
            if kind != "texts" and self._window.desk:
                offer = None
                self._window.desk.go_to(_SHOWN_IN.get(kind, "annotators"))
            message = " ".join([f"Added {counted(report.added, ADDED[kind])}.", *report.details()])
            self._window.banner.tell(message, offer=offer)

        def failed(error: Exception) -> None:
            if is_new:
                self._window.close_project()
                workspace.project.discard_if_new()
            if isinstance(error, UnlikeTexts):
                replace = partial(self._import, path, project_path, choices | {"update": True})
                self._window.banner.tell(
                    f"Nothing was imported. {error}", "problem", ("Replace the old texts", replace)
                )
            elif isinstance(error, TopicloomError):
                again = "Change the columns…", partial(self.preview_import, path, kind)
                self._window.banner.tell(f"Nothing was imported. {error}", "problem", again)
            else:
                self._window.report(error)

        def work(job: Job) -> ImportReport:
            # Building the first panel takes twice as long while a job competes for Python.
            time.sleep(0.1 * is_new)
            return workspace.project.import_file(
                path, job=job, annotator=workspace.annotator, **choices
            )

        self._window.banner.hide()
        self._runner.start("Importing", work, done, failed)
