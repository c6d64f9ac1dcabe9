"""`Project.backups`. See docs/safety.md."""

from functools import partial
from os import PathLike
from pathlib import Path

from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import backups
from topicloom.store.database import Store


class Backups:
    def __init__(self, store: Store) -> None:
        self._store, self._has_news, self._is_rescued = store, False, False
        store.listeners.append(self._notice)

    def _notice(self, tables: frozenset[str]) -> None:
        self._has_news |= bool(tables & backups.ANSWERS)

    @staticmethod
    def of(project: str | PathLike[str]) -> list[str]:
        return [each.stem for each in backups.listed(Path(project))]

    @staticmethod
    def restore(project: str | PathLike[str], name: str) -> Path:
        return backups.restore(Path(project), name)

    @property
    def is_due(self) -> bool:
        if not self._store.path.exists():
            # This program may hold the only copy.
            return not (self._store.closed or self._is_rescued)
        return self._has_news and backups.is_due(self._store.path)

    def make(self, job: Job | None = None) -> Path:
        made = backups.make(self._store.path, partial(self._store.copy_to, job=job))
        self._has_news, self._is_rescued = False, not self._store.path.exists()
        return made

    def save_copy(self, path: str | PathLike[str], job: Job | None = None) -> None:
        """It works even after the project's file has been deleted or moved."""
        if Path(path).exists():
            raise TopicloomError(f"{path} exists already. Choose a new name for the copy.")
        self._store.copy_to(Path(path), job)
        self._is_rescued = not self._store.path.exists()
