"""The topic models and their settings."""

from dataclasses import dataclass
from typing import Any

from topicloom.errors import require_choice
from topicloom.options import Options, option

MOST_TOPICS = 500


@dataclass(frozen=True)
class Settings(Options):
    topics: int | None = option(
        None, int, "Topics", "How many to find. Left out, a number is picked.", 2, MOST_TOPICS
    )


@dataclass(frozen=True)
class SamplerSettings(Settings):
    iterations: int = option(1000, int, "Sweeps", "Passes over all the words.", 1, 1_000_000)
    alpha: float = option(0.1, float, "Alpha", "Higher mixes more topics in a text.", 0.001, 100)
    beta: float = option(0.1, float, "Beta", "Higher spreads a topic over more words.", 0.001, 100)
    threads: int = option(1, int, "Threads", "Faster, but the result depends on it.", 1, 64)


@dataclass(frozen=True)
class LinkSettings(SamplerSettings):
    """With these, the sampler reads "same" answers as RTM's links."""


@dataclass(frozen=True)
class GuidedSettings(Settings):
    encoder: str = option(
        "auto",
        str,
        "Encoder",
        "auto, english, multilingual, accurate, a sentence-transformers model's name, or a folder.",
    )
    codes: str | None = option(
        None, str, "Codes", "A partly filled column, whose values seed topics."
    )


@dataclass(frozen=True)
class Model:
    title: str
    summary: str
    settings: type[Settings]
    learns: bool  # Whether answers to pairs move it.


MODELS = {
    "guided": Model(
        "Guided topics",
        "Groups texts by meaning. Each answer moves a whole neighbourhood of texts.",
        GuidedSettings,
        True,
    ),
    "clda": Model(
        "Words and answers (cLDA)",
        "Groups texts by their words, with nothing to download. Each answer moves its two texts.",
        SamplerSettings,
        True,
    ),
    "rtm": Model(
        "Words and links (RTM)",
        "The baseline that cLDA was tested against. It hears only the answer “same”.",
        LinkSettings,
        True,
    ),
    "lda": Model(
        "Words alone (LDA)",
        "The classic topic model. It takes no notice of answers.",
        SamplerSettings,
        False,
    ),
}
DEFAULT_MODEL = "guided"
WORD_MODEL = "clda"


def settings_for(model: str, given: dict[str, Any]) -> Settings:
    require_choice("model", model, MODELS)
    return MODELS[model].settings.checked(model, given)
