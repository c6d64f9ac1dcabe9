"""What proportions judged on a run's topics tell the guided model."""

import json

import numpy as np

from topicloom.crowd.consensus import Consensus
from topicloom.crowd.operations import sheets
from topicloom.crowd.settings import PROPORTIONS, Settings
from topicloom.jobs import Job
from topicloom.records import Round
from topicloom.store import people, rounds
from topicloom.store.database import Store
from topicloom.topics.fitting import Pies

_LEAST_TRUST = 0.25


def _on_topics(store: Store) -> list[Round]:
    every = rounds.listed(store)
    return [each for each in every if each.kind == PROPORTIONS and each.categories[0].examples]


def revision(store: Store) -> str:
    """It changes whenever `pies` could."""
    content = []
    for round in _on_topics(store):
        content += [j[:3] for j in rounds.judgments(store, round.id) if j.value is not None]
        content += [(i.id, "", i.known) for i in rounds.items(store, round.id) if i.known]
    return json.dumps([content, sorted(people.left_out(store))]) if content else ""


def pies(store: Store, job: Job) -> list[Pies]:
    """With texts by their numbers."""
    found = []
    for round in _on_topics(store):
        items = rounds.items(store, round.id)
        sheet = sheets.of_round(store, round, items)
        consensus = Consensus(sheet, None, Settings(), job)
        heard = (consensus.trusted >= _LEAST_TRUST) | sheet.judgments.is_known
        if heard.any():
            topics = [each for each in round.categories if each.topic]
            offered = sheet.spread(np.ones(sheet.judgments.known.shape)) > 0
            found.append(
                Pies(
                    np.array([item.text for item in items])[heard],
                    consensus.shares[heard, : len(topics)],
                    offered[heard, : len(topics)],
                    [np.array(each.examples, np.int64) for each in topics],
                )
            )
    return found
