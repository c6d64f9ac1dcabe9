"""The encoders that are offered by name."""

from dataclasses import dataclass

from topicloom.errors import TopicloomError


class EncoderUnavailable(TopicloomError):
    def __init__(self, name: str, cause: str, cure: str) -> None:
        super().__init__(name, cause, cure)

    def __str__(self) -> str:
        name, cause, cure = self.args
        return (
            f"The encoder “{name}” is not available: {cause}. {cure}, choose a folder that holds "
            "an encoder, or do without one: the model “clda” for topics, “doc2vec” for a map, "
            "“words” for dialogues."
        )


@dataclass(frozen=True)
class Known:
    title: str
    repository: str
    megabytes: int
    characters_per_second: int  # Of English titles, on two cores without bfloat16.


ENCODERS = {
    "english": Known("English, quick", "Xenova/all-MiniLM-L6-v2", 24, 85_000),
    "multilingual": Known(
        "Many languages",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        485,
        11_000,
    ),
    "accurate": Known(
        "English, slower and more accurate", "sentence-transformers/all-mpnet-base-v2", 439, 3_400
    ),
}


def choose(name: str, languages: list[str]) -> str:
    """Resolve "auto". The English encoder would sort texts in other languages by language."""
    if name != "auto":
        return name
    return "english" if set(languages) <= {"en"} else "multilingual"


def estimated_seconds(name: str, characters: int) -> float | None:
    """How long encoding takes on a modest computer, for an encoder in the catalogue."""
    return characters / ENCODERS[name].characters_per_second if name in ENCODERS else None
