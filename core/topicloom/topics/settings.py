"""Each model's settings. The form, the command's options and a run's record all come from here."""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from topicloom.errors import TopicloomError, require_choice

MOST_TOPICS = 500
MOST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    kind: type
    label: str
    help: str
    least: float = 0
    most: float = 0

    def checked(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        if self.kind is str:
            return str(value)
        whole = self.kind is int
        given: Any = value
        if (
            not isinstance(value, Integral if whole else Real)
            or not self.least <= given <= self.most
        ):
            raise TopicloomError(
                f"“{self.name}” must be a {'whole ' * whole}number from {self.least:,} to "
                f"{self.most:,}, not {value!r}."
            )
        return self.kind(value)


SEED = Option("seed", 0, int, "Seed", "The same seed gives the same topics.", 0, MOST_SEED)


def _option(default: Any, *description: Any) -> Any:
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Settings:
    topics: int | None = _option(
        None, int, "Topics", "How many to find. Left out, a number is picked.", 2, MOST_TOPICS
    )

    @classmethod
    def options(cls) -> list[Option]:
        return [Option(f.name, f.default, *f.metadata["description"]) for f in fields(cls)]


@dataclass(frozen=True)
class SamplerSettings(Settings):
    iterations: int = _option(1000, int, "Sweeps", "Passes over all the words.", 1, 1_000_000)
    alpha: float = _option(0.1, float, "Alpha", "Higher mixes more topics in a text.", 0.001, 100)
    beta: float = _option(0.1, float, "Beta", "Higher spreads a topic over more words.", 0.001, 100)
    threads: int = _option(1, int, "Threads", "Faster, but the result depends on it.", 1, 64)


@dataclass(frozen=True)
class GuidedSettings(Settings):
    encoder: str = _option(
        "auto",
        str,
        "Encoder",
        "auto, english, multilingual, accurate, a sentence-transformers model's name, or a folder.",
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
    options = {option.name: option for option in MODELS[model].settings.options()}
    for name in given:
        require_choice(f"{model} setting", name, options)
    return MODELS[model].settings(**{name: options[name].checked(given[name]) for name in given})
