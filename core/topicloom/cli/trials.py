"""Commands that compare runs and choose settings."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from topicloom.cli.console import FILE, opened, print_table, project_argument, say, scheduler_option
from topicloom.errors import TopicloomError
from topicloom.records import STRATEGIES
from topicloom.topics.settings import MODELS
from topicloom.trials.results import ALPHAS, ARMS, MEASURES, TOPIC_COUNTS, Curves, repeated


def _table_file(_context: object, _option: object, path: Path | None) -> Path | None:
    """Checked before the work, which may take hours."""
    if path:
        from topicloom.formats.writing import require_known_kind

        require_known_kind(path)
    return path


_output_option = click.option(
    "-o", "--output", type=FILE, callback=_table_file, help="Also write the figures as a table."
)
_label_option = click.option(
    "--label", "column", metavar="COL", required=True, help="The right classes."
)
_models_option = click.option(
    "--model",
    "models",
    type=click.Choice(list(MODELS)),
    multiple=True,
    help="Repeat it for each model.",
)
_MOST_COLUMNS = 12


@click.command()
@project_argument
@click.option("--use", metavar="RUN", help="Make it the current run.")
@click.option("--name", nargs=2, metavar="RUN NAME")
@click.option("--delete", metavar="RUN")
@click.option(
    "--repeat", metavar="RUN", help="Fit it again, and say whether the result is the same."
)
@click.option("--diff", nargs=2, metavar="RUN RUN", help="Which topics match, split or merge.")
def runs(
    path: Path, use: str, name: tuple[str, str], delete: str, repeat: str, diff: tuple[str, str]
) -> None:
    """List every fit of topics, or act on one."""
    with opened(path) as (project, job):
        models = project.models
        if repeat:
            say(repeated(models.repeat(repeat, job)))
        elif diff:
            found = models.difference(*diff)
            print_table(
                ["Change", "Before", "After", ">Stayed", ">Left", ">Came"],
                [r.cells() for r in found.relations],
            )
            say(found.summary)
        else:
            if name:
                models.rename(*name)
            if use:
                models.use(use)
            if delete:
                models.delete(delete)
            rows = [
                [
                    f"{'* ' * r.is_current}{r.number}",
                    r.name,
                    r.model,
                    str(r.topics),
                    r.described,
                    r.created,
                ]
                for r in project.runs()
            ]
            print_table([">Run", "Name", "Model", ">Topics", "Settings", "Made (UTC)"], rows)


@click.command()
@project_argument
@_models_option
@click.option("--topics", type=int, multiple=True, help="A number of topics to fit. Repeat it.")
@click.option("--against", metavar="COL", help="A column of classes, for accuracy and NMI.")
@click.option("--quick", is_flag=True, help="Leave out the measures that need more fits.")
@_output_option
@scheduler_option
def compare(path: Path, output: Path | None, scheduler: str | None, **given: Any) -> None:
    """Measure every run, or fit and measure each of these models and numbers of topics."""
    with opened(path, scheduler=scheduler) as (project, job):
        found = project.models.compare(job=job, **given)
        if not found:
            raise TopicloomError("There are no runs yet. Name some, as in --model lda --topics 20.")
        names = [name for name in MEASURES if any(name in each.measures for each in found)]
        rows = [
            [
                f"{each.run.number} {each.run.name}".strip(),
                each.run.model,
                str(each.run.topics),
                each.run.took,
                *map(each.shown, names),
            ]
            for each in found
        ]
        print_table(
            [">Run", "Model", ">Topics", ">Took", *(f">{MEASURES[n].title}" for n in names)], rows
        )
        say(" ", *(f"{MEASURES[name].title}: {MEASURES[name].meaning}" for name in names))
        if output:
            project.models.write([each.row() for each in found], output)


def _print_curves(found: Curves) -> None:
    steps = sorted({x for line in found.lines.values() for x in line})
    steps = sorted({*steps[:: -(-len(steps) // _MOST_COLUMNS)], steps[-1]})
    style = MEASURES[found.measure].style
    rows = [
        [name, *(format(line[x].value, style) for x in steps)] for name, line in found.lines.items()
    ]
    print_table([f"{found.measure.title()} by {found.across}", *(f">{x}" for x in steps)], rows)
    say(found.advice)


@click.command()
@project_argument
@click.option(
    "--topics", type=int, multiple=True, help=f"Numbers to try.  [default: {TOPIC_COUNTS}]"
)
@click.option(
    "--alpha",
    "alphas",
    type=float,
    multiple=True,
    default=ALPHAS,
    show_default=True,
    help="Higher mixes more topics in a text.",
)
@click.option("--folds", default=10, show_default=True)
@click.option("--iterations", default=300, show_default=True)
@_output_option
@scheduler_option
def search(path: Path, output: Path | None, scheduler: str | None, **given: Any) -> None:
    """Choose the number of topics and alpha by cross-validation. Run it again to resume."""
    with opened(path, scheduler=scheduler) as (project, job):
        _print_curves(found := project.models.search(job=job, **given))
        if output:
            project.models.write(found.rows(), output)


@click.command()
@project_argument
@_label_option
@_models_option
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(list(STRATEGIES)),
    multiple=True,
    help="How pairs are chosen.",
)
@click.option("--answers", default=200, show_default=True)
@click.option("--error", default=0.0, show_default=True, help="The share of wrong answers.")
@click.option("--repeats", default=3, show_default=True)
@_output_option
@scheduler_option
def simulate(
    path: Path,
    output: Path | None,
    scheduler: str | None,
    models: tuple[str],
    strategies: tuple[str],
    **given: Any,
) -> None:
    """Answer pairs from a column of labels, and see how accuracy grows."""
    arms = [
        (model, strategy)
        for model in models or dict(ARMS)
        for strategy in strategies or [s for m, s in ARMS if m == model] or ["uniform"]
        if models or strategy != "informative" or model == "guided"
    ]
    with opened(path, scheduler=scheduler) as (project, job):
        _print_curves(found := project.models.simulate(arms=arms, job=job, **given))
        if output:
            project.models.write(found.rows(), output)


@click.command()
@click.argument("file", type=FILE)
@_label_option
@click.option("--text", metavar="COL", help="The column of texts. Guessed if left out.")
@click.option("--pairs", default=50, show_default=True)
@click.option("--repeats", default=10, show_default=True)
@click.option("--iterations", default=1000, show_default=True)
@_output_option
@scheduler_option
def experiments(
    file: Path, text: str | None, output: Path | None, scheduler: str | None, **given: Any
) -> None:
    """Run the two experiments of the cLDA paper on a labelled file."""
    with (
        TemporaryDirectory() as folder,
        opened(Path(folder, "p"), True, scheduler) as (project, job),
    ):
        project.import_file(file, text=text, id="", tag="", job=job)
        found = project.models.experiments(job=job, **given)
        styles = {"squared_error": ".4f", "perplexity": ",.0f", "pmi": ".2f", "accuracy": ".3f"}
        rows = [
            [row["experiment"], row["arm"]]
            + [
                "n/a" if row[n] is None else f"{row[n]:{s}} ± {row[f'{n}_margin']:{s}}"
                for n, s in styles.items()
            ]
            for row in found
        ]
        print_table(["Experiment", "Arm", *(f">{MEASURES[name].title}" for name in styles)], rows)
        if output:
            project.models.write(found, output)


COMMANDS = [runs, compare, search, simulate, experiments]
