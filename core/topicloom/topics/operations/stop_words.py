"""The words that models ignore."""

from collections.abc import Iterable

from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.store import preferences
from topicloom.store.database import Store
from topicloom.text import language
from topicloom.text.tokens import fold, words_of
from topicloom.topics.operations.engines import material_for
from topicloom.topics.operations.material import Basis
from topicloom.topics.operations.shelf import Shelf


def listed(shelf: Shelf, job: Job) -> list[str]:
    basis = Basis.now(shelf.store)
    languages = material_for(shelf, basis, job).corpus.languages if basis.imports else []
    return sorted(language.stop_words(languages, basis.stop_word_edits))


def edit(store: Store, add: Iterable[str], remove: Iterable[str]) -> None:
    edits = {}
    for entries, ignored in ((remove, False), (add, True)):
        for entry in [entries] if isinstance(entries, str) else entries:
            words = words_of(entry)
            if ignored and not words:
                raise TopicloomError(
                    f"“{entry}” is not a word. Numbers, signs and lone letters are always ignored."
                )
            edits.update(dict.fromkeys(words if ignored else [fold(entry).strip()], ignored))
    preferences.edit_stop_words(store, edits)
