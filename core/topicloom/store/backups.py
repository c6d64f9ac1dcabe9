"""Dated copies of a project, in a folder beside it."""

import shutil
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from topicloom.drafts import replacing
from topicloom.errors import TopicloomError

ANSWERS = frozenset({"answers", "checks", "judgments", "labelled_classes", "labelled_articles"})
_KEPT, _APART, _STAMP = 5, timedelta(minutes=10), "%Y-%m-%d %H.%M.%S"
_UPGRADE = " before upgrade"


def _folder(project: Path) -> Path:
    return project.with_name(f"{project.name}.backups")


def listed(project: Path) -> list[Path]:
    """The newest first."""
    return sorted(_folder(project).glob("????-??-?? ??.??.??*.topicloom"), reverse=True)


def _rolling(project: Path) -> list[Path]:
    return [each for each in listed(project) if not each.stem.endswith(_UPGRADE)]


def is_due(project: Path) -> bool:
    since = (datetime.now() - _APART).strftime(_STAMP)
    return not any(each.stem > since for each in _rolling(project))


def make(project: Path, copy_to: Callable[[Path], None], is_upgrade: bool = False) -> Path:
    """One that comes before an upgrade is never rolled away."""
    name = f"{datetime.now():{_STAMP}}{_UPGRADE * is_upgrade}.topicloom"
    try:
        _folder(project).mkdir(exist_ok=True)
        copy_to(made := _folder(project) / name)
        for old in [each for each in _rolling(project) if each != made][_KEPT - 1 :]:
            old.unlink(missing_ok=True)
    except OSError as error:
        raise TopicloomError(f"Cannot keep a backup of {project}: {error.strerror}.") from error
    return made


def restore(project: Path, name: str) -> Path:
    """As a new project beside the old, which is not opened, as it may be damaged."""
    source = next((each for each in listed(project) if each.stem == name), None)
    if source is None:
        raise TopicloomError(f"{project.name} has no backup “{name}”. List its backups first.")
    names = (f"{project.stem} of {name}{f' ({n})' * (n > 1)}.topicloom" for n in count(1))
    target = next(each for each in map(project.with_name, names) if not each.exists())
    with replacing(target) as draft:
        shutil.copy(source, draft)
    return target
