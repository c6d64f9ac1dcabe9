"""The codebook, with each code's count."""

from functools import partial

from topicloom.records import Code, CodeCount
from topicloom.topics.tally import Tally
from topicloom_gui.actions import Actions
from topicloom_gui.dialogs.base import confirm
from topicloom_gui.dialogs.coding import CodeDialog
from topicloom_gui.dialogs.picker import Picker
from topicloom_gui.jobs import Latest
from topicloom_gui.panels.base import Handlers
from topicloom_gui.panels.rounds.base import RoundView
from topicloom_gui.widgets.basic import ActionButton, button, label, row, stack, under_tabs
from topicloom_gui.widgets.rows import RowTable
from topicloom_gui.workspace import Workspace


class Book(RoundView):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(workspace)
        self.table, self.note = RowTable("Codebook"), label(role="muted", wrap=True)
        names = "new_code", "code_texts", "edit_code", "merge_codes", "remove_code"
        self.fit = button("Let the model code the rest…", actions["fit_guided"].trigger, "primary")
        top = row(*(ActionButton(actions[name]) for name in names), None, self.fit)
        layout = stack(top, self.table, self.note, gap=10)
        self.tally: Tally | None = None
        self._import = ActionButton(actions["import_codebook"])
        top.insertWidget(1, self._import)
        self.addWidget(under_tabs(layout))
        self.setFocusProxy(self.table)
        self._query = Latest(workspace.runner, self._show)
        self.table.chosen.connect(self.handlers_changed)
        self.table.activated.connect(actions["edit_code"].trigger)
        workspace.topics_changed.connect(self.invalidate)

    def refresh(self) -> None:
        book = self.workspace.project.codebook
        self._query.ask(lambda job: (tally := book.tally(job), tally.counts))

    def _show(self, counted: tuple[Tally, list[CodeCount]]) -> None:
        self.tally = tally = counted[0]
        found = list(zip(tally.coded.book, counted[1], strict=True))

        def cells(each: tuple[Code, CodeCount]) -> list[str]:
            name, *figures = each[1].cells()
            return [name, each[0].definition, *figures]

        run, (name, *figures) = self.workspace.run, CodeCount.HEADINGS
        self.table.show_rows(
            [name, "Definition", *figures], found, cells, None, lambda e: e[0].topic
        )
        self.fit.setVisible(bool(found and self.workspace.roles) and not (run and run.encoder))
        self._import.setVisible(not found)
        self.note.setText(
            f"{tally.summary} A range shows the model’s own doubt, and is rough until each code "
            "has five coded texts."
            if found
            else "No codes yet. A code needs only a name, a definition or an example."
        )

    def handlers(self) -> Handlers:
        if self.table.current is None or (tally := self.tally) is None:
            return {}
        code, workspace = self.table.current[0], self.workspace
        remove = partial(workspace.attempt, partial(workspace.project.codebook.remove, code.name))
        question = (
            f"Remove “{code.name}”? Its texts lose this code. They get it back if you undo, "
            "or add a code of the same name."
        )

        def edit() -> None:
            CodeDialog(workspace, code, self).open()

        def join(into: str) -> None:
            if workspace.attempt(lambda: workspace.project.codebook.merge(into, code.name)):
                workspace.said.emit(f"Merged “{code.name}” into “{into}”.")

        def merge() -> None:
            Picker(self, f"Merge “{code.name}” into:", others, join).open()

        others = [each.name for each in tally.coded.book if each.topic != code.topic]
        return {
            **dict.fromkeys(("merge", "merge_codes") * bool(others), merge),
            "code_texts": lambda: workspace.show_only.emit(tally.numbers(code)),
            "edit_code": edit,
            "rename": edit,
            **dict.fromkeys(
                ("delete", "remove_code"), partial(confirm, self, "Remove", question, remove)
            ),
        }
