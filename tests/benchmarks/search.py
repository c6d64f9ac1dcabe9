"""A ten-fold search beside tomotopy, and coherence beside gensim: search.py FILE"""

import os
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from common import read

from topicloom import Job, Project
from topicloom.text.corpus import prepare
from topicloom.trials import metrics
from topicloom.trials.results import TOPIC_COUNTS

SWEEPS = 300


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def with_tomotopy(texts, task):
    import tomotopy

    warnings.simplefilter("ignore")
    topics, fold = task
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.1, seed=fold)
    model.optim_interval = 0
    for at, words in enumerate(texts):
        if at % 10 != fold:
            model.add_doc(words)
    model.train(SWEEPS, workers=1)
    return model.infer([model.make_doc(words) for words in texts[fold::10]], 30, workers=1)[1]


def main(path):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    texts, _ = read(Path(path))
    corpus = prepare(texts, {}, Job())
    words = [
        [corpus.stems[t] for t in each] for each in np.split(corpus.tokens, corpus.starts[1:-1])
    ]
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
        project.import_data(texts)
        project.models.search([2], [0.1], 2, 1)
        found, ours = timed(lambda: project.models.search(alphas=[0.1], iterations=SWEEPS))
        run = project.fit("lda", topics=20)
    tasks = [(topics, fold) for fold in range(10) for topics in TOPIC_COUNTS]
    with ProcessPoolExecutor(os.process_cpu_count()) as pool:
        theirs = timed(
            lambda: list(pool.map(partial(with_tomotopy, [*filter(None, words)]), tasks))
        )[1]
    print(f"Search: {ours:.1f} s, tomotopy {theirs:.1f} s: {theirs / ours:.1f}x. {found.advice}")
    topics = [[corpus.words.index(word) for word in topic.words[:10]] for topic in run.topics]
    fresh, known = corpus.part(np.arange(len(corpus))), Dictionary(words)
    (_, npmi), ours = timed(lambda: metrics.coherence(topics, fresh.counts))
    stems = [[corpus.stems[word] for word in topic] for topic in topics]
    given = {"coherence": "c_npmi", "window_size": int(corpus.lengths.max()), "processes": 1}
    value, theirs = timed(
        CoherenceModel(topics=stems, texts=words, dictionary=known, **given).get_coherence
    )
    print(
        f"NPMI {npmi:.6f} in {ours:.3f} s, gensim {value:.6f} in {theirs:.2f} s: "
        f"{theirs / ours:.0f}x"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
