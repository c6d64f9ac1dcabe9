"""Adding articles to a project. They are streamed, and stay hidden until all are stored."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path

from topicloom.dialogue.operations import contents
from topicloom.dialogue.operations.contents import title_key
from topicloom.errors import TopicloomError
from topicloom.formats import articles
from topicloom.formats.table import How
from topicloom.jobs import Job
from topicloom.records import ImportReport, Roles
from topicloom.store import dialogues, imports
from topicloom.store.dialogues import NewArticle
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import counted

_MOST_ARTICLES, _LONGEST_TITLE, _MOST_CHARACTERS = 1_000_000, 500, 10_000_000


def _admitted(
    found: Iterator[tuple[str, str, str]], known: dict[str, int], name: str, report: ImportReport
) -> Iterator[NewArticle]:
    renamed = []
    for place, given, text in found:
        if not (given := " ".join(given.split())):
            report.skip(place, "no title")
            continue
        if len(given) > _LONGEST_TITLE or len(text) > _MOST_CHARACTERS:
            raise TopicloomError(
                f"The article at {place} of {name} is too long: a title can have {_LONGEST_TITLE} "
                "characters, and a text 10 million. Check which column holds the titles."
            )
        hashed = hashlib.blake2b(" ".join(text.split()).encode(), digest_size=8).digest()
        digest = int.from_bytes(hashed, signed=True)
        titles = chain([given], (f"{given} ({n})" for n in count(2)))
        title = next(each for each in titles if known.get(title_key(each), digest) == digest)
        if title_key(title) in known:
            report.skip(place, "the same article is already there")
            continue
        if len(known) >= _MOST_ARTICLES:
            raise TopicloomError(f"A project can have {_MOST_ARTICLES:,} articles. Import fewer.")
        known[title_key(title)], report.added = digest, report.added + 1
        renamed += [title] * (title != given)
        yield NewArticle(title, digest, text)
    if renamed:
        report.notes.append(
            f"{counted(len(renamed), 'article')} had the title of another, and got a new one such "
            f"as “{renamed[0]}”."
        )


def import_articles(
    shelf: Shelf,
    paths: Sequence[Path],
    given: Mapping[str, str | None],
    how: How,
    job: Job,
) -> ImportReport:
    store, before = shelf.store, contents.now(shelf, job).articles
    known = dict(zip(map(title_key, before.titles), before.digests, strict=True))
    report, staged = ImportReport(), []
    for path in paths:
        own, import_id = ImportReport(), imports.begin(store, "articles", path, [], Roles("text"))
        found = articles.read(path, given, how, own, job)
        dialogues.add(store, "articles", import_id, _admitted(found, known, path.name, own), job)
        staged += [import_id] * bool(own.added)
        report.include(own, path.name if len(paths) > 1 else None)
    job.check()
    imports.publish(store, staged, before.imports, "articles")
    return report
