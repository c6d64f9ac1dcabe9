"""Which languages a corpus is in, and their stop words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from topicloom.background import start, wait_for
from topicloom.jobs import Job
from topicloom.text.tokens import fold

_SAMPLE = 300
_MINOR_SHARE = 0.05

# Function words only. The usual English lists also hold words such as "computer" and "research".
_ENGLISH = """
a about above across after again against all almost along already also although always am among an
and another any anybody anyone anything anyway anywhere are aren't around as at be became because
become becomes been before behind being below beside besides between beyond both but by can can't
cannot cant could couldn't did didn't didnt do does doesn't doesnt doing don't done dont down during
each eg either else enough etc even ever every everyone everything few for from further get gets
getting go goes going gonna got had hadn't has hasn't have haven't having he hello her here hers
herself hi him himself his how however i ie if im in inside instead into is isn't it its itself ive
just know least less let like lot lots made make makes making many may maybe me might mine more most
much must my myself need needs neither never no nobody none nor not nothing now of off often oh ok
okay on once one only onto or other others otherwise our ours ourselves out over own per perhaps
please quite rather really rt said same say says shall she should shouldn't since so some somebody
somehow someone something sometimes somewhere still such tell than thank thanks that the their
theirs them themselves then there therefore these they thing things this those though through thus
till to too toward towards under unless until up upon us use used using very via vs want wants was
wasn't way we well went were weren't what whatever when whenever where wherever whether which while
who whoever whom whose why will with within without won't would wouldn't yes yet you your yours
yourself yourselves
"""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The others are mostly close kin, such as Nigerian Pidgin, which take English texts' votes.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier


def languages_of(texts: Sequence[str], job: Job) -> list[str]:
    """ISO 639-1 codes, the main language first, then any that a twentieth of the texts are in."""
    wait_for(start(_identifier), job.check)
    step = -(-len(texts) // _SAMPLE) or 1
    sample = [text[:400].lower() for text in texts[::step] if text.strip()]
    guesses = [_identifier().classify(text) for text in sample]
    sure = Counter(code for code, probability in guesses if probability > 0.9)
    found = [code for code, n in sure.most_common() if n >= max(3, _MINOR_SHARE * len(sample))]
    if not sample:
        return ["en"]
    # Few texts, or very short ones, only show their language when read together.
    overall, _ = _identifier().classify(" ".join(sample))
    if not found or sum(code == overall for code, _ in guesses) > len(sample) / 2:
        return [overall, *(code for code in found if code != overall)]
    return found


def stop_words(languages: Sequence[str], edits: Mapping[str, bool]) -> frozenset[str]:
    import stopwordsiso

    words = {word for word, ignored in edits.items() if ignored}
    for code in languages:
        words.update(_ENGLISH.split() if code == "en" else map(fold, stopwordsiso.stopwords(code)))
    return frozenset(word for word in words if edits.get(word, True))
