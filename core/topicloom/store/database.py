"""The open project file: one connection that all threads share, and its one write path."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database as Database

from topicloom.drafts import replacing
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import backups, history, schema
from topicloom.store.history import Step

_LOCK_WAIT_SECONDS = 10
_CURES = {
    sqlite3.SQLITE_BUSY: "is in use by another program. Wait for it to finish and try again.",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore one of its backups.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its drive is connected and has "
    "free space.",
    sqlite3.SQLITE_READONLY: "cannot be changed: the file or its folder is read-only, or it was "
    "moved. Copy it to a folder that you can write to, and open it there.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or created: its folder is read-only or missing. "
    "Choose a file in a folder that you can write to.",
}


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Each is called after a commit, on the writing thread, with the tables that changed.
        self.listeners: list[Callable[[frozenset[str]], None]] = []
        self.own_imports: set[int] = set()
        self.own_runs: set[int] = set()
        self.closed = False
        self._lock = threading.RLock()
        self._undo: list[Step] = []
        self._redo: list[Step] = []
        self._written: list[tuple[str, str]] = []
        with self._explained_errors():
            connection = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False)
        self._mode = path.stat().st_mode & 0o777
        self._db = Database(connection, recursive_triggers=False, execute_plugins=False)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        with self.read() as db:
            outdated = schema.pending_migrations(db, self.path)
        if outdated:
            if len(outdated) < len(schema.MIGRATIONS):
                backups.make(self.path, self.copy_to, is_upgrade=True)
            with self.write() as db:
                schema.migrate(db, self.path)
        with self.read() as db:
            db.execute("PRAGMA foreign_keys = ON")
            # Project files get mailed around: what was taken out must not linger in free pages.
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA temp_store = MEMORY")
            history.watch(db, lambda table, inverse: self._written.append((table, inverse)))
        self._version = self._data_version()

    def _data_version(self) -> int:
        """It changes only when another connection commits."""
        with self.read() as db:
            return int(db.execute("PRAGMA data_version").fetchone()[0])

    def notice_changes(self) -> bool:
        with self.read() as db:
            before, self._version = self._version, self._data_version()
            changed = frozenset(db.table_names() if before != self._version else ())
        for listener in list(self.listeners) if changed else ():
            listener(changed)
        return bool(changed)

    def copy_to(self, path: Path, job: Job | None = None) -> None:
        """Whole or not at all. Answers go on being stored meanwhile, and reach the copy too."""

        def pause(status: int, *_: int) -> None:
            if status == sqlite3.SQLITE_BUSY:
                raise TopicloomError(f"{self.path} {_CURES[status]}")
            self._lock.release()
            self.give_way()
            self._lock.acquire()
            (job or Job()).check()

        # Not for more eyes than the project itself is.
        with (
            replacing(path, self._mode | 0o600) as draft,
            self.read() as db,
            self._explained_errors(path),
            closing(sqlite3.connect(draft)) as copy,
        ):
            db.conn.backup(copy, pages=1024, progress=pause)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self._db.close()

    @contextmanager
    def read(self) -> Iterator[Database]:
        """Keep reads short: an answer waits for them."""
        with self._lock, self._explained_errors():
            if self.closed:
                raise TopicloomError(f"{self.path.name} has been closed. Open it again.")
            yield self._db

    @contextmanager
    def write(self, undo_label: str | None = None) -> Iterator[Database]:
        """One transaction. With a label it is a user's edit, which can be undone."""

        def record(inverse: tuple[str, ...]) -> None:
            if undo_label and inverse:
                self._undo.append(Step(undo_label, inverse))
                self._redo.clear()

        with self._transaction(record) as db:
            yield db

    @staticmethod
    def give_way() -> None:
        """Call between batches. Python's locks are not fair, and an answer may be waiting."""
        time.sleep(0.001)

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> str | None:
        return self._reverse(self._undo, self._redo)

    def redo(self) -> str | None:
        return self._reverse(self._redo, self._undo)

    def _reverse(self, source: list[Step], target: list[Step]) -> str | None:
        with self._lock:
            if not source:
                return None
            step = source[-1]
            with self._transaction(lambda inverse: target.append(Step(step.label, inverse))) as db:
                for statement in reversed(step.inverse):
                    db.execute(statement)
            return source.pop().label

    @contextmanager
    def _transaction(self, record: Callable[[tuple[str, ...]], None]) -> Iterator[Database]:
        with self.read() as db:
            self._written.clear()
            # A deferred transaction that meets another writer fails at once instead of waiting.
            db.execute("BEGIN IMMEDIATE")
            try:
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise
            record(tuple(inverse for _, inverse in self._written))
            changed = frozenset(table for table, _ in self._written)
        for listener in list(self.listeners) if changed else ():
            listener(changed)

    @contextmanager
    def _explained_errors(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            raise TopicloomError(
                f"{error.object[:60]!r} holds a broken character. Remove it and try again."
            ) from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise schema.not_a_project(self.path) from error
            if code == sqlite3.SQLITE_CONSTRAINT:
                raise TopicloomError(
                    f"That clashes with a change made by another program ({error}). "
                    "Nothing was changed. Close the project and open it again."
                ) from error
            if code in _CURES:
                raise TopicloomError(f"{path or self.path} {_CURES[code]}") from error
            raise
