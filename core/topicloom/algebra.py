"""Small pieces of linear algebra that the models share."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from topicloom.arrays import Array, Floats, Ints, Sparse

# Called with the share of a step that is done. It raises if the job was cancelled.
type Report = Callable[[float], None]


def part_of(report: Report, start: float, end: float) -> Report:
    return lambda done: report(start + (end - start) * done)


def blocks(count: int, report: Report, size: int = 4096) -> Iterator[slice]:
    """Slices that cover the rows, with a report before each."""
    for start in range(0, count, size):
        report(start / count)
        yield slice(start, min(start + size, count))


def dots(first: Array, second: Array) -> Floats:
    result: Floats = np.einsum("...d,...d->...", first, second)
    return result


def unit(rows: Array, out: Floats | None = None) -> Floats:
    """Each row at length 1, as float32. A row of zeros stays zero."""
    rows = np.asarray(rows, np.float32)
    lengths = np.maximum(np.sqrt(dots(rows, rows)), np.float32(1e-12))
    result: Floats = np.divide(rows, lengths[..., None], out=out)
    return result


def leading_axes(scatter: Array, count: int) -> Floats:
    """A symmetric matrix's eigenvectors as columns, those with the largest values first."""
    return np.ascontiguousarray(np.linalg.eigh(scatter)[1][:, ::-1][:, :count], np.float32)


def sample_of(count: int, most: int, rng: np.random.Generator) -> Ints:
    return np.sort(rng.permutation(count)[:most])


def summing(groups: Ints, count: int) -> Sparse:
    """The matrix that sums rows by group."""
    rows = len(groups)
    by_row = np.ones(rows, np.float32), groups, np.arange(rows + 1)
    return sparse.csc_array(by_row, shape=(count, rows))


def average_rows(weights: Sparse) -> Sparse:
    """Scale each row to sum to 1, in place."""
    weights.data /= weights.sum(axis=1).repeat(np.diff(weights.indptr))
    return weights


def singular_axes(words: Sparse, count: int, rng: np.random.Generator, report: Report) -> Floats:
    """The leading right singular vectors, by subspace iteration."""
    vocabulary = words.shape[1]
    if vocabulary <= count:
        return np.eye(vocabulary, dtype=np.float32)
    basis = rng.standard_normal((vocabulary, count), np.float32)
    rounds = 4
    for done in range(rounds):
        product = np.zeros(basis.shape)
        step = part_of(report, done / rounds, (done + 1) / rounds)
        for rows in blocks(words.shape[0], step, 10_000):
            product += words[rows].T @ (words[rows] @ basis)
        values, vectors = np.linalg.eigh(product.T @ product)
        kept = values > 1e-10 * values[-1]
        basis = (product @ (vectors[:, kept] / np.sqrt(values[kept]))).astype(np.float32)
    return basis


def draw(weights: Floats, rng: np.random.Generator) -> Ints:
    """A column for each row, in proportion to its weight."""
    sums = weights.cumsum(axis=1)
    return np.asarray((sums < rng.random((len(sums), 1)) * sums[:, -1:]).sum(axis=1))
