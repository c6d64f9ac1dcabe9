"""The command for backups."""

from pathlib import Path

import click

from topicloom.cli.console import opened, project_argument, say


@click.command()
@project_argument
@click.option("--make", is_flag=True, help="Make one now.")
@click.option("--restore", metavar="NAME", help="Copy this one out, as a new project.")
def backups(path: Path, make: bool, restore: str | None) -> None:
    """List a project's backups, or make or restore one."""
    from topicloom.safekeeping import Backups

    if make:
        with opened(path) as (project, job):
            project.backups.make(job)
    if restore:
        say(f"Restored as {Backups.restore(path, restore)}.")
    else:
        say(*Backups.of(path) or ["No backups yet. They are made as people answer."])


COMMANDS = [backups]
