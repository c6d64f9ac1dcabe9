"""LDA (Blei et al. 2003), and given answers to pairs, cLDA (Yang et al. 2016) and RTM."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from topicloom.algebra import draw
from topicloom.arrays import Floats, Ints, normalised
from topicloom.jobs import Job
from topicloom.text.corpus import Corpus
from topicloom.topics.fitting import Evidence, Fitted, Start
from topicloom.topics.sampler.chain import Chain
from topicloom.topics.sampler.fold_in import fold_in
from topicloom.topics.settings import SamplerSettings

_FURTHER_SWEEPS = 60
_SWEEPS_PER_SAMPLE = 5
# A short continuation is noisy. Mixed into the long run's mean, it moves texts for a reason only.
_WEIGHT_OF_FURTHER = 0.2
_CELLS_AT_ONCE = 1_000_000
# A new chain that starts with larger priors is less often trapped in poor topics.
_SOFTEST, _SOFT_SHARE = 5.0, 0.4


def default_topics(texts: int) -> int:
    return int(np.clip(round(texts ** (1 / 3)), 2, 50))


def fit(
    corpus: Corpus,
    topic_count: int,
    settings: SamplerSettings,
    evidence: Evidence,
    start: Start | None,
    rng: np.random.Generator,
    job: Job,
    preview: Callable[[Floats], object],
) -> Fitted:
    """`preview` turns the counts of words (rows) in topics into a snapshot for the job."""
    job.progress("Starting the sampler")
    assignments = _first_assignments(corpus, topic_count, settings, start, rng, job)
    chain = Chain(corpus, assignments, topic_count, evidence, settings, rng)
    sweeps = min(_FURTHER_SWEEPS, settings.iterations) if start else settings.iterations
    samples = range(sweeps - 1, sweeps // 2 - 1, -_SWEEPS_PER_SAMPLE)
    word_counts, vote_counts = np.zeros_like(chain.word_counts), chain.votes.counts() * 0.0
    links, linked_shares = chain.links, chain.links.shares * 0
    with ThreadPoolExecutor(settings.threads) as helpers:
        for sweep in range(sweeps):
            if not start:
                chain.soften(_SOFTEST ** max(0, 1 - sweep / (_SOFT_SHARE * sweeps)))
            for turn in range(chain.rounds):
                chain.advance(turn, helpers)
                job.progress("Finding topics", (sweep + (turn + 1) / chain.rounds) / sweeps)
            if len(links.texts) and sweep % _SWEEPS_PER_SAMPLE == 0:
                links.learn()
            if sweep in samples:
                word_counts += chain.word_counts
                linked_shares += links.shares / len(samples)
            if sweep >= sweeps // 2 and len(vote_counts):
                vote_counts += chain.votes.counts() / (sweeps - sweeps // 2)
            if not start:
                job.snapshot(lambda: preview(chain.word_counts))
    word_counts /= len(samples)
    if start and start.state:
        earlier = start.state["word_counts"]
        word_counts = earlier + _WEIGHT_OF_FURTHER * (word_counts - earlier)
    priors = np.full((len(corpus), topic_count), settings.alpha, np.float32)
    priors[chain.votes.texts] += vote_counts
    proportions = fold_in(corpus, word_shares(word_counts, settings), priors, job)
    lengths = corpus.lengths[links.texts, None]
    proportions[links.texts] = normalised(linked_shares * lengths + priors[links.texts])
    state = {"assignments": chain.assignments, "word_counts": word_counts}
    return Fitted(
        proportions, state | ({"link_weights": links.weights} if len(links.texts) else {})
    )


def predict(
    corpus: Corpus, proportions: Floats, new: Corpus, settings: SamplerSettings, job: Job
) -> Floats:
    """Shares for new texts, which were prepared with the corpus's vocabulary."""
    priors = np.full((len(new), proportions.shape[1]), settings.alpha, np.float32)
    return fold_in(new, _implied_word_shares(corpus, proportions, settings, job), priors, job)


def word_shares(word_counts: Floats, settings: SamplerSettings) -> Floats:
    return normalised((word_counts + settings.beta).T).T


def _implied_word_shares(
    corpus: Corpus, proportions: Floats, settings: SamplerSettings, job: Job
) -> Floats:
    """The topics that best explain the words under given shares, which steering may have set."""
    counts = corpus.counts.tocoo()
    ratios = corpus.counts.copy()
    word_counts = counts.T @ proportions
    step = _CELLS_AT_ONCE // proportions.shape[1]
    for _ in range(4):
        shares = word_shares(word_counts, settings)
        for first in range(0, counts.nnz, step):
            job.check()
            part = slice(first, first + step)
            expected = np.einsum(
                "ik,ik->i", proportions[counts.row[part]], shares[counts.col[part]]
            )
            ratios.data[part] = counts.data[part] / np.maximum(expected, 1e-20)
        word_counts = shares * (ratios.T @ proportions)
    return word_shares(word_counts, settings)


def _first_assignments(
    corpus: Corpus,
    topic_count: int,
    settings: SamplerSettings,
    start: Start | None,
    rng: np.random.Generator,
    job: Job,
) -> Ints:
    if start is None:
        return rng.integers(topic_count, size=len(corpus.tokens))
    if start.state:
        return start.state["assignments"]
    shares = _implied_word_shares(corpus, start.proportions, settings, job)
    texts = np.arange(len(corpus)).repeat(corpus.lengths)
    step, drawn = _CELLS_AT_ONCE // topic_count, []
    for first in range(0, len(texts), step):
        job.check()
        part = slice(first, first + step)
        drawn.append(
            draw((start.proportions[texts[part]] + 1e-6) * shares[corpus.tokens[part]], rng)
        )
    return np.concatenate(drawn)
