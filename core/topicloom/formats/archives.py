"""zip and gzip, unpacked into a private folder for as long as they are read."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from topicloom.errors import TopicloomError
from topicloom.formats import kinds
from topicloom.jobs import Job

MOST_NESTED = 3


def files_in(path: Path, job: Job) -> list[Path]:
    """Relative to the folder, without hidden ones or those that a system or Office leaves."""
    files = []
    for file in path.rglob("*"):
        job.check()
        parts = file.relative_to(path).parts
        if file.is_file() and not any(p.startswith((".", "~$", "__MACOSX")) for p in parts):
            files.append(file.relative_to(path))
    return sorted(files)


@contextmanager
def unpacked(path: Path, job: Job) -> Iterator[Path]:
    """The one file inside, or a folder of them. Any other file is itself."""
    with ExitStack() as stack:
        inner, depth = path, 0
        while (kind := kinds.kind_of(inner)) in ("zip", "gzip"):
            if (depth := depth + 1) > MOST_NESTED:
                raise TopicloomError(
                    f"{path.name} is archives within archives, over {MOST_NESTED} deep. Unpack it."
                )
            name = inner.stem if inner.suffix.lower() in (".gz", ".zip", ".gzip") else inner.name
            target = Path(stack.enter_context(TemporaryDirectory()), name)
            try:
                inner = (_unzip if kind == "zip" else _gunzip)(inner, target, job)
            except (
                zipfile.BadZipFile,
                gzip.BadGzipFile,
                zlib.error,
                EOFError,
                RuntimeError,
            ) as error:
                raise kinds.damaged(path) from error
        yield inner


def _gunzip(path: Path, target: Path, job: Job) -> Path:
    with path.open("rb") as raw:
        raw.seek(max(0, path.stat().st_size - 4))
        stated = int.from_bytes(raw.read(), "little")
    # Deflate packs at most 1,032 to 1, so a larger figure is the tail of a cut file.
    kinds.require_small(path, stated * (stated < 1032 * path.stat().st_size), 1)
    with gzip.open(path) as source, target.open("wb") as file:
        while block := source.read(1 << 22):
            job.check()
            kinds.require_small(path, file.tell() + file.write(block), 1)
    return target


def _unzip(path: Path, target: Path, job: Job) -> Path:
    target.mkdir()
    with zipfile.ZipFile(path) as archive:
        for done, member in enumerate(members := archive.infolist()):
            job.progress(f"Unpacking {path.name}", done / len(members))
            archive.extract(member, target)
    files = files_in(target, job)
    if len(files) == 1:
        return target / files[0]
    # Zipping a folder puts it inside the archive, where its name must not join the ids.
    tops = {file.parts[0] for file in files}
    return target / tops.pop() if len(tops) == 1 else target
