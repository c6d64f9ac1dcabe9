"""The window's commands that write a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from topicloom.crowd.settings import STUDY
from topicloom.jobs import Job
from topicloom.records import DIALOGUE_EXPORTS, MAP_EXPORTS, Exported, Round
from topicloom_gui.dialogs import files
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.dialogues.panel import DialoguesPanel
from topicloom_gui.panels.rounds.base import RoundPanel
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom_gui.window import Window


class Exports:
    def __init__(self, window: Window, workspace: Workspace) -> None:
        self._window, self._workspace, self._runner = window, workspace, window.runner

    def handlers(self) -> Handlers:
        workspace, desk = self._workspace, self._window.desk
        kinds = ["texts", "pairs", "checks"] * bool(workspace.roles)
        scorers: dict[str, files.Take] = {}
        if workspace.run:
            kinds.append("topics")
            scorers["predict"] = self._predict
        if workspace.mapping.atlas:
            kinds += MAP_EXPORTS
            scorers["place"] = partial(self._predict, on_map=True)
        if workspace.following.tracking:
            is_shown = desk and isinstance(desk.shown, DialoguesPanel)
            kinds += [kind for kind in DIALOGUE_EXPORTS if kind != "timeline" or is_shown]
        if workspace.following.exists:
            scorers["track"] = self._track
        if round := self._round:
            kinds += ["consensus", "annotators", *["judgments"] * bool(round.id)]
            kinds += ["study"] * (round.kind == STUDY)
        found: Handlers = {f"export_{kind}": partial(self._export, kind) for kind in kinds}
        for name, score in scorers.items():
            found[name] = partial(files.ask_for_texts, self._window, score)
        return found

    @property
    def _round(self) -> Round | None:
        shown = self._window.desk.shown if self._window.desk else None
        return shown.round if isinstance(shown, RoundPanel) else None

    def _export(self, kind: str) -> None:
        project, desk = self._workspace.project, self._window.desk
        layer = desk.map.layer if desk and kind == "map" else None
        dialogue = desk.dialogues.listing.current if desk and kind == "timeline" else None
        round = self._round
        method = desk.shown.method if desk and isinstance(desk.shown, RoundPanel) else None
        name = f"{project.path.stem}-{kind}.{'png' if kind in ('map', 'timeline') else 'csv'}"
        self._write(
            project.path.with_name(name),
            lambda target, job: project.export(kind, target, job, layer, dialogue, round, method),
        )

    def _predict(self, source: Path, on_map: bool = False) -> None:
        name = f"{source.stem}-{'on-map' if on_map else 'with-topics'}.csv"
        score = partial(self._workspace.project.predict_file, source, on_map=on_map)
        self._write(source.with_name(name), lambda target, job: score(target, job=job))

    def _track(self, source: Path) -> None:
        track = partial(self._workspace.project.dialogues.track, source)
        suggested = source.with_name(f"{source.stem}-tracked.csv")
        self._write(suggested, lambda target, job: track(target, job=job))

    def _write(self, suggested: Path, write: Callable[[Path, Job], Exported]) -> None:
        def done(target: Path, exported: Exported) -> None:
            self._window.banner.tell(exported.told(target))

        def start(target: Path) -> None:
            self._runner.start("Exporting", partial(write, target), partial(done, target))

        files.ask_for_export(self._window, suggested, start)
