"""Commands that show, label, track and measure dialogues."""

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
    project_argument,
    say,
    sheet_option,
)
from topicloom.errors import TopicloomError
from topicloom.wording import counted, one_line, percent

if TYPE_CHECKING:
    from topicloom.dialogue.evaluation import Evaluation
    from topicloom.dialogue.tracking import Tracking

_BEHIND = "Labels, dialogues or articles have changed since. Run “topicloom fit” to catch up."


def print_classes(tracking: Tracking) -> None:
    counts = map(tracking.counts, (tracking.known_classes, tracking.best_classes))
    if tracking.classes:
        print_table(
            ["Class", ">Labelled", ">With predictions"],
            ([n, f"{a:,}", f"{b:,}"] for n, a, b in zip(tracking.classes, *counts, strict=True)),
        )
    say(tracking.summary)


def _sure(name: str | None, confidence: float | None) -> str:
    return f"{name} ({percent(confidence or 0)})" if name else ""


def _print_turns(tracking: Tracking, id: str) -> None:
    rows = []
    for turn in tracking.dialogue(id):
        said = turn.prediction
        article = _sure(said.predicted_article, said.article_confidence)
        rows.append([
            turn.turn, turn.speaker, one_line(turn.text, 80),
            _sure(said.predicted_class, said.class_confidence), turn.known_class or "",
            article if said.article_fits or not article else "none fits", turn.known_article or "",
        ])  # fmt: skip
    heads = [">Turn", "Speaker", "Text", "Class", "Labelled", "Article", "Labelled"]
    shown = [at for at in range(len(heads)) if any(row[at] for row in rows)]
    print_table([heads[at] for at in shown], ([row[at] for at in shown] for row in rows))


@click.command()
@project_argument
@click.argument("id", required=False)
@click.option("--search", default="", help="Only dialogues with these words.")
@click.option(
    "--class", "with_class", metavar="CLASS", help="Only those with a turn of this class."
)
def dialogues(path: Path, id: str | None, search: str, with_class: str | None) -> None:
    """List the dialogues, or show the turns of one."""
    with opened(path) as (project, _):
        tracking, behind = project.dialogues.current, project.dialogues.needs_update
    if id is not None:
        _print_turns(tracking, id)
    elif found := tracking.find(search, with_class):
        print_table(
            ["Dialogue", ">Turns", "Classes"],
            (
                [id, str(len(tracking.transcript.rows_of(id))), " → ".join(tracking.course(id))]
                for id in found
            ),
        )
    else:
        say("No dialogue matches." if tracking.ids else "This project has no dialogues yet.")
    say(_BEHIND * behind)


@click.command()
@project_argument
@click.option("--add", metavar="NAME", multiple=True)
@click.option("--rename", type=(str, str), metavar="OLD NEW")
@click.option("--merge", type=(str, str), metavar="CLASS INTO")
@click.option("--remove", metavar="NAME", help="Only a class that no turn is labelled with.")
def classes(
    path: Path, add: tuple[str, ...], rename: tuple[str, str] | None,
    merge: tuple[str, str] | None, remove: str | None,
) -> None:  # fmt: skip
    """List or edit the classes of turns."""
    with opened(path) as (project, _):
        own = project.dialogues
        if remove and (count := own.current.labelled_with(remove)):
            raise TopicloomError(
                f"That would drop the labels of {counted(count, 'turn')}, and a command cannot be "
                "undone. Merge the class into another, or remove it in the window."
            )
        for name in add:
            own.add_class(name)
        if rename:
            own.rename_class(*rename)
        if merge:
            own.merge_class(*merge)
        if remove:
            own.remove_class(remove)
        tracking, behind = own.current, own.needs_update
    print_classes(tracking)
    say(_BEHIND * behind)


@click.command()
@project_argument
@click.argument("dialogue")
@click.argument("turn")
@click.option("--to", metavar="TURN", help="The last turn of a range.")
@click.option("--class", "name", metavar="CLASS", help='"" takes the class away.')
@click.option("--article", metavar="TITLE", help='"" takes the article away.')
def label(
    path: Path, dialogue: str, turn: str, to: str | None, name: str | None, article: str | None
) -> None:
    """Give a turn, or a range of turns, a class or an article."""
    if name is None and article is None:
        raise TopicloomError("Give a class (--class), an article (--article), or both.")
    with opened(path) as (project, _):
        own = project.dialogues
        positions = own.current.transcript.between(dialogue, turn, to or turn)
        if article:
            own.article(article)  # An unknown title must fail before the class is saved.
        if name is not None:
            own.label(dialogue, positions, name)
        if article is not None:
            own.label_article(dialogue, positions, article)
    say(f"Saved, for {counted(len(positions), 'turn')}.")


@click.command()
@project_argument
@click.argument("file", metavar="DIALOGUES", type=FILE)
@output_option
@column_option
@format_option
@sheet_option
def track(
    path: Path,
    file: Path,
    output: Path,
    columns: dict[str, str],
    format: str | None,
    sheet: str | None,
) -> None:
    """Predict each turn's class and article, without adding the dialogues to the project."""
    with opened(path) as (project, job):
        exported = project.dialogues.track(file, output, columns, format, job, sheet)
    say(exported.told(output))


def _print_evaluation(evaluation: Evaluation) -> None:
    heads, rows = evaluation.shown()
    print_table([heads[0], *(f">{head}" for head in heads[1:])], rows)
    say(evaluation.summary)
    if (last := evaluation.results[-1]).classes:
        click.echo()
        print_table(
            ["Labelled \\ predicted", *(f">{name}" for name in evaluation.classes)],
            (
                [n, *map(str, row)]
                for n, row in zip(evaluation.classes, last.confusion, strict=True)
            ),
        )


@click.command()
@project_argument
@click.option("--thesis", is_flag=True, help="Also train the thesis's networks: its table 6.6.")
@click.option("--epochs", type=int, help="The most for each of those networks.")
@click.option("--word-vectors", metavar="FILE", help="A GloVe file for them.")
@click.option("--encoder", help="Left out, the tracker's own.")
@click.option("--seed", type=int, help="It picks the held-out dialogues.")
@click.option("-o", "--output", type=FILE, help="Also write the figures to this file.")
def evaluate(path: Path, thesis: bool, output: Path | None, **options: Any) -> None:
    """Measure the tracker on dialogues that it did not learn from."""
    given = {name: value for name, value in options.items() if value is not None}
    with opened(path) as (project, job):
        evaluation = project.dialogues.evaluate(thesis, job, **given)
    _print_evaluation(evaluation)
    if output:
        with opened(path) as (project, _):
            say(project.dialogues.export_evaluation(evaluation, output).told(output))


COMMANDS = [dialogues, classes, label, track, evaluate]
