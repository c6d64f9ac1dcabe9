"""The sentence map beside LDA and MiniSom, on a file of labelled documents."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from common import read, write
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC

from topicloom import Job, Project
from topicloom.maps import som
from topicloom.maps.grid import Grid
from topicloom.maps.operations import fit, stored
from topicloom.text.corpus import prepare

NODES = (25, 100, 400)


def report(title, labels, proportions_for):
    cells = []
    for nodes in NODES:
        start = time.perf_counter()
        features, seconds = np.sqrt(proportions_for(nodes)), time.perf_counter() - start
        cells.append(
            f"{cross_val_score(LinearSVC(), features, labels).mean():.3f} {seconds:4.0f} s"
        )
    print(f"{title:24}", *cells, sep=" | ", flush=True)


def lda_peers(texts, labels):
    import tomotopy
    from gensim import corpora, matutils, models

    corpus = prepare(texts, {}, Job())
    words = [
        [corpus.stems[t] for t in each] for each in np.split(corpus.tokens, corpus.starts[1:-1])
    ]

    def by_tomotopy(topics):
        model = tomotopy.LDAModel(k=topics, seed=0)
        for each in words:
            model.add_doc(each)
        model.train(500, workers=2)
        return [doc.get_topic_dist() for doc in model.docs]

    def by_gensim(topics):
        dictionary = corpora.Dictionary(words)
        bags = [dictionary.doc2bow(each) for each in words]
        model = models.LdaModel(bags, topics, dictionary, passes=5, random_state=0)
        return matutils.corpus2dense(model.get_document_topics(bags, 0), topics).T

    report("LDA, tomotopy", labels, by_tomotopy)
    report("LDA, gensim", labels, by_gensim)


def training(project):
    from minisom import MiniSom

    project.fit("som", topics=100)
    last, grid = stored.required(project._shelf), Grid(100)
    sentences = fit._read(project._shelf, fit.Basis.now(project._store), Job())[1]
    points = fit._points(project._shelf, last, sentences, Job(), last.record.last_import)

    times = []

    def measure(title, train):
        start = time.perf_counter()
        weights, seconds = train(), time.perf_counter() - start
        times.append(seconds)
        placed = som.place(points, weights.astype(np.float32), 0, float)
        print(
            f"{title:36} {seconds:5.2f} s ({seconds / times[0]:.0f}x), "
            f"quantisation {placed.quantisation_error:.4f}, "
            f"topographic {placed.topographic_error(grid):.3f}, "
            f"dead {100 - len(set(placed.active[:, 0]))}",
            flush=True,
        )

    def minisom(steps, sigma, offline=False):
        model = MiniSom(
            10, 10, points.shape[1], sigma, random_seed=0, decay_function="linear_decay_to_zero"
        )
        model.pca_weights_init(points[:8000])
        if offline:
            model.train_batch_offline(points, steps)
        else:
            model.train(points, steps, random_order=True)
        return model.get_weights().reshape(100, -1)

    for seed in range(3):
        rng = np.random.default_rng(seed)
        measure("Topicloom", lambda r=rng: som.train_batch(points, grid, r, lambda *_: None, float))
    for sigma in (1.8, 2.1, 2.4):
        for steps in (10_000, 30_000, 100_000):
            measure(
                f"MiniSom, {steps:,} steps, sigma {sigma}", lambda n=steps, s=sigma: minisom(n, s)
            )
    measure("MiniSom, 8 batch epochs, sigma 2.1", lambda: minisom(8, 2.1, offline=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "parts", nargs="+", choices=["auto", "doc2vec", "skip-thought", "lda", "training"]
    )
    options = parser.parse_args()
    texts, labels = read(options.file)
    print("Accuracy and seconds at", NODES, "nodes. The first includes training the encoder.")
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:
        project.import_file(write(Path(folder, "texts.csv"), texts))

        def mapped(**settings):
            return lambda nodes: project.fit("som", topics=nodes, **settings).proportions

        for part in options.parts:
            if part == "lda":
                lda_peers(texts, labels)
            elif part == "training":
                training(project)
            else:
                report(part, labels, mapped(encoder=part))
            if part == "auto":
                report("auto, softness 0", labels, mapped(softness=0))


if __name__ == "__main__":
    main()
