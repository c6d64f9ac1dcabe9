"""What the project's other dialogues say about which articles people talk about, and how."""

import numpy as np
from scipy import sparse

from topicloom.algebra import summing
from topicloom.arrays import Array, Floats, Ints, Sparse
from topicloom.dialogue.turns import Turns

_MOST_TURNS, _NEIGHBOURS, _NEAR = 12_000, 30, 0.3
_FADE = 0.02
_LABEL_WEIGHT = 4


class Memory:
    """A dialogue is never reminded of itself, so that its later turns cannot reach its earlier."""

    def __init__(self, turns: Turns, vectors: Floats, state: dict[str, Array], count: int) -> None:
        known, guesses = state["known"], state["guesses"].copy()
        labelled, shares = known >= 0, state["shares"].astype(np.float32)
        shares[labelled] = 0
        guesses[labelled, 0], shares[labelled, 0] = known[labelled], _LABEL_WEIGHT
        bounds = np.arange(len(turns) + 1) * guesses.shape[1]
        about = sparse.csr_array((shares.ravel(), guesses.ravel(), bounds), (len(turns), count))
        self._places = {id: at for at, id in enumerate(turns.ids)}
        self._discussed = (summing(turns.owners, len(turns.ids)) @ about).tocsr().minimum(1)
        ones, shape = np.ones(state["mentions"].shape[1], np.float32), self._discussed.shape
        self._mentioned = sparse.csr_array((ones, tuple(state["mentions"])), shape).sign()
        self._totals = self._discussed.sum(axis=0), self._mentioned.sum(axis=0)
        kept = np.argsort(~labelled, kind="stable")[:_MOST_TURNS]
        self._about, self._owners = about[kept], turns.owners[kept]
        self._vectors = vectors[kept].astype(np.float32)

    def counts(self, dialogue: str) -> list[Floats]:
        """Logs of how many other dialogues discuss each article, and how many say its title."""
        at, counts = self._places.get(dialogue), []
        for total, each in zip(self._totals, (self._discussed, self._mentioned), strict=True):
            own = 0 if at is None else each[[at]].toarray()[0]
            counts.append(np.log1p((total - own).clip(min=0)))
        return counts

    def reminders(self, dialogues: list[str], vectors: Floats) -> Sparse:
        """For each turn, what the most similar remembered turns were about."""
        own = np.array([self._places.get(id, -1) for id in dialogues])
        near = vectors @ self._vectors.T - np.float32(_NEAR)
        near[own[:, None] == self._owners] = 0
        count = min(_NEIGHBOURS, near.shape[1])
        best: Ints = np.argpartition(near, -count, axis=1)[:, -count:]
        weights = np.take_along_axis(near, best, axis=1).clip(min=0)
        # They fade out towards the last, so that rounding never decides between two that tie.
        edge = weights.min(axis=1, keepdims=True) * (near.shape[1] > count)
        weights *= ((weights - edge) / _FADE).clip(max=1) / _NEIGHBOURS
        bounds = np.arange(len(near) + 1) * count
        found = sparse.csr_array((weights.ravel(), best.ravel(), bounds), near.shape) @ self._about
        # "Yes, go on" is said of everything, so it counts only as far as its neighbours agree.
        found.data *= found.data / (found.sum(axis=1).repeat(np.diff(found.indptr)) + 1e-9)
        return found
