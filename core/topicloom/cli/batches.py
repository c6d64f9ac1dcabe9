"""Commands for labelling as a team."""

from pathlib import Path
from typing import Any

import click

from topicloom.cli.console import FILE, opened, project_argument, say
from topicloom.records import BATCH_FORMS
from topicloom.wording import counted


@click.command()
@project_argument
@click.argument("folder", type=FILE)
@click.option("--round", metavar="NAME", default="pairs", show_default=True)
@click.option("--to", "people", metavar="NAME", multiple=True, help="Repeat it for each person.")
@click.option(
    "--as", "form", type=click.Choice(list(BATCH_FORMS)), default="page", show_default=True
)
@click.option("--overlap", type=int, help="How many people get each item.  [default: 2]")
@click.option("--count", type=int, help="How many items.  [default: 100 pairs, or the whole round]")
@click.option("--known", type=int, help="How many known answers to mix in.  [default: 1 in 8]")
@click.option(
    "--mask/--no-mask",
    default=None,
    help="Hide e-mail addresses and phone numbers.  [default: only for platforms]",
)
@click.option("--instructions", default="", help="Shown above each task.")
def share(path: Path, folder: Path, **given: Any) -> None:
    """Write a batch of work for other people into a new folder."""
    with opened(path) as (project, job):
        shared = project.share(folder, job=job, **given)
    say(shared.told, *(f"  {each.name}" for each in shared.files))


@click.command()
@project_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
def collect(path: Path, files: tuple[Path, ...]) -> None:
    """Merge the answers to a batch. Doing so twice is harmless."""
    with opened(path) as (project, job):
        report = project.collect(*files, job=job)
    say(f"Added {counted(report.added, 'answer')}.", *report.details())


COMMANDS = [share, collect]
