"""`Project.dialogues`: tracking, labelling and measuring dialogues. See docs/dialogues.md."""

from collections.abc import Iterable, Mapping
from typing import Any

from topicloom.dialogue.evaluation import Evaluation
from topicloom.dialogue.live import Live
from topicloom.dialogue.operations import contents, evaluate, export, fit, labelling, stored
from topicloom.dialogue.operations.contents import Contents
from topicloom.dialogue.tracking import Tracking
from topicloom.dialogue.turns import Tracker
from topicloom.formats.operations import export as tables
from topicloom.formats.reading import File, full_path
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import Exported
from topicloom.store import dialogues, imports
from topicloom.topics.operations.shelf import Shelf


class Dialogues:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._store = shelf, shelf.store

    @property
    def _now(self) -> Contents:
        return contents.now(self._shelf, Job())

    @property
    def current(self) -> Tracking:
        """Today's labels, with the predictions of the last training."""
        tracker = stored.current(self._shelf)
        return stored.tracking(self._now, tracker)

    @property
    def any_imported(self) -> bool:
        return bool(imports.visible(self._store, "dialogues"))

    @property
    def needs_update(self) -> bool:
        found = stored.current(self._shelf)
        return found is not None and fit.is_behind(self._shelf, found, Job())

    def update(self, job: Job | None = None) -> Tracking:
        """Take in new labels, dialogues and articles."""
        fit.update(self._shelf, job or Job())
        return self.current

    def _follower(self, job: Job) -> tuple[Tracker, list[str], list[str]]:
        last, now = stored.required(self._shelf), self._now
        names = zip(last.summary["class_ids"], last.summary["classes"], strict=True)
        classes = [now.labels.names.get(id, name) for id, name in names]
        return fit.follower(self._shelf, last, job), classes, now.articles.titles

    def live(self, after: str | None = None, job: Job | None = None) -> Live:
        """As last trained. With `after`, it goes on from the end of that dialogue."""
        live = Live(*self._follower(job or Job()), after or "")
        if after is not None:
            transcript = self._now.transcript
            rows, turns = transcript.rows_of(after), transcript.turns
            own = slice(rows.start, rows.stop)
            live.feed_all(turns.texts[own], turns.speakers[own], job)
        return live

    def track(
        self,
        source: File,
        target: File,
        columns: Mapping[str, str | None] | None = None,
        format: str | None = None,
        job: Job | None = None,
        sheet: str | None = None,
    ) -> Exported:
        """Write a file of dialogues again with predictions. Nothing is added to the project."""
        job, path = job or Job(), full_path(target)
        script = export.read_for_tracking(
            full_path(source), path, columns or {}, How(format, sheet), job
        )
        fit.update(self._shelf, job)
        return export.track(self._store, script, path, *self._follower(job), job)

    def evaluate(self, thesis: bool = False, job: Job | None = None, **settings: Any) -> Evaluation:
        """With `thesis`, every network of its table 6.6 is trained and measured too."""
        return evaluate.evaluate(self._shelf, thesis, settings, job or Job())

    def export_evaluation(self, evaluation: Evaluation, path: File) -> Exported:
        columns, rows = evaluation.table()
        rounded = [[round(c, 4) if isinstance(c, float) else c for c in row] for row in rows]
        tables.write(self._store, full_path(path), columns, rounded)
        return Exported(len(rows))

    def article(self, title: str) -> str:
        now = self._now
        number = now.articles.numbers[labelling.article_place(now, title)]
        return dialogues.article_text(self._store, number)

    def label(self, dialogue: str, turns: int | Iterable[int], name: str | None) -> None:
        """`turns` are positions in the dialogue, from 0. None takes their class away."""
        labelling.label(self._store, self._now, dialogue, turns, name)

    def label_article(self, dialogue: str, turns: int | Iterable[int], title: str | None) -> None:
        labelling.label_article(self._store, self._now, dialogue, turns, title)

    def add_class(self, name: str) -> None:
        labelling.add(self._store, self._now, name)

    def rename_class(self, name: str, new_name: str) -> None:
        labelling.rename(self._store, self._now, name, new_name)

    def merge_class(self, name: str, into: str) -> None:
        labelling.merge(self._store, self._now, name, into)

    def remove_class(self, name: str) -> None:
        """Its turns lose their label."""
        labelling.remove(self._store, self._now, name)
