"""The window's commands that write a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topicloom.crowd.settings import STUDY
from topicloom.errors import AmbiguousDates
from topicloom.jobs import Job
from topicloom.records import CHARTED, DIALOGUE_EXPORTS, MAP_EXPORTS, RESPONDENT, Exported
from topicloom_gui import saving_charts
from topicloom_gui.dialogs import files
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.organising import opener
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.dialogues.panel import DialoguesPanel
from topicloom_gui.panels.map.panel import MapPanel
from topicloom_gui.panels.rounds.base import RoundPanel
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom_gui.window import Window

_ORDERS = ("The day", "The month")


class Exports:
    def __init__(self, window: Window, workspace: Workspace) -> None:
        self._window, self._workspace, self._runner = window, workspace, window.runner

    def handlers(self) -> Handlers:
        workspace, desk = self._workspace, self._window.desk
        kinds = ["texts", "pairs", "checks", "codebook", "counts"] * bool(workspace.roles)
        kinds += ["respondents"] * (RESPONDENT in workspace.columns)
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
        if round := desk and desk.round:
            kinds += ["consensus", "annotators", *["judgments"] * bool(round.id)]
            kinds += ["study"] * (round.kind == STUDY)
        found: Handlers = {f"export_{kind}": partial(self._export, kind) for kind in kinds}
        if "turns" in kinds:
            found.setdefault("export_texts", found["export_turns"])
        found["save_chart"] = partial(saving_charts.ask, self._window, workspace)
        if desk and isinstance(desk.shown, MapPanel) and "map" in kinds:
            found["save_chart"] = found["export_map"]
        if workspace.run:
            found["export_shares"] = self._ask_shares
        if (
            workspace.run
            or workspace.rounds
            or workspace.mapping.atlas
            or workspace.following.tracking
        ):
            found["export_report"] = partial(self._export, "report")
        for name, score in scorers.items():
            found[name] = partial(files.ask_for_texts, self._window, score)
        return found

    def _ask_shares(self) -> None:
        workspace = self._workspace
        over_time = "Time" * any(each.date for each in workspace.roles)
        names = workspace.other_columns
        Picker(
            self._window,
            "Topic shares by:",
            names,
            partial(self._export, "shares"),
            nothing=over_time,
        ).open()

    def _export(self, kind: str, by: str | None = None) -> None:
        project, desk = self._workspace.project, self._window.desk
        assert desk
        choices: dict[str, Any] = {
            "layer": desk.map.layer if kind == "map" else None,
            "dialogue": desk.dialogues.listing.current if kind == "timeline" else None,
            "round": desk.round,
            "method": desk.shown.method if isinstance(desk.shown, RoundPanel) else None,
            "by": by or None,
        }
        ending = {"map": "png", "timeline": "png", "report": "html"}.get(kind, "csv")
        self._write(
            project.path.with_name(f"{project.path.stem}-{kind}.{ending}"),
            lambda target, job: project.export(kind, target, job, **choices),
            kind in CHARTED,
        )

    def _predict(self, source: Path, on_map: bool = False) -> None:
        name = f"{source.stem}-{'on-map' if on_map else 'with-topics'}.csv"
        score = partial(self._workspace.project.predict_file, source, on_map=on_map)
        self._write(source.with_name(name), lambda target, job: score(target, job=job))

    def _track(self, source: Path) -> None:
        track = partial(self._workspace.project.dialogues.track, source)
        suggested = source.with_name(f"{source.stem}-tracked.csv")
        self._write(suggested, lambda target, job: track(target, job=job))

    def _write(
        self, suggested: Path, write: Callable[[Path, Job], Exported], has_chart: bool = False
    ) -> None:
        window = self._window

        def done(target: Path, exported: Exported) -> None:
            window.banner.tell(exported.told(target), offer=("Open it", opener(target)))

        def failed(target: Path, error: Exception) -> None:
            def answered(order: str) -> None:
                self._workspace.project.remember("day first", order == _ORDERS[0])
                start(target)

            if isinstance(error, AmbiguousDates):
                Picker(
                    window, "In dates such as 01/02/2026, which comes first?", _ORDERS, answered
                ).open()
            else:
                window.report(error)

        def start(target: Path) -> None:
            self._runner.start(
                "Exporting", partial(write, target), partial(done, target), partial(failed, target)
            )

        files.ask_for_export(window, suggested, start, has_chart)
