"""A run as it lies in the project file, and as callers see it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from topicloom.arrays import Array, Floats, normalised
from topicloom.store import runs, steering, texts
from topicloom.store.database import Store
from topicloom.topics.fitting import Coding, Evidence, Pies
from topicloom.topics.run import Run, Topic
from topicloom.topics.settling import Step

_STATE = "state."
_FULL = np.float32(65535)


def packed(proportions: Floats) -> Array:
    return (proportions * _FULL + np.float32(0.5)).astype(np.uint16)


def unpacked(shares: Array) -> Floats:
    return normalised(shares.astype(np.float32))


def state_arrays(state: dict[str, Array]) -> dict[str, Array]:
    return {_STATE + name: array for name, array in state.items()}


def evidence_arrays(evidence: Evidence) -> dict[str, Array]:
    arrays: dict[str, Array] = {"given.votes": evidence.votes, "given.anchors": evidence.anchors}
    arrays |= (
        {f"coding.{k}": v for k, v in vars(evidence.coding).items()} if evidence.coding else {}
    )
    for at, pies in enumerate(evidence.pies):
        own = vars(pies) | {"examples": np.concatenate(pies.examples)}
        own["ends"] = np.cumsum(list(map(len, pies.examples)))
        arrays |= {f"pies{at}.{name}": array for name, array in own.items()}
    return arrays


@dataclass(frozen=True, eq=False)
class StoredFit:
    """What a run of topics and a map have in common."""

    id: int
    record: runs.Record
    arrays: dict[str, Array]

    @property
    def summary(self) -> dict[str, Any]:
        return self.record.summary

    @property
    def state(self) -> dict[str, Array]:
        items = self.arrays.items()
        return {name.removeprefix(_STATE): each for name, each in items if name.startswith(_STATE)}


class Stored(StoredFit):
    @property
    def model_ids(self) -> list[int]:
        """Topic ids in the order of the model's columns. A run shows them in ascending order."""
        return list(self.summary["model_ids"])

    @property
    def evidence(self) -> Evidence:
        rounds: list[Pies] = []
        while f"{(prefix := f'pies{len(rounds)}')}.texts" in self.arrays:
            names = "texts", "shares", "offered", "examples", "ends"
            rows, shares, offered, examples, ends = (self.arrays[f"{prefix}.{n}"] for n in names)
            rounds.append(Pies(rows, shares, offered, np.split(examples, ends[:-1])))
        coded = {k[7:]: v for k, v in self.arrays.items() if k.startswith("coding.")}
        given = self.arrays["given.votes"], self.arrays["given.anchors"], tuple(rounds)
        return Evidence(*given, Coding(**coded) if coded else None)

    def model_proportions(self) -> Floats:
        return self.run.proportions.take(np.argsort(np.argsort(self.model_ids)), axis=1)

    @cached_property
    def run(self) -> Run:
        """With the suggested names."""
        record, proportions = self.record, unpacked(self.arrays["shares"])
        for array in (proportions, *self.arrays.values()):
            array.flags.writeable = False
        return Run(
            self.id,
            record.model,
            dict(record.settings),
            record.seed,
            self.summary["encoder"],
            [Topic(**topic) for topic in self.summary["topics"]],
            self.arrays["numbers"],
            proportions,
            self.arrays["columns"],
            self.arrays["similarity"],
            [Step(*step) for step in self.summary["steps"]],
            [(old, new, count) for old, new, count in self.summary["flows"]],
        )

    def named(self, store: Store, names: dict[int, str] | None = None) -> Run:
        """With people's names for its topics, and without the texts that were deleted since."""
        if names is None:
            names = {} if self.record.part else steering.names(store)
        run = self.run.without(texts.deleted(store, self.record.last_import))
        return replace(run, topics=[replace(t, name=names.get(t.id, t.name)) for t in run.topics])
