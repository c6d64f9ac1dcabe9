"""How the results were made, in words that can go into a paper."""

from dataclasses import dataclass, field
from pathlib import PurePath

from topicloom.text.encoders.catalogue import ENCODERS
from topicloom.topics.run import Run
from topicloom.version import __version__
from topicloom.wording import counted

_WORKS = {
    "Augustin 2020": "Augustin, A. (2020). Learning and evaluation of topics via distributional "
    "semantics. PhD thesis, University of Southampton.",
    "Blei, Ng and Jordan 2003": "Blei, D., Ng, A. and Jordan, M. (2003). Latent Dirichlet "
    "allocation. "
    "Journal of Machine Learning Research 3.",
    "Chang and Blei 2009": (
        "Chang, J. and Blei, D. (2009). Relational topic models for document networks. AISTATS."
    ),
    "Chang et al. 2009": (
        "Chang, J. et al. (2009). Reading tea leaves: how humans interpret topic models. NIPS."
    ),
    "Kim and Ghahramani 2012": (
        "Kim, H.-C. and Ghahramani, Z. (2012). Bayesian classifier combination. AISTATS."
    ),
    "Reimers and Gurevych 2019": "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: sentence "
    "embeddings using Siamese BERT-networks. EMNLP.",
    "Yang et al. 2016": (
        "Yang, X. et al. (2016). Enhancing topic modeling on short texts with crowdsourcing. ACML."
    ),
}
_MODELS = {
    "guided": "guided topics, which group sentence embeddings (Reimers and Gurevych 2019) and "
    "follow people’s answers about pairs of texts, after Yang et al. 2016",
    "clda": "cLDA (Yang et al. 2016), by collapsed Gibbs sampling",
    "lda": "latent Dirichlet allocation (Blei, Ng and Jordan 2003), by collapsed Gibbs sampling",
    "rtm": "the relational topic model (Chang and Blei 2009), by collapsed Gibbs sampling",
}


@dataclass
class Methods:
    sentences: list[str] = field(
        default_factory=lambda: [f"The analysis used Topicloom {__version__}."]
    )

    @property
    def references(self) -> list[str]:
        return [full for short, full in _WORKS.items() if short in " ".join(self.sentences)]

    def topics(self, run: Run, answers: int, steered: bool) -> None:
        given = run.settings | {"topics": len(run.topics), "encoder": run.encoder, "seed": run.seed}
        self.sentences += [
            (
                f"{counted(len(run.numbers) - run.unread, 'text')} were modelled with "
                f"{_MODELS[run.model]} ({listed(given)})."
            ),
            f"The model heard answers about {counted(answers, 'pair')}." * bool(answers),
            "Topics were also merged, split or corrected by hand." * steered,
            "Each text counts towards its largest topic.",
        ]


def listed(settings: dict[str, object]) -> str:
    """An encoder in a folder goes by the folder's name, since a report is sent to others."""
    if known := ENCODERS.get(str(settings.get("encoder"))):
        settings = settings | {"encoder": known.repository}
    shown = {
        k: PurePath(v).name if isinstance(v, str) and PurePath(v).is_absolute() else v
        for k, v in settings.items()
    }
    return ", ".join(
        f"{name.replace('_', ' ')} {value}"
        for name, value in shown.items()
        if value not in (None, "")
    )
