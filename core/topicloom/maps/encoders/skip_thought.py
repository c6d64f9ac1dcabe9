"""Skip-thought (Kiros et al. 2015), as in Augustin (2020), section 5.1.1.

An LSTM reads a sentence backwards. From its last state, two more must write the sentences before
and after it. The softmax is over the words of a batch, which is what lets it train on a laptop.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from topicloom.algebra import blocks, unit
from topicloom.arrays import Floats, Ints, largest
from topicloom.errors import TopicloomError
from topicloom.jobs import Cancelled, Job
from topicloom.maps.encoders.sentences import Sentences, State
from topicloom.maps.settings import MapSettings

_WORDS, _VOCABULARY = 25, 10_000
_BATCH = 128
_MOST_EPOCHS = 40
_FEWEST_PAIRS = 20
_SECONDS_PER_SAVE = 30
_SIDES = {"before": -1, "after": 1}
_MOMENTS = ("exp_avg", "exp_avg_sq")


def _network(words: int, settings: MapSettings) -> Any:
    size, hidden = settings.word_size, settings.hidden_size
    parts = {"words": nn.Embedding(words + 1, size)}
    parts |= {name: nn.LSTM(size, hidden, batch_first=True) for name in ("encoder", *_SIDES)}
    parts |= {f"{side}_out": nn.Linear(hidden, size) for side in _SIDES}
    return nn.ModuleDict(parts)


def _padded(sentences: Sentences, vocabulary: Ints) -> Any:
    """A row per sentence: its first known words, numbered from 1, then zeros."""
    corpus, numbers = sentences.corpus, np.zeros(len(sentences.corpus.stems), np.int16)
    numbers[vocabulary] = np.arange(1, len(vocabulary) + 1)
    tokens = numbers[corpus.tokens]
    rows = np.arange(len(corpus)).repeat(corpus.lengths)[tokens > 0]
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    padded, kept = np.zeros((len(corpus), _WORDS), np.int16), places < _WORDS
    padded[rows[kept], places[kept]] = tokens[tokens > 0][kept]
    return torch.from_numpy(padded)


def _encoded(network: Any, words: Any) -> Any:
    last = ((words > 0).sum(dim=1) - 1).clamp(min=0)
    backwards = words.gather(1, (last[:, None] - torch.arange(int(last.max()) + 1)).clamp(min=0))
    return network["encoder"](network["words"](backwards.long()))[0][torch.arange(len(last)), last]


def _decoding_loss(network: Any, side: str, thoughts: Any, words: Any) -> Any:
    words = words[:, : int((words > 0).sum(dim=1).max())].long()
    # With half of the earlier words hidden, a decoder cannot get by without the encoder.
    shown = nn.functional.pad(words[:, :-1], (1, 0)) * (torch.arange(words.shape[1]) % 2)
    start = thoughts[None].contiguous()
    states = network[side](network["words"](shown), (start, start))[0][words > 0]
    candidates, targets, counts = words[words > 0].unique(return_inverse=True, return_counts=True)
    logits = network[f"{side}_out"](states) @ network["words"](candidates).T
    return nn.functional.cross_entropy(logits + counts.log(), targets, reduction="sum")


class SkipThought:
    def __init__(
        self, settings: MapSettings, resume: Callable[[], State], save: Callable[[State], None]
    ) -> None:
        self._settings, self._resume, self._save = settings, resume, save

    def learn(self, sentences: Sentences, rng: np.random.Generator, job: Job) -> State:
        corpus = sentences.corpus
        vocabulary = largest(np.bincount(corpus.tokens), _VOCABULARY)
        training = _Training(self._settings, _padded(sentences, vocabulary), sentences.owners, rng)
        training.restore(self._resume())
        saved, wait = time.monotonic(), float(_SECONDS_PER_SAVE)
        try:
            while len(training.losses) < training.steps:
                job.progress("Training skip-thought", len(training.losses) / training.steps)
                training.step()
                if (now := time.monotonic()) > saved + wait:
                    self._save(training.state())
                    saved = time.monotonic()
                    wait = max(wait, 20 * (saved - now))
        except Cancelled, KeyboardInterrupt:
            self._save(training.state())
            raise
        self._save(state := training.state())
        kept = {name: state[name] for name in state if name.startswith(("words.", "encoder."))}
        return kept | {"vocabulary": vocabulary, "losses": state["losses"]}

    def vectors(self, state: State, sentences: Sentences, job: Job) -> Floats:
        network = _network(len(state["vocabulary"]), self._settings)
        network.load_state_dict({k: torch.tensor(state[k]) for k in state if "." in k}, False)
        words = _padded(sentences, state["vocabulary"])
        parts = blocks(len(words), partial(job.progress, "Reading sentences"), _BATCH)
        with torch.no_grad():
            return np.vstack([unit(_encoded(network, words[rows]).numpy()) for rows in parts])


class _Training:
    def __init__(
        self, settings: MapSettings, words: Any, owners: Ints, rng: np.random.Generator
    ) -> None:
        self._words, readable = words, words[:, 0].numpy() > 0
        linked = (owners[1:] == owners[:-1]) & readable[1:] & readable[:-1]
        if linked.sum() < _FEWEST_PAIRS:
            raise TopicloomError(
                "Skip-thought learns from sentences that follow each other in one text. It needs "
                f"{_FEWEST_PAIRS} such pairs, and these texts have {linked.sum()}. Choose another "
                "encoder, or import longer texts."
            )
        self._has = {"before": np.r_[False, linked], "after": np.r_[linked, False]}
        self._rows = np.flatnonzero(self._has["before"] | self._has["after"])
        self.steps = min(settings.steps, -(-_MOST_EPOCHS * len(self._rows) // _BATCH))
        self.losses: list[float] = []
        self._seed = int(rng.integers(2**31))
        self._network = _network(int(words.max()), settings)
        # The thesis starts between 0 and 1, which saturates the gates.
        generator = torch.Generator().manual_seed(self._seed)
        for values in self._network.parameters():
            nn.init.uniform_(values, -0.1, 0.1, generator)
        self._adam = torch.optim.Adam(
            self._network.parameters(), settings.learning_rate, fused=True
        )

    def step(self) -> None:
        # A batch depends on its number alone, so resuming changes nothing.
        rows = np.random.default_rng([self._seed, len(self.losses)]).choice(self._rows, _BATCH)
        thoughts, loss, count = _encoded(self._network, self._words[rows]), torch.zeros(()), 0
        for side, shift in _SIDES.items():
            has = self._has[side][rows]
            targets = self._words[rows[has] + shift]
            loss = loss + _decoding_loss(self._network, side, thoughts[has], targets)
            count += int((targets > 0).sum())
        self._adam.zero_grad()
        (loss / count).backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 5)
        self._adam.step()
        self.losses.append(loss.item() / count)

    def state(self) -> State:
        state = {"losses": np.array(self.losses, np.float32)}
        for name, values in self._network.named_parameters():
            state[name] = values.detach().numpy()
            for moment in _MOMENTS if self.losses else ():
                state[f"{moment} {name}"] = self._adam.state[values][moment].numpy()
        return state

    def restore(self, state: State) -> None:
        self.losses = state["losses"].tolist() if state else []
        for name, values in self._network.named_parameters() if self.losses else ():
            values.data = torch.tensor(state[name])
            moments = {moment: torch.tensor(state[f"{moment} {name}"]) for moment in _MOMENTS}
            self._adam.state[values] = moments | {"step": torch.tensor(float(len(self.losses)))}
