"""Running each numba kernel once on made-up data, so that nobody has to wait for the compiler.

The machine code suits one processor, so it cannot be shipped. numba keeps it for later runs.
"""

import numpy as np

from topicloom.algebra import unit
from topicloom.jobs import Job
from topicloom.maps.grid import Grid
from topicloom.maps.online import train_online
from topicloom.text.corpus import Corpus
from topicloom.topics.fitting import Evidence
from topicloom.topics.settings import settings_for
from topicloom.trials.learner import Ground, Learner

_TEXTS, _WORDS, _LENGTH = 700, 50, 6


def compile_kernels() -> None:
    """Those that the sample needs come first."""
    rng, words = np.random.default_rng(0), list(map(str, range(_WORDS)))
    tokens = rng.integers(_WORDS, size=_TEXTS * _LENGTH, dtype=np.int32)
    corpus = Corpus(np.arange(_TEXTS + 1) * _LENGTH, tokens, words, words, ["en"])
    vectors = unit(rng.standard_normal((_TEXTS, 64)))
    ground = Ground(corpus, vectors, np.zeros(_TEXTS, np.int64), Evidence(), [])
    few = {"iterations": 2}
    for model, more in (("clda", few), ("guided", {}), ("rtm", few), ("lda", few | {"threads": 2})):
        learner = Learner(ground, settings_for(model, more | {"topics": 3}), 0, Job())
        learner.learn(np.array([[0, 1, 5, 0]]))
        if model == "lda":
            learner.perplexity(corpus)
    train_online(vectors, Grid(4), rng, lambda *_: None, lambda _: None)
