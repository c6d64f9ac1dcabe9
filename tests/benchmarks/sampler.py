"""Sweeps per second beside tomotopy, on the same tokens: sampler.py FILE [SWEEPS]"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import tomotopy
from common import read
from sklearn.metrics import normalized_mutual_info_score

from topicloom.jobs import Job
from topicloom.text.corpus import prepare
from topicloom.topics import lda
from topicloom.topics.fitting import Evidence
from topicloom.topics.settings import SamplerSettings


def ours(corpus, topics, threads, sweeps, seed):
    """The whole fit is timed: scheduling, averaging and the texts' shares too."""
    settings = SamplerSettings(iterations=sweeps, threads=threads)
    rng, start = np.random.default_rng(seed), time.perf_counter()
    fitted = lda.fit(corpus, topics, settings, Evidence(), None, rng, Job(), print)
    return time.perf_counter() - start, fitted.proportions.argmax(axis=1)[corpus.lengths > 0]


def theirs(corpus, topics, threads, sweeps, seed):
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.1, seed=seed)
    model.optim_interval = 0
    for tokens in np.split(corpus.tokens, corpus.starts[1:-1]):
        if len(tokens):
            model.add_doc([corpus.stems[token] for token in tokens])
    model.train(0, workers=threads)
    start = time.perf_counter()
    model.train(sweeps, workers=threads)
    return time.perf_counter() - start, [doc.get_topic_dist().argmax() for doc in model.docs]


def main(path, sweeps=1000):
    warnings.simplefilter("ignore")
    texts, labels = read(Path(path))
    corpus, sweeps = prepare(texts, {}, Job()), int(sweeps)
    labels = np.array(labels)[corpus.lengths > 0]
    ours(corpus, 8, 2, 1, 0)
    print(f"{len(corpus.tokens):,} tokens; tomotopy {tomotopy.__version__} ({tomotopy.isa})")
    print("threads topics  sweeps/s tomotopy ratio    NMI tomotopy")
    for threads in (1, 2):
        for topics in (8, 25, 100):
            runs = [
                [fit(corpus, topics, threads, sweeps, seed) for fit in (ours, theirs)]
                for seed in range(3)
            ]
            speed = sweeps / np.median([[seconds for seconds, _ in run] for run in runs], axis=0)
            quality = np.mean(
                [[normalized_mutual_info_score(labels, z) for _, z in run] for run in runs], axis=0
            )
            print(
                f"{threads:7} {topics:6} {speed[0]:9.0f} {speed[1]:8.0f} {speed[0] / speed[1]:5.1f}"
                f" {quality[0]:6.3f} {quality[1]:8.3f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
