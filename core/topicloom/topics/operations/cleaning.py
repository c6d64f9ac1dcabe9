"""Choosing what models leave unread."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

from topicloom.cells import as_texts
from topicloom.jobs import Job
from topicloom.store import preferences, texts
from topicloom.store.database import Store
from topicloom.text.cleaning import Cleaning, letters, trimmed
from topicloom.topics.operations.material import Basis

_SAMPLE = 2000


class Cleaner:
    """`Project.cleaning`. See docs/coding.md."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def trims(self) -> bool:
        return Basis.now(self._store).cleaning.trims

    def edit(
        self, set_aside: Iterable[str] = (), keep: Iterable[str] = (), trim: bool | None = None
    ) -> None:
        old = Basis.now(self._store).cleaning
        new = dict.fromkeys(as_texts(set_aside), True) | dict.fromkeys(as_texts(keep), False)
        edits = {k: v for k, v in old.edits.items() if letters(k) not in map(letters, new)} | new
        changed = Cleaning(
            old.trims if trim is None else bool(trim),
            {k: v for k, v in edits.items() if letters(k)},
        )
        preferences.remember(self._store, "cleaning", asdict(changed), "Change what is read")

    def short_answers(self, job: Job | None = None) -> list[tuple[str, int, bool]]:
        """Those that are set aside, and others that recur: each with its count and which it is."""
        cleaning, counts, spellings = (
            Basis.now(self._store).cleaning,
            Counter[str](),
            dict[str, str](),
        )
        for _, text in texts.contents(self._store):
            (job or Job()).check()
            if len(text) < 40 or cleaning.sets_aside(text):
                counts[spellings.setdefault(letters(text), text.strip())] += 1
        found = [(text, count, cleaning.sets_aside(text)) for text, count in counts.most_common()]
        edited = set(map(letters, cleaning.edits))
        return [each for each in found if each[2] or each[1] > 1 or letters(each[0]) in edited]

    def preview(self, count: int = 20) -> list[tuple[str, str]]:
        """Texts that trimming would change, before and after."""
        numbers = texts.numbers(self._store)
        sample = texts.by_number(self._store, numbers[:: len(numbers) // _SAMPLE + 1])
        both = ((each.text, trimmed(each.text)) for each in sample)
        return list(islice(((old, new) for old, new in both if old != new), count))
