"""Encoding speed against sentence-transformers with its defaults, on a CSV file's `text` column."""

import argparse
import csv
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from topicloom.jobs import Job
from topicloom.text.encoders.catalogue import ENCODERS
from topicloom.text.encoders.loading import load

# The English encoder is an export of this model.
ORIGINALS = {"english": "sentence-transformers/all-MiniLM-L6-v2"}


def ours(name, texts):
    start = time.perf_counter()
    encoder = load(name, Job())
    loaded = time.perf_counter()
    positions, vectors = map(np.concatenate, zip(*encoder.encode(texts, Job()), strict=True))
    return loaded - start, time.perf_counter() - loaded, vectors[np.argsort(positions)]


def theirs(name, texts):
    start = time.perf_counter()
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ORIGINALS.get(name, ENCODERS[name].repository))
    loaded = time.perf_counter()
    vectors = model.encode(texts)
    return loaded - start, time.perf_counter() - loaded, vectors


def measure(title, contender, name, texts):
    # A new process each, so that neither gains from the other's imports or settings.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        loading, seconds, vectors = pool.submit(contender, name, texts).result()
    print(
        f"{title:22} loads in {loading:4.1f} s, encodes {len(texts) / seconds:6,.0f} texts/s"
        f" ({sum(map(len, texts)) / seconds:,.0f} characters/s)"
    )
    return seconds, vectors / np.linalg.norm(vectors.astype(np.float32), axis=1, keepdims=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--encoder", choices=ENCODERS, default="english")
    parser.add_argument("--texts", type=int, help="use only the first so many")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)][: options.texts]

    our_seconds, our_vectors = measure("Topicloom", ours, options.encoder, texts)
    their_seconds, their_vectors = measure("sentence-transformers", theirs, options.encoder, texts)
    cosines = (our_vectors * their_vectors).sum(axis=1)
    print(f"{their_seconds / our_seconds:.1f}x on {len(texts):,} texts")
    print(f"Cosine between the two: mean {cosines.mean():.4f}, least {cosines.min():.4f}")


if __name__ == "__main__":
    main()
