"""The two experiments of Yang et al. (2016, section 6), with answers taken from labels."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from topicloom.jobs import Job
from topicloom.topics.fitting import Evidence
from topicloom.topics.settings import settings_for
from topicloom.trials import metrics
from topicloom.trials.learner import Ground, Learner, answered
from topicloom.trials.tasks import AT_ONCE, split

_TEST_PAIRS = 2000

type Figures = dict[str, float | None]


@dataclass(frozen=True)
class Repeat:
    topics: int
    pairs: int
    iterations: int
    seed: int


def run(ground: Ground, task: Repeat, job: Job) -> list[tuple[str, str, Figures]]:
    """Each experiment's arms. Half of the texts train, and half are for perplexity and PMI."""
    seen, unseen = split(ground, 0, 2, task.seed)

    def learner(model: str) -> Learner:
        given = {} if model == "guided" else {"iterations": task.iterations}
        return Learner(seen, settings_for(model, given | {"topics": task.topics}), task.seed, job)

    words, meaning = learner("clda"), learner("guided")
    tested = answered(words.questions("uniform", _TEST_PAIRS), seen.labels)
    shared = answered(words.questions("tag", 40 * task.pairs), seen.labels)
    links = shared[shared[:, 2] > 0][: task.pairs]

    def figures(of: Learner, by_links: bool = True) -> Figures:
        state, shares = of.fitted.state, of.fitted.proportions
        weights = state.get("link_weights") if by_links else None
        predicted = metrics.similarity(shares[tested[:, 0]], shares[tested[:, 1]], weights)
        pmi = metrics.coherence(of.top_words(), unseen.corpus.counts)
        return {
            "squared_error": float(np.mean((predicted - (tested[:, 2] > 0)) ** 2)),
            "perplexity": of.perplexity(unseen.corpus),
            "pmi": pmi[0] if pmi else None,
            "accuracy": metrics.accuracy(seen.labels, of.columns),
        }

    found = []
    for name, each in (("cLDA", words), ("RTM", learner("rtm")), ("Guided", meaning)):
        each.learn(links)
        found.append(("Models", name, figures(each)))
        if name == "RTM":
            found.append(("Models", "RTM, scored like cLDA", figures(each, by_links=False)))
    for each in (words, meaning):
        each.learn(Evidence().votes, afresh=True)
    found.append(("Models", "LDA", figures(words)))
    for name, start, strategy in (
        *((f"cLDA, {each}", words, each) for each in ("variance", "tag", "uniform")),
        ("Guided, informative", meaning, "informative"),
    ):
        own = copy(start)
        for done in range(0, task.pairs, AT_ONCE):
            own.learn(
                answered(own.questions(strategy, min(AT_ONCE, task.pairs - done)), seen.labels)
            )
        found.append(("Selection", name, figures(own)))
    return found
