"""What the thesis's networks start from: word vectors, doc2vec vectors and TF-IDF targets."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Doc2Vec, Word2Vec
from gensim.models.doc2vec_inner import train_document_dm
from gensim.models.word2vec_inner import train_batch_sg

from topicloom.algebra import blocks, unit
from topicloom.arrays import Array, Floats, Ints, largest
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.text.corpus import prepare, split_words
from topicloom.text.keywords import rarities, word_vectors

State = dict[str, Array]

_SIZE, _VOCABULARY = 200, 20_000
_RATES = np.linspace(0.05, 0.001, 10)


def numbered(texts: Sequence[str], numbers: dict[str, int], job: Job) -> list[list[int]]:
    """Each text's known words."""
    spellings, starts, tokens = split_words(texts, job)
    known = np.array([numbers.get(word, -1) for word in spellings], np.int32)[tokens]
    return [part[part >= 0].tolist() for part in np.split(known, starts[1:-1])]


def numbers_of(state: State) -> dict[str, int]:
    return {word: at for at, word in enumerate(state["words"].tobytes().decode().split("\n"))}


def _model(kind: Any, frequencies: Ints, **settings: Any) -> Any:
    model = kind(vector_size=_SIZE, min_count=0, sorted_vocab=0, workers=1, **settings)
    model.build_vocab_from_freq(dict(enumerate(frequencies.tolist())))
    return model


def _read_documents(model: Any, documents: list[list[int]], learning: bool) -> tuple[Floats, Any]:
    # gensim's own loops cannot be cancelled, and seed a new text from Python's salted hash.
    vectors = np.zeros((len(documents), _SIZE), np.float32)
    return vectors, partial(
        train_document_dm, model, learn_words=learning, learn_hidden=learning,
        doctag_vectors=vectors, doctags_lockf=np.ones(1, np.float32),
    )  # fmt: skip


def inference(state: State) -> Callable[[list[list[int]], Job], Floats]:
    model = _model(Doc2Vec, state["frequencies"], dm=1, dm_mean=1, sample=0)
    model.wv.vectors, model.syn1neg = (state[n].astype(np.float32) for n in ("inputs", "outputs"))

    def infer(documents: list[list[int]], job: Job) -> Floats:
        vectors, read = _read_documents(model, documents, learning=False)
        for row, words in enumerate(documents):
            job.progress("Reading turns", row / len(documents))
            model.random.seed(0)  # So that a turn always gets the same vector.
            for rate in _RATES:
                read(words, [row], rate)
        return unit(vectors)

    return infer


class Material:
    """Each part is made on first use, and then serves every network of an evaluation."""

    def __init__(
        self, turns: list[str], articles: list[str], languages: list[str], glove: str, seed: int,
        job: Job,
    ) -> None:  # fmt: skip
        self._articles, self._languages, self._glove = articles, languages, glove
        self._seed, self._job = seed, job
        spellings, starts, tokens = split_words(turns + articles, job)
        counts = np.bincount(tokens, minlength=len(spellings))
        # The turns' words come first, however rare the articles make them look.
        spoken = np.bincount(tokens[: starts[len(turns)]], minlength=len(spellings)) > 1
        kept = largest(counts + spoken * len(tokens), _VOCABULARY)
        if not len(kept):
            raise TopicloomError("These turns have no words to learn from. Import other dialogues.")
        self._numbers = {spellings[word]: at for at, word in enumerate(kept.tolist())}
        self._frequencies = counts[kept]
        self._documents = numbered(articles + turns, self._numbers, job)
        self.words = {"words": np.frombuffer("\n".join(self._numbers).encode(), np.uint8)}

    def _train(self, stage: str, learn: Callable[[int, float], object]) -> None:
        rng, count = np.random.default_rng(self._seed), len(self._documents)
        for epoch, rate in enumerate(_RATES):
            for done, row in enumerate(rng.permutation(count).tolist()):
                self._job.progress(stage, (epoch + done / count) / len(_RATES))
                learn(row, rate)

    @cached_property
    def word_vectors(self) -> Floats:
        if self._glove:
            return read_glove(Path(self._glove).expanduser(), self._numbers, self._job)
        model = _model(Word2Vec, self._frequencies, sg=1, seed=self._seed)
        work, documents = np.zeros(_SIZE, np.float32), self._documents
        self._train(
            "Training word vectors",
            lambda row, rate: train_batch_sg(model, [documents[row]], rate, work, False),
        )
        return np.asarray(model.wv.vectors)

    @cached_property
    def doc2vec(self) -> State:
        """PV-DM, on the articles and the turns together."""
        model = _model(Doc2Vec, self._frequencies, dm=1, dm_mean=1, sample=0, seed=self._seed)
        vectors, read = _read_documents(model, self._documents, learning=True)
        self._train("Training doc2vec", lambda row, rate: read(self._documents[row], [row], rate))
        return {
            "frequencies": self._frequencies,
            "inputs": model.wv.vectors.astype(np.float16),
            "outputs": model.syn1neg.astype(np.float16),
            "targets": unit(vectors[: len(self._articles)]).astype(np.float16),
        }

    @cached_property
    def _tf_idf(self) -> tuple[list[str], Floats, Any]:
        corpus = prepare(self._articles, {}, self._job, self._languages, rare_words=True)
        rarity = rarities(corpus.counts)
        return corpus.stems, rarity, word_vectors(corpus.counts, rarity).T.tocsr()

    def teacher(self, turns: list[str]) -> Ints:
        """Each turn's best article by TF-IDF, or -1 if they share no word."""
        best = np.full(len(turns), -1)
        if self._articles:
            stems, rarity, articles = self._tf_idf
            own = word_vectors(prepare(turns, {}, self._job, self._languages, stems).counts, rarity)
            for rows in blocks(len(turns), partial(self._job.progress, "Matching by TF-IDF"), 100):
                scores = (own[rows] @ articles).toarray()
                best[rows] = np.where(scores.any(axis=1), scores.argmax(axis=1), -1)
        return best


def read_glove(path: Path, numbers: dict[str, int], job: Job) -> Floats:
    """Only the wanted words are parsed. Those that the file lacks start at zero."""
    found: dict[int, Floats] = {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                job.progress(f"Reading {path.name}")
                word, _, rest = line.partition(" ")
                # Some of GloVe's own "words" hold spaces, and other files start with a count.
                if word in numbers and rest[:1] in "-0123456789":
                    found.setdefault(numbers[word], np.array(rest.split(), np.float32))
        rows = np.stack(list(found.values()))
        if not rows.size or not np.isfinite(rows).all():
            raise ValueError("no numbers")
    except OSError as error:
        raise TopicloomError(f"Cannot read {path}: {error.strerror}. Check its name.") from error
    except ValueError as error:
        raise TopicloomError(
            f"{path.name} holds no GloVe vectors for these dialogues' words. Each of its lines "
            "must be a word and then equally many numbers, with spaces between."
        ) from error
    vectors = np.zeros((len(numbers), rows.shape[1]), np.float32)
    vectors[list(found)] = rows
    return vectors
