"""What the commands share: the open project, progress and tables."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topicloom.jobs import Job, Progress
from topicloom.records import FORMATS, ROLES

if TYPE_CHECKING:
    from topicloom.project import Project

FILE = click.Path(path_type=Path, readable=False)
project_argument = click.argument("path", metavar="PROJECT", type=FILE)
format_option = click.option(
    "--format", type=click.Choice(list(FORMATS)), help="How to read the file. Guessed if left out."
)
sheet_option = click.option("--sheet", metavar="NAME", help="Which sheet of a workbook to read.")
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Spread the work over this Dask cluster. It gets your texts.",
)
output_option = click.option(
    "-o", "--output", type=FILE, required=True, help="A .csv, .jsonl, .xlsx or .parquet file."
)


def pairs_of(
    _: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    if not all("=" in each for each in given):
        raise click.BadParameter(f"Write it as {parameter.metavar}.")
    return {
        (key.lower() if parameter.name == "columns" else key).strip(): name
        for key, name in (each.split("=", 1) for each in given)
    }


column_option = click.option(
    "--column", "columns", metavar="ROLE=COL", multiple=True, callback=pairs_of,
    help=f"Which column is which, if not as guessed. Dialogues: {', '.join(ROLES['dialogues'])}. "
    "Articles: title, text. Judgments: item, annotator, label, seconds, text. An empty COL means "
    "there is none.",
)  # fmt: skip


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def say(*lines: str) -> None:
    for line in filter(None, lines):
        click.echo(printable(line))


@contextmanager
def opened(
    path: Path, create: bool = False, scheduler: str | None = None
) -> Iterator[tuple[Project, Job]]:
    from topicloom.project import Project

    with Project(path, create) as project, progress() as job:
        job.scheduler = scheduler
        yield project, job


@contextmanager
def progress() -> Iterator[Job]:
    if not sys.stderr.isatty():
        yield Job()
        return
    from rich import console
    from rich import progress as bars

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[left]}"),
        console=console.Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("", total=1, left="")

        def show(state: Progress) -> None:
            stage = printable(state.stage)
            bar.update(task, description=stage, completed=state.fraction or 0, left=state.time_left)

        yield Job(show)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A heading that starts with ">" is a column of numbers."""
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for name in columns:
        table.add_column(
            printable(name.lstrip(">")), justify="right" if name[:1] == ">" else "left"
        )
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)
