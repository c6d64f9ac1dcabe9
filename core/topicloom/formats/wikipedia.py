"""A MediaWiki XML dump, plain or compressed, streamed through gensim."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from topicloom.background import preload
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.records import ImportReport
from topicloom.wording import counted

_MOST_CHARACTERS = 5000
_REDIRECT = re.compile(r"\s*#\w+:?\s*\[\[")
# gensim would join a caption to the word after it.
_PICTURE = re.compile(r"\[\[(?:File|Image):(?:[^\[\]]|\[\[[^\[\]]*\]\])*+\]\]")
_EMPHASIS = re.compile(r"'{2,}|={2,}|__[A-Z]+__")


def is_dump(path: Path) -> bool:
    """Parts of a large dump are named like enwiki-pages-articles1.xml-p1p41242.bz2."""
    return not path.is_dir() and bool(re.search(r"\.xml(-p\w+)?(\.bz2|\.gz)?$", path.name.lower()))


def articles(path: Path, report: ImportReport, job: Job) -> Iterator[tuple[str, str]]:
    preload("gensim.corpora.wikicorpus", job.check)
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    size, others, shortened = path.stat().st_size, 0, 0
    with path.open("rb") as raw:
        unpack: Any = {".bz2": bz2.open, ".gz": gzip.open}.get(path.suffix.lower())
        try:
            for title, markup, _ in extract_pages(unpack(raw) if unpack else raw, ("0",)):
                job.progress(f"Reading {path.name}", raw.tell() / size)
                if not markup or _REDIRECT.match(markup):
                    others += 1
                    continue
                text = re.sub(
                    r"\n\s*\n\s*", "\n\n", _EMPHASIS.sub("", filter_wiki(_PICTURE.sub("", markup)))
                ).strip()
                shortened += len(text) > _MOST_CHARACTERS
                yield title, text[:_MOST_CHARACTERS]
        except (ParseError, ValueError, AttributeError, EOFError, zlib.error) as error:
            raise TopicloomError(
                f"{path.name} is not a whole Wikipedia dump. Download it again, or "
                "export the pages from the wiki."
            ) from error
    if others:
        report.notes.append(f"Left out {counted(others, 'page')}: redirects, talk and the like.")
    if shortened:
        report.notes.append(
            f"Kept the first {_MOST_CHARACTERS:,} characters of {counted(shortened, 'article')}."
        )
