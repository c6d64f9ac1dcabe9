"""The window's commands that set up work for people: rounds and studies."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from topicloom.jobs import Job
from topicloom.records import Round
from topicloom_gui.dialogs.rounds import RoundDialog, StudyDialog
from topicloom_gui.panels.base import Handlers
from topicloom_gui.workspace import Workspace

if TYPE_CHECKING:
    from topicloom_gui.window import Window


def handlers(window: Window, workspace: Workspace) -> Handlers:
    crowd = workspace.project.crowd
    found: Handlers = {
        "new_round": partial(_ask, window, workspace, RoundDialog, crowd.new_round, "proportions")
    }
    if workspace.run or workspace.mapping.atlas:
        found["new_study"] = partial(
            _ask, window, workspace, StudyDialog, crowd.new_study, "studies"
        )
    return found


def _ask(
    window: Window,
    workspace: Workspace,
    kind: type[RoundDialog | StudyDialog],
    make: Callable[..., Round],
    panel: str,
) -> None:
    """The dialog stays until the round is made, so that a mistake loses nothing that was typed."""
    dialog = kind(workspace, window)
    dialog.run(
        workspace.runner,
        "Making the round",
        lambda: partial(_make, make, dialog.choices),
        lambda _: window.desk.go_to(panel) if window.desk else None,
    )


def _make(make: Callable[..., Round], choices: dict[str, Any], job: Job) -> Round:
    return make(job=job, **choices)
