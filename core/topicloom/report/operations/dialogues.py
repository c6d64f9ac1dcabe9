"""What the report says of dialogues."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from topicloom.arrays import largest
from topicloom.dialogue.evaluation import ENOUGH
from topicloom.dialogue.operations.facade import Dialogues
from topicloom.dialogue.settings import THESIS_ONLY
from topicloom.dialogue.tracking import Tracking
from topicloom.jobs import Job
from topicloom.report.methods import Methods, listed
from topicloom.report.operations import figures
from topicloom.report.operations.section import Section
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import counted, one_line

_MOST_ARTICLES = 10


def sections(shelf: Shelf, tracking: Tracking, methods: Methods, job: Job) -> Iterator[Section]:
    if not tracking.ids:
        return
    yield (section := Section("Dialogues", [tracking.summary]))
    if tracking.classes:
        section.table = [["Class", "Dialogues", "A typical turn"], *_classes(tracking)]
        caption = "A person’s label where there is one, or else the tracker’s."
        section.draw(figures.classes(tracking), caption)
        section.draw(figures.transitions(tracking), "Each row adds up to 100%.")
    if settings := tracking.settings:
        is_default = settings["network"] == "default"
        unused = ("topics", *(("network", *THESIS_ONLY) if is_default else ()))
        shown = listed({name: value for name, value in settings.items() if name not in unused})
        methods.sentences.append(
            f"Each turn was classified from it and those before it, after Augustin 2020 ({shown})."
        )
        # The other networks would take many minutes to train again.
        section.paragraphs += [_accuracy(shelf, tracking, job)] if is_default else []
    yield from _articles(tracking)


def _classes(tracking: Tracking) -> Iterator[list[str]]:
    turns, chances = tracking.transcript.turns, tracking.predictions.probabilities
    is_readable = np.array([30 < len(text) < 200 for text in turns.texts])
    for at, name in enumerate(tracking.classes):
        rows = np.flatnonzero(tracking.best_classes == at)
        best = rows[largest(chances[rows, at] + is_readable[rows], 1)]
        example = "".join(one_line(turns.texts[row], 200) for row in best)
        yield [name, f"{len(np.unique(turns.owners[rows])):,}", example]


def _accuracy(shelf: Shelf, tracking: Tracking, job: Job) -> str:
    labelled = tracking.transcript.turns.owners[tracking.known_classes >= 0]
    if len(labelled) > ENOUGH and len(np.unique(labelled)) > 1:
        found = Dialogues(shelf).evaluate(job=job)
        if (scores := found.results[-1].classes) and found.labelled["class"] >= ENOUGH:
            return (
                f"The tracker gives the right class to {scores.accuracy:.0%} of "
                f"{counted(found.labelled['class'], 'labelled turn')} that it did not learn from."
            )
    return "Too few turns are labelled to measure how often the tracker is right."


def _articles(tracking: Tracking) -> Iterator[Section]:
    owners = tracking.transcript.turns.owners.tolist()
    said = [(tracking.turn(row).best_article, owner) for row, owner in enumerate(owners)]
    turns, dialogues = (Counter(title for title, _ in each if title) for each in (said, set(said)))
    rows = [[t, f"{n:,}", f"{dialogues[t]:,}"] for t, n in turns.most_common(_MOST_ARTICLES)]
    if rows:
        about = "The articles that fit most often, by people’s labels or else by the tracker."
        yield Section("Articles", [about], table=[["Article", "Turns", "Dialogues"], *rows])
