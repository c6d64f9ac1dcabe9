"""Turns as hashed words, which needs no vocabulary and no download."""

import hashlib
import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicloom.algebra import unit
from topicloom.arrays import Floats, Sparse
from topicloom.jobs import Job
from topicloom.text.corpus import Stems, split_words

_BUCKETS = 1 << 20
_STOP_WORD_WEIGHT = 0.2


def bags(texts: Sequence[str], job: Job) -> Sparse:
    """1 where a text (row) has a word (column). Stop words count: "thanks" ends a call."""
    spellings, starts, tokens = split_words(texts, job)
    buckets = np.array([zlib.crc32(word.encode()) % _BUCKETS for word in spellings], np.int32)
    parts = np.ones(len(tokens), np.float32), buckets[tokens], starts
    return sparse.csr_array(parts, shape=(len(texts), _BUCKETS)).sign()


def embed(texts: Sequence[str], stems: Stems, job: Job) -> Floats:
    """Each stem points in a random direction, and a text is the sum of its stems."""
    spellings, starts, tokens = split_words(texts, job)
    found = [stems(word) for word in spellings]
    digests = (
        hashlib.blake2b((stem or word).encode(), digest_size=48).digest()
        for stem, word in zip(found, spellings, strict=True)
    )
    bits = np.unpackbits(np.frombuffer(b"".join(digests), np.uint8)).reshape(-1, 384)
    weights = np.array([1 if stem else _STOP_WORD_WEIGHT for stem in found], np.float32)
    parts = np.ones(len(tokens), np.float32), tokens, starts
    counts = sparse.csr_array(parts, shape=(len(texts), len(spellings)))
    return unit(counts.sqrt() @ ((bits - np.float32(0.5)) * weights[:, None])).astype(np.float16)
