"""The tracker's settings."""

from dataclasses import dataclass

from topicloom.options import Options, option

WORDS = "words"  # The encoder that needs no download.
NETWORKS = ("CNN", "LSTM", "LRCN")
HEADS = ("D", "T", "D+T")
THESIS_ONLY = ("heads", "epochs", "word_vectors")
MOST_CLASSES = 200


@dataclass(frozen=True)
class TrackerSettings(Options):
    topics: int | None = option(
        None, int, "Classes", "How many classes to find, if you have none of your own.", 2, 50
    )
    encoder: str = option(
        "auto", str, "Encoder", "A pretrained one, as for guided topics, or words: no download."
    )
    network: str = option(
        "default", str, "Network", "The others are the thesis's.", choices=("default", *NETWORKS)
    )
    heads: str = option(
        "D+T", str, "Heads", "A thesis network learns classes (D), articles (T) or both.",
        choices=HEADS,
    )  # fmt: skip
    epochs: int = option(30, int, "Epochs", "The most for a thesis network.", 1, 1000)
    word_vectors: str = option(
        "", str, "Word vectors", "A GloVe file for a thesis network. Left out, they are trained."
    )
