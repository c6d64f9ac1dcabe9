"""The sentence map's settings."""

from dataclasses import dataclass

from topicloom.options import Options, option

# Encoders that learn from the user's own documents, and the settings that only they read.
TRAINED = {"doc2vec": (), "skip-thought": ("steps", "word_size", "hidden_size", "learning_rate")}


@dataclass(frozen=True)
class MapSettings(Options):
    topics: int | None = option(
        None, int, "Nodes", "How many nodes the map has. Left out, a number is picked.", 4, 2500
    )
    encoder: str = option(
        "auto", str, "Encoder", "A pretrained one, as for guided topics; doc2vec; or skip-thought."
    )
    rule: str = option(
        "batch", str, "Training", "The thesis's rule is online.", choices=("batch", "online")
    )
    ranking: str = option(
        "keywords",
        str,
        "Rank sentences by",
        "What makes a sentence typical of its node. The thesis uses distance.",
        choices=("keywords", "distance"),
    )
    softness: float = option(
        1.0, float, "Softness", "At 0, a sentence counts for its best node alone.", 0, 10
    )
    steps: int = option(1500, int, "Steps", "Skip-thought's batches of 128 sentences.", 1, 10**7)
    word_size: int = option(128, int, "Word size", "Skip-thought's. The thesis has 620.", 2, 2000)
    hidden_size: int = option(
        128, int, "Hidden size", "Skip-thought's. The thesis has 2400.", 2, 4000
    )
    learning_rate: float = option(
        0.005, float, "Learning rate", "Skip-thought's. The thesis has 0.0008.", 0.0001, 1
    )
