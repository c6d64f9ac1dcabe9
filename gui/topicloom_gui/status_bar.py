"""The running job, with its time left and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QStatusBar

from topicloom.text.scripts import with_isolated_quotes
from topicloom.wording import one_line
from topicloom_gui.jobs import Runner, Task
from topicloom_gui.widgets.basic import button, framed, label, row

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, runner: Runner, cancel: QAction) -> None:
        super().__init__()
        self._runner, self._cancel = runner, cancel
        self.stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self._job = framed(row(self.stage, self._bar, button("Cancel", cancel.trigger, "link")))
        self.addPermanentWidget(self._job)
        self.setMinimumHeight(self._job.sizeHint().height() + 8)
        self._job.hide()
        # A job that ends before the first tick never flickers into view.
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._refresh)
        runner.changed.connect(self._watch)
        cancel.triggered.connect(self._cancel_shown)
        self._watch()

    def say(self, message: str) -> None:
        self.showMessage(with_isolated_quotes(one_line(message, 200)), 8000)

    def _shown(self) -> list[Task]:
        return [task for task in self._runner.tasks if task.title and not task.job.cancelled]

    def _watch(self) -> None:
        self._cancel.setEnabled(bool(self._shown()))
        if not self._shown():
            self._timer.stop()
            self._job.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        if not self._shown():
            self._watch()
            return
        first, *others = self._shown()
        progress = first.progress
        parts = [one_line(progress.stage or first.title or "", 60), progress.time_left]
        self.stage.setText(" · ".join(filter(None, [*parts, f"{len(others)} more" * bool(others)])))
        self._bar.setMaximum(0 if progress.fraction is None else _STEPS)
        self._bar.setValue(round((progress.fraction or 0) * _STEPS))
        self._job.show()

    def _cancel_shown(self) -> None:
        for task in self._shown()[:1]:
            task.job.cancel()
            self.say(f"Cancelled: {(task.title or '').lower()}.")
        self._watch()
