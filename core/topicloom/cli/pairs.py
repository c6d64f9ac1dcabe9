"""Commands about pairs of texts."""

from pathlib import Path

import click

from topicloom.cli.console import opened, output_option, print_table, project_argument, say
from topicloom.records import STRATEGIES
from topicloom.wording import counted, percent


@click.command()
@project_argument
@click.option("--count", type=click.IntRange(1), default=20, show_default=True)
@click.option("--strategy", type=click.Choice(list(STRATEGIES)), help="[default: the model's best]")
@click.option("--annotator", metavar="NAME", help="Leave out only the pairs this person has seen.")
@output_option
def pairs(
    path: Path, count: int, strategy: str | None, annotator: str | None, output: Path
) -> None:
    """Write pairs to answer. Fill in “same”, then import with --kind pairs."""
    with opened(path) as (project, job):
        found = project.next_pairs(count, strategy, annotator, job=job)
        project.export_questions(found, output, annotator)
    say(f"Wrote {counted(len(found), 'pair')} to {output}.")
    if len(found) < count:
        say("No other pairs are left to ask.")


@click.command()
@project_argument
def doubts(path: Path) -> None:
    """List the answers that the model doubts."""
    with opened(path) as (project, _):
        rows = [
            [a.id_a, a.id_b, a.annotator, "same" if a.same else "different"]
            + [project.text(id).text[:60] for id in (a.id_a, a.id_b)]
            for a in project.doubted_answers()
        ]
    if rows:
        print_table(["Id A", "Id B", "Annotator", "Answer", "Text A", "Text B"], rows)
    else:
        say("The model doubts no answer.")


@click.command()
@project_argument
@click.option(
    "--ask", metavar="N", type=click.IntRange(0), default=0, help="First ask N fresh pairs."
)
@click.option("--annotator", metavar="NAME", help="Who answers. [default: the login name]")
def quality(path: Path, ask: int, annotator: str | None) -> None:
    """Report pair precision and recall, from untrained pairs."""
    from topicloom.project import Project

    with Project(path, create=False) as project:
        for check in project.next_checks(ask):
            say(" ", f"A: {check.a.text}", f"B: {check.b.text}")
            reply = click.prompt("Same topic?", type=click.Choice(["y", "n", "skip"], False))
            project.answer_check(check, {"y": True, "n": False}.get(reply), annotator)
        found = project.quality()
    say(f"From {counted(found.together + found.apart, 'checked pair')}:")
    for meaning, estimate in (
        ("Texts that share a topic belong together (precision)", found.precision),
        ("Texts that belong together share a topic (recall)", found.recall),
    ):
        if estimate is None:
            say(f"{meaning}: not known yet. Answer more pairs with --ask 40.")
        else:
            value, low, high = map(percent, vars(estimate).values())
            say(f"{meaning}: {value} (95% interval {low} to {high})")


COMMANDS = [pairs, doubts, quality]
