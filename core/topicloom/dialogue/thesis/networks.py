"""The CNN, LSTM and LRCN of Augustin (2020), sections 6.1, 6.2 and 6.4.4."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from torch import nn
from torch.nn import functional

from topicloom.algebra import blocks, unit
from topicloom.arrays import Array, Bools, Floats, Ints, largest
from topicloom.dialogue.settings import TrackerSettings
from topicloom.dialogue.thesis.material import Material, State, inference, numbered, numbers_of
from topicloom.dialogue.turns import TOP_ARTICLES, Known, Predictions, Turns, windows
from topicloom.errors import TopicloomError
from topicloom.jobs import Job

_FILTERS, _HIDDEN, _DROPOUT = 64, 300, 0.8
_WINDOW, _BATCH, _RATE = 20, 5, 0.001
_WORDS, _PATIENCE = 100, 3
_SHARPNESS, _FITS = 20, 0.5
_WEIGHTS = "weights."


def _layers(kind: str, words: Sequence[int], width: int, heads: dict[str, int]) -> Any:
    """`words` is the shape of the word vectors, and `width` that of a doc2vec vector."""
    layers: dict[str, Any] = {}
    if kind != "LSTM":
        # Filters of height 1 are one linear layer applied to each word.
        layers["words"] = nn.Embedding(words[0], words[1], padding_idx=0)
        layers["filters"], width = nn.Linear(words[1], _FILTERS), _FILTERS
    if kind != "CNN":
        layers["lstm"], width = nn.LSTM(width, _HIDDEN, batch_first=True), _HIDDEN
    return nn.ModuleDict(layers | {name: nn.Linear(width, size) for name, size in heads.items()})


def _features(layers: Any, inputs: Any, carried: Any = None) -> tuple[Any, Any]:
    """`inputs` has a row per window, and in it a row per turn."""
    if "words" in layers:
        inputs = inputs[..., : max(1, int((inputs > 0).sum(dim=-1).max()))].long()
        filtered = layers["filters"](layers["words"](inputs)).relu()
        inputs = (filtered * (inputs > 0)[..., None]).amax(dim=-2)
    return layers["lstm"](inputs, carried) if "lstm" in layers else (inputs, None)


class _Reader:
    def __init__(self, state: State) -> None:
        self._numbers = numbers_of(state)
        self._infer = inference(state) if "inputs" in state else None

    def __call__(self, turns: Turns, job: Job) -> Any:
        documents = numbered(turns.texts, self._numbers, job)
        if self._infer:
            vectors = self._infer(documents, job)
            return torch.from_numpy(vectors * np.float32(vectors.shape[1] ** 0.5))
        padded = np.full((len(turns), _WORDS), -1, np.int16)
        for row, words in zip(padded, documents, strict=True):
            row[: len(words)] = words[:_WORDS]
        return torch.from_numpy(padded + 1)


def learn(
    turns: Turns, known: Known, validating: Bools, material: Material, settings: TrackerSettings,
    seed: int, job: Job,
) -> State:  # fmt: skip
    """It keeps the epoch that does best on the validating turns."""
    kind, state = settings.network, dict(material.words)
    wanted = {"classes": known.classes if "D" in settings.heads else np.full(len(turns), -1)}
    wanted["articles"] = material.teacher(turns.texts if "T" in settings.heads else [])
    wanted = {name: each for name, each in wanted.items() if (each >= 0).any()}
    if not wanted:
        raise TopicloomError(
            f"The {kind} ({settings.heads}) has nothing to learn from. D needs labelled turns, "
            "and T needs articles that share words with the turns."
        )
    heads = {"classes": len(known.names)} if "classes" in wanted else {}
    if kind == "LSTM":
        state |= {name: array for name, array in material.doc2vec.items() if name != "targets"}
    if "articles" in wanted:
        state["targets"] = material.doc2vec["targets"]
        heads["articles"] = len(state["targets"][0])
    inputs = _Reader(state)(turns, job)
    vectors: Array
    vectors = (
        np.zeros((0, 0)) if kind == "LSTM" else np.pad(material.word_vectors, ((1, 0), (0, 0)))
    )
    layers = _layers(kind, vectors.shape, inputs.shape[1], heads)
    training = _Training(layers, inputs, wanted, state.get("targets"), seed)
    if "words" in layers:
        layers["words"].weight.data.copy_(torch.from_numpy(vectors))
    best = training.run(turns, validating, settings.epochs, f"{kind} ({settings.heads})", job)
    return state | {_WEIGHTS + name: array for name, array in best.items()}


class _Training:
    def __init__(
        self, layers: Any, inputs: Any, wanted: dict[str, Ints], targets: Array | None, seed: int
    ) -> None:
        self._layers, self._inputs = layers, inputs
        self._wanted = {name: torch.from_numpy(each).long() for name, each in wanted.items()}
        self._targets = None if targets is None else torch.from_numpy(targets).float()
        self._labelled = np.any([each >= 0 for each in wanted.values()], axis=0)
        # Generators of our own, since other threads may use torch's.
        self._rng, self._draws = np.random.default_rng(seed), torch.Generator().manual_seed(seed)
        for weights in layers.parameters():
            weights.data.uniform_(-0.06, 0.06, generator=self._draws)

    def _loss(self, firsts: Ints, lengths: Ints, dropout: float) -> Any:
        offsets = np.arange(lengths.max())
        real = torch.from_numpy(offsets < lengths[:, None])
        rows = torch.from_numpy(firsts[:, None] + np.minimum(offsets, lengths[:, None] - 1))
        features = _features(self._layers, self._inputs[rows])[0][real]
        features = features * (torch.rand(features.shape, generator=self._draws) >= dropout)
        total = 0
        for name, every in self._wanted.items():
            wanted = every[rows[real]]
            given, wanted = (
                self._layers[name](features[wanted >= 0] / (1 - dropout)),
                wanted[wanted >= 0],
            )
            if name == "classes":
                total += functional.cross_entropy(given, wanted, reduction="sum")
            elif self._targets is not None:
                total += functional.mse_loss(given, self._targets[wanted], reduction="sum")
        return total / (_BATCH * _WINDOW)

    def run(self, turns: Turns, validating: Bools, epochs: int, title: str, job: Job) -> State:
        firsts, lengths = windows(turns.starts, _WINDOW)
        used = np.flatnonzero(np.add.reduceat(self._labelled, firsts))
        taught, held = used[~validating[firsts[used]]], used[validating[firsts[used]]]
        taught, held = taught if len(taught) else used, held if len(held) else used
        optimiser = torch.optim.Adam(self._layers.parameters(), _RATE, fused=True)
        losses, best = list[float](), {}
        while len(losses) < epochs and (not losses or min(losses) in losses[-_PATIENCE:]):
            order, stage = self._rng.permutation(taught), f"{title}, epoch {len(losses) + 1}"
            for part in blocks(len(order), partial(job.progress, stage), _BATCH):
                optimiser.zero_grad()
                self._loss(firsts[order[part]], lengths[order[part]], _DROPOUT).backward()
                optimiser.step()
            with torch.no_grad():
                parts = (held[part] for part in blocks(len(held), lambda _: job.check(), 50))
                losses.append(sum(float(self._loss(firsts[p], lengths[p], 0)) for p in parts))
            if losses[-1] == min(losses):
                best = {
                    k: v.numpy().astype(np.float16) for k, v in self._layers.state_dict().items()
                }
        return best


class Thesis:
    def __init__(self, kind: str, state: State) -> None:
        weights = {n.removeprefix(_WEIGHTS): a for n, a in state.items() if n.startswith(_WEIGHTS)}
        heads = {
            n: len(weights[f"{n}.bias"]) for n in ("classes", "articles") if f"{n}.bias" in weights
        }
        words = state["inputs"] if kind == "LSTM" else weights["words.weight"]
        self._layers = _layers(kind, words.shape, words.shape[1], heads)
        self._layers.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
        self._read, self._heads = _Reader(state), heads
        self._targets = state.get("targets", np.zeros(0)).astype(np.float32)

    def follow(self, turns: Turns, carried: Any, job: Job) -> tuple[Predictions, Any]:
        inputs, (firsts, lengths) = self._read(turns, job), windows(turns.starts, 10 * _WINDOW)
        given = {
            name: np.zeros((len(turns), size), np.float32) for name, size in self._heads.items()
        }
        with torch.no_grad():
            for first, end in zip(firsts.tolist(), (firsts + lengths).tolist(), strict=True):
                job.progress("Following dialogues", first / len(turns))
                before = None if first and turns.opens[first] else carried
                features, carried = _features(self._layers, inputs[None, first:end], before)
                for name, rows in given.items():
                    rows[first:end] = self._layers[name](features[0]).numpy()
        chances = (
            softmax(given["classes"], axis=1) if "classes" in given else np.zeros((len(turns), 0))
        )
        found = self._nearest(unit(given["articles"]), job) if "articles" in given else None
        return Predictions.of(chances, found), carried

    def _nearest(self, vectors: Floats, job: Job) -> tuple[Ints, Floats, Bools]:
        """The targets have unit length, so the largest cosine is also the least distance."""
        shape = len(vectors), min(TOP_ARTICLES, len(self._targets))
        articles, shares = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        fits = np.zeros(len(vectors), bool)
        for row, vector in enumerate(vectors):
            job.check()
            cosines = self._targets @ vector
            articles[row] = best = largest(cosines, shape[1])
            shares[row], fits[row] = softmax(_SHARPNESS * cosines)[best], cosines[best[0]] >= _FITS
        return articles, shares, fits
