"""The report: one HTML page with whatever results the project has."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from topicloom.cells import as_text
from topicloom.colours import channels, ink_on, topic_colour
from topicloom.crowd.operations.facade import Crowd
from topicloom.crowd.settings import METHODS, PAIRS, STUDY, TASKS
from topicloom.dialogue.tracking import Tracking
from topicloom.errors import AmbiguousDates, TopicloomError
from topicloom.formats import pages
from topicloom.jobs import Job
from topicloom.maps import picture
from topicloom.maps.operations import colouring
from topicloom.maps.operations import stored as stored_map
from topicloom.report.methods import Methods, listed
from topicloom.report.operations import codes, dialogues, figures
from topicloom.report.operations.section import Section
from topicloom.store import imports, steering, texts
from topicloom.topics.operations import browse, checking
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.run import Run
from topicloom.wording import counted, one_line, percent

_MOST_COLUMNS, _MOST_GROUPS, _EXAMPLES = 4, 12, 3


def report(
    shelf: Shelf,
    tracking: Tracking,
    columns: Sequence[str] | None,
    day_first: bool | None,
    job: Job,
) -> str:
    methods, sections, stored = Methods(), list[Section](), shelf.current()
    job.progress("Writing the report")
    if stored:
        run = stored.named(shelf.store)
        methods.topics(run, stored.summary["answers"], bool(len(steering.anchors(shelf.store))))
        sections += [
            _topics(shelf, run),
            *_shares(shelf, run, columns, day_first, job),
            _quality(shelf),
        ]
    sections[:0] = codes.sections(shelf, methods, job)
    sections += [
        *_map(shelf, methods),
        *dialogues.sections(shelf, tracking, methods, job),
        *_people(shelf, methods, job),
    ]
    if not sections:
        raise TopicloomError("There is nothing to report yet. Find topics first (fit).")
    paragraph = " ".join(filter(None, methods.sentences))
    sections.append(Section("Methods", [paragraph], references=methods.references))
    today = date.today()
    subtitle = f"Made with Topicloom on {today.day} {today:%B %Y}"
    return pages.render(
        "report.html", title=shelf.store.path.stem, subtitle=subtitle, sections=sections
    )


def _topics(shelf: Shelf, run: Run) -> Section:
    ranked = sorted(run.topics, key=lambda topic: -topic.size)
    largest = "; ".join(f"“{topic.name}” ({percent(topic.share)})" for topic in ranked[:3])
    newer = len(texts.numbers(shelf.store)) - len(run.numbers)
    section = Section(
        "Topics",
        [
            (
                f"{counted(len(run.numbers) - run.unread, 'text')} fall into "
                f"{len(ranked)} topics. The "
                f"largest are {largest}."
            )
            + (
                f" Another {run.unread:,} were non-answers or had nothing to read, and are "
                f"left out of the shares."
            )
            * bool(run.unread)
            + f" {newer:,} more were added since, and have no topic yet." * bool(newer)
        ],
    )
    section.draw(figures.topics(run), "Each topic’s share of the texts, and their number.")
    for topic in ranked:
        colour, typical = (
            topic_colour(topic.id),
            texts.by_number(shelf.store, topic.typical[:_EXAMPLES]),
        )
        section.topics.append({
            "id": topic.id, "name": topic.name, "colour": colour, "ink": ink_on(*channels(colour)),
            "size": counted(topic.size, "text"), "words": ", ".join(topic.words[:8]),
            "examples": [one_line(each.text, 260) for each in typical],
        })  # fmt: skip
    return section


def _grouping_columns(shelf: Shelf, run: Run) -> list[str]:
    """Those with a few values that each come up often."""
    sample = texts.by_number(shelf.store, run.numbers[:: len(run.numbers) // 2000 + 1])
    used = {
        name
        for each in imports.visible(shelf.store)
        for name in (each.roles.text, each.roles.id, each.roles.date)
    }
    found = []
    for name in imports.column_names(shelf.store):
        counts = Counter(as_text(text.cells.get(name)).strip() for text in sample)
        filled = len(sample) - counts.pop("", 0)
        if (
            name not in used
            and 1 < len(counts) <= min(_MOST_GROUPS, filled / 5)
            and 2 * filled > len(sample)
        ):
            found.append(name)
    return found[:_MOST_COLUMNS]


def _shares(
    shelf: Shelf, run: Run, columns: Sequence[str] | None, day_first: bool | None, job: Job
) -> Iterator[Section]:
    groups = Section("By group")
    for name in _grouping_columns(shelf, run) if columns is None else columns:
        chart = figures.shares(run, browse.by_group(shelf, name, job), name)
        groups.draw(chart, f"Each column adds up to 100% of the texts with that {name}.")
    yield from [groups] * bool(groups.figures)
    if any(each.roles.date for each in imports.visible(shelf.store)):
        try:
            found = browse.over_time(shelf, None, None, day_first, job)
        except AmbiguousDates:
            raise
        except TopicloomError:
            return
        undated = f" {counted(found.left_out, 'text')} had no date." * bool(found.left_out)
        yield (section := Section("Over time"))
        section.draw(
            figures.shares(run, found, None),
            (
                f"All on one scale. A {found.period} has "
                f"{found.counts.sum() // len(found.labels):,} texts on average.{undated}"
            ),
        )


def _quality(shelf: Shelf) -> Section:
    found = checking.report(shelf)
    section, count = Section("Quality check"), found.together + found.apart
    if found.precision is None:
        section.paragraphs = ["These topics have not been checked against anyone’s judgment."]
        return section
    section.paragraphs = [
        f"People judged {counted(count, 'pair')} of texts that no model trained on."
    ]
    section.table = [
        ["Measure", "Estimate (95% interval)"],
        ["Texts that share a topic belong together (precision)", str(found.precision)],
        ["Texts that belong together share a topic (recall)", str(found.recall or "Not known yet")],
    ]
    return section


def _map(shelf: Shelf, methods: Methods) -> Iterator[Section]:
    if stored := stored_map.current(shelf):
        atlas = stored.named(shelf.store)
        section = Section(
            "Sentence map", [f"The map lays {atlas.size}, with similar ones close together."]
        )
        layer = colouring.by_topic(shelf, atlas) if shelf.current() else colouring.by_counts(atlas)
        caption = "Lines part the named regions. The legend explains the colours and numbers."
        section.draw(picture.draw(atlas, layer), caption)
        settings = {"encoder": atlas.encoder, "rule": atlas.settings["rule"], "seed": atlas.seed}
        methods.sentences.append(
            f"Sentences were laid on a self-organising map (Augustin 2020; {listed(settings)})."
        )
        yield section


def _people(shelf: Shelf, methods: Methods, job: Job) -> Iterator[Section]:
    """With no names: the report is for others."""
    crowd, studies = Crowd(shelf), Section("Studies")
    rows, used = [], set[str]()
    for round in [PAIRS] * crowd.has_pairs + [
        each.name for each in crowd.rounds() if each.judgments
    ]:
        review = crowd.review(round, job=job)
        found, kind = review.consensus, review.round.kind
        if kind == STUDY:
            results = crowd.findings(round)
            missed = f" People left out for missing the easy tasks: {len(results.failed)}." * bool(
                results.failed
            )
            task = TASKS[review.round.details["task"]]
            studies.draw(
                figures.study(round, results),
                f"{task}, with 95% intervals. {results.verdict}{missed}",
            )
            continue
        doubted = sum(each.flagged or each.left_out for each in found.annotators)
        used.add(METHODS[found.kind][found.method] * (kind != PAIRS))
        rows.append(
            [
                review.round.name,
                f"{review.round.judgments:,}",
                f"{len(found.annotators):,}",
                f"{doubted:,}",
                found.agreement,
            ]
        )
    if rows:
        headings = ["Round", "Judgments", "People", "Flagged or left out", "Agreement"]
        methods.sentences += [
            "Where several people judged an item, their answers were weighted by reliability.",
            "Labels were combined by IBCC (Kim and Ghahramani 2012)." * ("IBCC" in used),
        ]
        yield Section("Agreement", table=[headings, *rows])
    if studies.figures:
        methods.sentences.append("The blind studies follow Chang et al. 2009 and Augustin 2020.")
        yield studies
