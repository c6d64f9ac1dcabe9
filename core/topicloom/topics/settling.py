"""Whether the topics have stopped moving, so that more answers are no longer worth giving."""

from collections.abc import Sequence
from dataclasses import dataclass

from topicloom.wording import percent

_RECENT_ANSWERS = 30
_STILL = 0.02


@dataclass(frozen=True)
class Step:
    """What one refit changed."""

    answers: int  # Pairs answered so far.
    moved: int  # Texts that changed topic.
    unsettled: float | None  # The share of texts that more answers could still move.


def advise(steps: Sequence[Step], texts: int) -> str:
    last = steps[-1]
    if last.unsettled is None:
        return ""
    earlier = [
        at for at, step in enumerate(steps) if step.answers <= last.answers - _RECENT_ANSWERS
    ]
    if earlier and sum(step.moved for step in steps[earlier[-1] + 1 :]) < _STILL * texts:
        return "The topics have settled. More answers are unlikely to help."
    if last.unsettled < _STILL:
        return "The model has few doubts left. A few more answers will show whether it is right."
    return f"More answers can help: about {percent(last.unsettled)} of the texts could still move."
