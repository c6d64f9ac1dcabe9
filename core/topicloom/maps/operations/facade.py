"""`Project.maps`: reading and naming the sentence map. See docs/map.md."""

from collections.abc import Iterable, Sequence

from topicloom.cells import as_texts
from topicloom.errors import TopicloomError, require_choice
from topicloom.jobs import Job
from topicloom.maps.atlas import Placement, Sentence, SentenceMap
from topicloom.maps.layers import Layer
from topicloom.maps.operations import colouring, fit, stored
from topicloom.records import LAYERS
from topicloom.store import maps, texts
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import checked_name


class Maps:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._store = shelf, shelf.store

    @property
    def current(self) -> SentenceMap | None:
        found = stored.current(self._shelf)
        return found.named(self._store) if found else None

    @property
    def needs_update(self) -> bool:
        found = stored.current(self._shelf)
        return found is not None and fit.is_behind(self._shelf, found)

    def update(self, job: Job | None = None) -> SentenceMap:
        """Take in added texts and edited stop words, without training again."""
        return fit.update(self._shelf, stored.required(self._shelf), job or Job())

    def place(self, new_texts: Sequence[str], job: Job | None = None) -> Placement:
        """Where other texts lie on the map. Nothing is added to the project."""
        return fit.place(self._shelf, as_texts(new_texts), job or Job())

    def sentences(self, rows: Iterable[int], of: SentenceMap | None = None) -> list[Sentence]:
        """`of` is the map that the rows come from, if that may no longer be the current one."""
        return stored.sentences(self._store, of or stored.required(self._shelf).atlas, rows)

    def rename_region(self, region: int, name: str) -> None:
        """An empty name brings back the suggested one."""
        found = stored.required(self._shelf)
        atlas = found.named(self._store)
        others = [each.name for each in atlas.regions if each is not atlas.region(region)]
        name = checked_name(name, "region", others)
        maps.rename_region(self._store, found.record.fit_id, region, name)

    def groups(self, job: Job | None = None) -> dict[str, list[str]]:
        """The columns that can colour the map, each with its values."""
        found = colouring.columns(self._shelf, job or Job())
        return {name: column.values for name, column in found.items()}

    def layer(
        self,
        kind: str = "counts",
        column: str | None = None,
        value: str | None = None,
        other: str | None = None,
        around: int = 0,
        day_first: bool | None = None,
        of: SentenceMap | None = None,
        job: Job | None = None,
    ) -> Layer:
        """`value` is a group, a document's id, or a sentence. `other` is a second group."""
        require_choice("layer", kind, LAYERS)
        shelf, atlas, job = self._shelf, of or stored.required(self._shelf).atlas, job or Job()
        if kind == "counts":
            return colouring.by_counts(atlas)
        if kind == "topic":
            return colouring.by_topic(shelf, atlas)
        if kind == "column":
            return colouring.by_column(shelf, atlas, column, day_first, job)
        if kind == "difference":
            return colouring.by_difference(shelf, atlas, column, value, other, job)
        if value is None:
            wanted = "document's id" if kind == "document" else "sentence"
            raise TopicloomError(f"Give the {wanted} to show (--value).")
        if kind == "sentence":
            return colouring.by_sentence(atlas, self.place([value], job), value)
        place = atlas.place_of(texts.by_id(self._store, value).number)
        return colouring.by_text(atlas, place, f"Text {value}", around)
