"""Whole percentages that always total 100."""

from collections.abc import Sequence
from dataclasses import dataclass, replace


def _divided(total: int, weights: Sequence[float]) -> list[int]:
    """In proportion, or evenly if every weight is zero. The largest remainders round up."""
    weights = weights if any(weights) else [1] * len(weights)
    exact = [total * weight / sum(weights) for weight in weights]
    whole = list(map(int, exact))
    for at in sorted(range(len(exact)), key=lambda at: whole[at] - exact[at])[: total - sum(whole)]:
        whole[at] += 1
    return whole


@dataclass(frozen=True)
class Shares:
    values: tuple[int, ...]
    locked: frozenset[int] = frozenset()
    # Slices that the user has given a size. They yield only once the others have nothing left.
    chosen: frozenset[int] = frozenset()

    @classmethod
    def of(cls, weights: Sequence[float]) -> Shares:
        return cls(tuple(_divided(100, weights)))

    @property
    def unclaimed(self) -> int:
        return 100 - sum(self.values[at] for at in self.locked | self.chosen)

    def with_size(self, slice: int, size: int) -> Shares:
        """As near to that size as the locks allow."""
        free = [at for at in range(len(self.values)) if at != slice and at not in self.locked]
        if slice in self.locked or not free:
            return self
        values, room = list(self.values), self.values[slice] + sum(self.values[at] for at in free)
        values[slice] = min(max(size, 0), room)
        held = [at for at in free if at in self.chosen]
        loose = [at for at in free if at not in self.chosen]
        left = room - values[slice]
        kept = min(left, sum(values[at] for at in held)) if loose else left
        for group, total in ((held, kept), (loose, left - kept)):
            for at, value in zip(group, _divided(total, [values[at] for at in group]), strict=True):
                values[at] = value
        return replace(self, values=tuple(values), chosen=self.chosen | {slice})

    def with_transfer(self, giver: int, taker: int, amount: int) -> Shares:
        values = list(self.values)
        amount = min(max(amount, -values[taker]), values[giver])
        values[giver] -= amount
        values[taker] += amount
        return replace(self, values=tuple(values))

    def with_lock_turned(self, slice: int) -> Shares:
        return replace(self, locked=self.locked ^ {slice})

    def evened(self) -> Shares:
        free = [at for at in range(len(self.values)) if at not in self.locked]
        even = iter(_divided(sum(self.values[at] for at in free), [1] * len(free)))
        values = [next(even) if at in free else size for at, size in enumerate(self.values)]
        return Shares(tuple(values), self.locked)
