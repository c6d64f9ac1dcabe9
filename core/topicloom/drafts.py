"""Files and folders that appear whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topicloom.errors import TopicloomError


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """A file to write, which takes the path's place once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        # A file that was private stays private.
        draft.touch(target.stat().st_mode & 0o777 | 0o600 if target.exists() else mode, False)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TopicloomError(
            f"Cannot write {path}: {error.strerror or error}. Choose a folder that you "
            f"can write to, and "
            "close the file if another program has it open."
        ) from error


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """The same for a folder that is missing or empty."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.mkdir()
        yield draft
        if path.exists():
            path.rmdir()
        draft.rename(path)
    except OSError as error:
        raise TopicloomError(
            f"Cannot write {path}: {error.strerror}. Choose another folder."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
