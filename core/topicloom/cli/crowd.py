"""Commands about rounds, studies and annotators."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topicloom.cli.console import (
    FILE,
    column_option,
    format_option,
    opened,
    output_option,
    print_table,
    progress,
    project_argument,
    say,
    sheet_option,
)
from topicloom.crowd.settings import METHODS, SHOWN, STUDY, TASKS, Settings
from topicloom.errors import TopicloomError
from topicloom.records import CODES
from topicloom.wording import counted, percent

if TYPE_CHECKING:
    from topicloom.crowd.consensus import Consensus

method_option = click.option(
    "--method",
    metavar="M",
    help=" ".join(f"For {kind}: {', '.join(names)}." for kind, names in METHODS.items())
    + " The first is the default.",
)
round_option = click.option(
    "--round", metavar="NAME", help="A round's name, or pairs. Not needed if there is only one."
)
_seed_option = click.option("--seed", type=int, default=0, help="For drawing the items.")
_MOST_LISTED = 20


def _settings(command: Any) -> Any:
    for each in reversed(Settings.options()):
        default = "" if each.default is None else f"  [default: {each.default}]"
        command = click.option(f"--{each.name}", type=each.kind, help=each.help + default)(command)
    return command


@click.command()
@click.argument("source", metavar="JUDGMENTS", type=FILE)
@output_option
@method_option
@click.option("--annotators", type=FILE, help="Also write each person's reliability here.")
@click.option("--known", type=FILE, help="A table of items whose answers are known.")
@click.option("--category", "categories", multiple=True, help="Repeat it, to choose the columns.")
@column_option
@format_option
@sheet_option
@_settings
def aggregate(source: Path, output: Path, **given: Any) -> None:
    """Find the consensus in a table of labels or proportions. Needs no project."""
    from topicloom import aggregate

    with progress() as job:
        chosen = {name: value for name, value in given.items() if value is not None}
        found = aggregate(source, output=output, job=job, **chosen)
    people, flagged = found.annotators, [each.name for each in found.annotators if each.flagged]
    say(
        f"Wrote {counted(len(found.items), 'item')} to {output}, by "
        f"{METHODS[found.kind][found.method]} from {counted(int(found.counts.sum()), 'judgment')} "
        f"of {counted(len(people), 'annotator')}.",
        f"{'Labels' if found.kind == 'labels' else 'Categories'}: {_few(found.categories)}.",
        f"{found.agreement}.",
        f"Flagged {len(flagged):,}: {_few(flagged)}." * bool(flagged),
        *found.notes,
    )


def _few(names: list[str]) -> str:
    return ", ".join(names[:12]) + ", …" * (len(names) > 12)


@click.command()
@project_argument
@click.option("--rename", nargs=2, metavar="ROUND NAME")
@click.option("--delete", metavar="ROUND", help="With its judgments. It asks first if it has any.")
def rounds(path: Path, rename: tuple[str, str] | None, delete: str | None) -> None:
    """List the rounds and studies."""
    from topicloom.project import Project

    with Project(path, create=False) as project:
        if rename:
            project.crowd.rename_round(*rename)
        if delete:
            if count := project.crowd.round(delete).judgments:
                click.confirm(f"Delete it with its {counted(count, 'judgment')}?", abort=True)
                say(f"To undo this, restore the backup “{project.backups.make().stem}”.")
            project.crowd.delete_round(delete)
        rows = [
            [r.name, r.kind, f"{r.items:,}", f"{r.judgments:,}"] for r in project.crowd.rounds()
        ]
    if rows:
        print_table(["Round", "Kind", ">Items", ">Judgments"], rows)
    else:
        say("There are no rounds. Make one with new-round or new-study.")


@click.command("new-round")
@project_argument
@click.option("--name")
@click.option("--category", "categories", multiple=True, help="Repeat it. [default: the topics]")
@click.option("--count", type=int, default=30, show_default=True, help="How many items to draw.")
@click.option("--id", "ids", multiple=True, help="Repeat it, to choose the texts yourself.")
@click.option("--pictures", type=FILE, metavar="FOLDER", help="Judge its pictures, not texts.")
@_seed_option
def new_round(path: Path, categories: tuple[str, ...], ids: tuple[str, ...], **given: Any) -> None:
    """Make a round in which people give proportions."""
    with opened(path, create=bool(given["pictures"])) as (project, job):
        made = project.crowd.new_round(
            categories=categories or None, ids=ids or None, job=job, **given
        )
    say(f"Made “{made.name}”, with {counted(made.items, 'item')}.")


@click.command("new-study")
@project_argument
@click.option("--name")
@click.option("--task", type=click.Choice(list(TASKS)), default="words", show_default=True)
@click.option("--run", "runs", multiple=True, help="A run's number, or map. Repeat it to compare.")
@click.option("--shown", type=click.Choice(SHOWN), default="both", help="How themes are shown.")
@click.option("--count", type=int, default=15, show_default=True, help="Tasks for each run.")
@_seed_option
def new_study(path: Path, **given: Any) -> None:
    """Make a blind test of whether topics make sense to people."""
    with opened(path) as (project, job):
        made = project.crowd.new_study(job=job, **given)
    say(f"Made “{made.name}”, with {counted(made.items, 'task')}.")


@click.command()
@project_argument
@round_option
@method_option
def review(path: Path, round: str | None, method: str | None) -> None:
    """Show a study's results, or a round's worst items."""
    with opened(path) as (project, job):
        found = project.crowd.review(round, method, job)
        if found.round.kind == STUDY:
            results = project.crowd.findings(found.round)
            rows = [
                [s.name, f"{s.answers:,}", str(s.accuracy or "–"), str(s.plurality or "–")]
                for s in results.scores
            ]
            print_table(["Run", ">Answers", "Accuracy", "Plurality accuracy"], rows)
            say(results.summary)
            return
    say(found.summary)
    consensus, has_model = found.consensus, found.model is not None
    rows = [
        [consensus.items[at], f"{consensus.counts[at]}", consensus.described(consensus.shares[at])]
        + ([consensus.described(found.model[at])] if found.model is not None else [])
        + [found.items[at].text[:60]]
        for at in found.order[:_MOST_LISTED]
        if found.judged[at]
    ]
    if rows:
        print_table(["Item", ">Judgments", "Consensus", *["Model"] * has_model, "Text"], rows)


@click.command()
@project_argument
@round_option
@click.option("--leave-out", metavar="NAME", multiple=True, help="Stop counting their answers.")
@click.option("--count-again", metavar="NAME", multiple=True)
@click.option("--show", metavar="NAME", help="Their confusion matrix, and kappa with the others.")
def annotators(
    path: Path, round: str | None, leave_out: tuple[str], count_again: tuple[str], show: str | None
) -> None:
    """List the annotators, with their reliability and agreement."""
    with opened(path) as (project, job):
        if leave_out or count_again:
            project.crowd.leave_out(*leave_out)
            project.crowd.count_again(*count_again)
            say(*(f"{name} is left out." for name in leave_out))
            say(*(f"{name} counts again." for name in count_again))
            return
        review = project.crowd.review(round, job=job)
        found, kind = review.consensus, review.round.kind
    if show:
        _show_person(found, show)
    elif found.annotators:
        headings = ["Annotator", ">Judgments", ">Pace", ">Reliability", ">Known right", "Status"]
        print_table(headings, [each.cells() for each in found.annotators])
        say(f"{found.agreement}.")
        if kind == CODES:
            print_table(found.CODE_HEADINGS, found.by_code())
    else:
        say("Nobody has answered yet.")


def _show_person(found: Consensus, name: str) -> None:
    matrix = found.confusion(name)
    print_table(
        ["By consensus", *(f">{each}" for each in found.categories)],
        [
            [each, *map(percent, row)]
            for each, row in zip(found.categories, matrix, strict=True)
            if row.any()
        ],
    )
    rows = [
        [who, "–" if k is None else f"{k:z.2f}", f"{n:,}"]
        for who, (k, n) in found.kappas(name).items()
    ]
    say(" ")
    if rows:
        print_table(["With", ">Kappa", ">Shared items"], rows)
    else:
        say("No shared items.")


@click.command()
@project_argument
@click.argument("item")
@click.argument("answer", nargs=-1)
@round_option
def settle(path: Path, item: str, answer: tuple[str, ...], round: str | None) -> None:
    """Give an item its known answer: a label, codes, or CATEGORY=SHARE for each part of a pie.

    Leave the answer out to take it back.
    """
    with opened(path) as (project, _):
        found = project.crowd.review(round).round
        given: Any = " ".join(answer) or None
        if answer and found.kind == CODES:
            given = [name.strip() for each in answer for name in each.split(";") if name.strip()]
        if answer and found.kind == "proportions":
            try:
                given = {each.rpartition("=")[0]: float(each.rpartition("=")[2]) for each in answer}
            except ValueError as error:
                raise TopicloomError("Write each share as in Trams=70.") from error
        project.crowd.settle(found, item, given)
    say(f"“{item}” is settled." if answer else f"“{item}” is open again.")


COMMANDS = [aggregate, rounds, new_round, new_study, review, annotators, settle]
