"""The report's part on codes."""

from collections.abc import Iterator

from topicloom.coding.operations.facade import Codebook
from topicloom.crowd.operations.facade import Crowd
from topicloom.jobs import Job
from topicloom.records import CODES, CodeCount
from topicloom.report.methods import Methods
from topicloom.report.operations.section import Section
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import counted


def sections(shelf: Shelf, methods: Methods, job: Job) -> Iterator[Section]:
    tally, crowd = Codebook(shelf).tally(job), Crowd(shelf)
    book = tally.coded.book
    if not any(each.share for each in tally.counts):
        return
    ranked = sorted(zip(book, tally.counts, strict=True), key=lambda each: -each[1].share)
    about = "A range runs from the texts that the model is sure of to all that it thinks possible."
    table = [[h.lstrip(">") for h in CodeCount.HEADINGS], *(count.cells() for _, count in ranked)]
    yield Section("Codes", [tally.summary, about], table=table)

    rows = [["Code", "Definition"], *([code.name, code.definition] for code in book)]
    for round in crowd.rounds():
        if round.kind == CODES and round.judgments:
            found = crowd.review(round, job=job).consensus
            if (found.counts > 1).any():
                alphas = [f"Alpha in {round.name}", *(each[-1] for each in found.by_code())]
                rows = [[*row, alpha] for row, alpha in zip(rows, alphas, strict=False)]
    if rows[0][2:] or any(code.definition for code in book):
        about = "Krippendorff’s alpha shows how coders agree on a code: 1 is perfect, 0 is chance."
        yield Section("Codebook", [about] * bool(rows[0][2:]), table=rows)

    by_model = sum(each.by_model for each in tally.counts)
    methods.sentences += [
        f"People coded {counted(len(tally.coded.given), 'text')} with a codebook of "
        f"{counted(len(book), 'code')}.",
        "Where coders differed, a code stood if half of the trusted ones gave it."
        * bool(rows[0][2:]),
        f"The model learned from the codebook and these texts, and coded {by_model:,} more."
        * bool(by_model),
    ]
