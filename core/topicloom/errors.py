"""The one error that users see."""

from collections.abc import Collection

OUT_OF_MEMORY = (
    "There was not enough memory, so the job was stopped. Your work is saved. Close other "
    "programs, or try fewer topics or a selection of the texts."
)


class TopicloomError(Exception):
    """A failure that the user can cause. Its message names the cause and the cure."""


class AmbiguousDates(TopicloomError):
    """Nothing in a column says whether the day or the month comes first."""


class UnlikeTexts(TopicloomError):
    """A file has the ids of texts in the project, but hardly their words."""


def require_choice(kind: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        listed = ", ".join(list(choices)[:40]) + ", …" * (len(choices) > 40)
        raise TopicloomError(f"There is no {kind} “{value}”. Choose from: {listed}.")
