"""How one run's topics became another's."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import bmat, csr_array
from scipy.sparse.csgraph import connected_components

from topicloom.arrays import Ints, positions
from topicloom.topics.identity import crossings
from topicloom.topics.run import Run, Topic

_MOST, _SOME = 0.5, 0.1
_KINDS = {(1, 1): "Match", (1, 2): "Split", (2, 1): "Merge", (1, 0): "Gone", (0, 1): "New"}


@dataclass(frozen=True, eq=False)
class Relation:
    kind: str
    before: list[Topic]
    after: list[Topic]
    stayed: int
    moved: Ints = field(repr=False)  # The texts that left, or that make up a new topic.

    def cells(self) -> list[str]:
        sides = ("; ".join(topic.name for topic in side) for side in (self.before, self.after))
        moved = [f"{len(self.moved):,}", ""]
        return [self.kind, *sides, f"{self.stayed:,}", *(moved if self.before else moved[::-1])]


@dataclass(frozen=True)
class Difference:
    relations: list[Relation]
    moved: Ints = field(repr=False)
    texts: int

    @property
    def summary(self) -> str:
        kinds = [each.kind.lower() for each in self.relations]
        counts = ", ".join(f"{kind}: {kinds.count(kind)}" for kind in dict.fromkeys(kinds))
        return f"{len(self.moved):,} of {self.texts:,} texts moved. {counts.capitalize()}."


def between(first: Run, second: Run) -> Difference:
    """Two topics are kin if most of one, and more than a sliver of the other, is shared."""
    places = positions(second.numbers, first.numbers)
    kept = (places >= 0) & (first.columns >= 0) & (second.columns[places] >= 0)
    numbers, a, b = first.numbers[kept], first.columns[kept], second.columns[places[kept]]
    table = crossings(a, b, (len(first.topics), len(second.topics)))
    parts = [table / table.sum(axis=axis, keepdims=True).clip(min=1) for axis in (0, 1)]
    kin = csr_array((np.maximum(*parts) > _MOST) & (np.minimum(*parts) > _SOME))
    count, families = connected_components(bmat([[None, kin], [kin.T, None]]))
    ours, theirs = families[: len(first.topics)], families[len(first.topics) :]
    moved, found = ours[a] != theirs[b], []
    for family in range(count):
        before = [first.topics[at] for at in np.flatnonzero(ours == family)]
        after = [second.topics[at] for at in np.flatnonzero(theirs == family)]
        own = ours[a] == family if before else theirs[b] == family
        kind = _KINDS.get((min(len(before), 2), min(len(after), 2)), "Regrouped")
        found.append(Relation(kind, before, after, int((own & ~moved).sum()), numbers[own & moved]))
    found.sort(key=lambda each: (each.kind == "Match", -len(each.moved)))
    return Difference(found, numbers[moved], len(numbers))
