"""The methods' names and settings. Nothing heavy loads here."""

from dataclasses import dataclass

from topicloom.options import Options, option

LABELS, PROPORTIONS, STUDY, PAIRS = "labels", "proportions", "study", "pairs"
# The first of each kind is its default.
METHODS = {
    LABELS: {
        "ibcc": "IBCC",
        "ibcc-gibbs": "IBCC by Gibbs sampling",
        "dawid-skene": "Dawid-Skene",
        "weighted": "Weighted vote",
        "plurality": "Plurality vote",
        "threshold": "Majority vote",
    },
    PROPORTIONS: {
        "robust": "Robust mean",
        "mbcc": "MBCC",
        "ibcc": "IBCC",
        "linear": "Linear pool",
        "logarithmic": "Logarithmic pool",
        "median": "Median",
        "sum": "Plain mean (sum rule)",
        "product": "Product rule",
        "uniform": "Even shares (baseline)",
    },
}
TASKS = {
    "words": "Word intrusion",
    "topics": "Topic intrusion",
    "themes": "Matching a theme",
}
QUESTIONS = {
    PAIRS: "Are these about the same topic?",
    PROPORTIONS: "How much of it belongs to each category?",
    "codes": "Which codes fit this text?",
    LABELS: "Which label fits best?",
    "words": "Which word does not belong with the others?",
    "topics": "Which list of words does not belong with this text?",
    "themes": "Which text matches this theme best?",
}
MOST_ITEMS, MOST_SLICES, MOST_STUDY_TASKS = 10_000, 20, 500
SHOWN = ("words", "sentences", "both")


@dataclass(frozen=True)
class Settings(Options):
    threshold: float = option(
        0.5, float, "Threshold", "threshold: the share of votes needed. 1 is unanimity.", 0.5, 1
    )
    floor: float = option(
        0.01, float, "Floor", "product, logarithmic: what a zero counts as.", 1e-9, 0.5
    )
    samples: int = option(180, int, "Samples", "mbcc: how many labels a pie is worth.", 1, 100_000)
    iterations: int = option(500, int, "Sweeps", "ibcc-gibbs: how many sweeps.", 1, 1_000_000)
    right: float | None = option(
        None, float, "Right", "ibcc, mbcc: the prior count on the diagonal.", 0.001, 1_000_000
    )
    wrong: float | None = option(
        None, float, "Wrong", "ibcc, mbcc: the prior count off the diagonal.", 0.001, 1_000_000
    )
    seed: int = option(0, int, "Seed", "For the methods that draw samples.", 0, 2**31 - 1)

    def priors(self, labels: int) -> tuple[float, float]:
        """IBCC's. People start at two thirds right or better, however many labels there are."""
        return self.right or float(labels), self.wrong or 0.5
