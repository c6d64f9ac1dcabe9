"""The window's commands that train a model, or change what models read."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from topicloom.dialogue.settings import WORDS
from topicloom.records import MAP_MODEL, TRACKER
from topicloom.text.encoders.catalogue import EncoderUnavailable
from topicloom.topics.settings import WORD_MODEL
from topicloom_gui.dialogs.cleaning import CleaningDialog
from topicloom_gui.dialogs.fit import FitDialog
from topicloom_gui.dialogs.map import MapDialog
from topicloom_gui.dialogs.settings import SettingsDialog
from topicloom_gui.dialogs.stop_words import StopWordsDialog
from topicloom_gui.dialogs.tracker import TrackerDialog
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.coding.panel import CodingPanel
from topicloom_gui.panels.models.panel import ModelsPanel
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom_gui.window import Window

type Settings = dict[str, Any]


class Modelling:
    def __init__(self, window: Window, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def handlers(self) -> Handlers:
        window, workspace, found = self._window, self._workspace, Handlers()
        if tracking := workspace.following.tracking:
            found["train"] = lambda: self._ask(
                TrackerDialog(workspace, tracking, window), self._train
            )
        if workspace.roles:
            found |= {
                "fit": self._ask_fit,
                "fit_guided": partial(self._ask_fit, "guided"),
                "cleaning": lambda: CleaningDialog(workspace, window).open(),
                "make_map": lambda: self._ask(MapDialog(workspace, window), self._make_map),
                "stop_words": lambda: StopWordsDialog(workspace, window).open(),
            }
        if workspace.run:
            found["release"] = self._release
        return found

    def _ask(self, dialog: SettingsDialog, start: Callable[[Settings], None]) -> None:
        dialog.accepted.connect(self._window.banner.hide)
        dialog.accepted.connect(lambda: start(dialog.settings))
        dialog.open()

    def _ask_fit(self, model: str | None = None) -> None:
        dialog = FitDialog(self._workspace, model, self._window)
        self._ask(dialog, lambda settings: self.fit(dialog.model, settings))

    def _go_to(self, panel: str) -> None:
        if self._window.desk:
            self._window.desk.go_to(panel)

    def fit(self, model: str, settings: Settings) -> None:
        self._workspace.fit(model, settings)
        if (desk := self._window.desk) and not isinstance(desk.shown, ModelsPanel | CodingPanel):
            desk.go_to("topics")

    def _make_map(self, settings: Settings) -> None:
        self._workspace.mapping.make(settings)
        self._go_to("map")

    def _train(self, settings: Settings) -> None:
        self._workspace.following.make(settings)
        self._go_to("dialogues")

    def _release(self) -> None:
        if self._workspace.attempt(self._workspace.project.release_steering):
            self._workspace.said.emit("Later fits are free of your merges, splits and moves.")

    def explain_failure(self, model: str, error: Exception, settings: Settings) -> None:
        """Without an encoder, there is always a model that needs none."""
        shared: Settings = {name: settings[name] for name in ("topics", "seed") if name in settings}
        offer = {
            MAP_MODEL: ("Use doc2vec", partial(self._make_map, settings | {"encoder": "doc2vec"})),
            TRACKER: ("Use words alone", partial(self._train, settings | {"encoder": WORDS})),
        }.get(model, ("Use the word-based model", partial(self.fit, WORD_MODEL, shared)))
        if isinstance(error, EncoderUnavailable):
            self._window.banner.tell(str(error), "problem", offer)
        else:
            self._window.report(error)
