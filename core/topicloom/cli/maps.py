"""Commands that show and name the sentence map."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from topicloom.cli.console import opened, print_table, project_argument, say
from topicloom.errors import TopicloomError

if TYPE_CHECKING:
    from topicloom.maps.atlas import SentenceMap
    from topicloom.project import Project


def print_map(atlas: SentenceMap) -> None:
    print_table(
        [">Region", "Name", ">Sentences", "Keywords"],
        ([str(r.id), r.name, f"{r.size:,}", ", ".join(r.keywords[:8])] for r in atlas.regions),
    )
    say(atlas.summary)


def _map_of(project: Project) -> SentenceMap:
    atlas = project.maps.current
    if atlas is None:
        raise TopicloomError("This project has no map yet. Run “topicloom fit --model som” first.")
    return atlas


@click.command()
@project_argument
@click.option(
    "--rename", type=(int, str), metavar="REGION NAME", help='"" brings back the suggested name.'
)
def regions(path: Path, rename: tuple[int, str] | None) -> None:
    """List the map's regions, or rename one."""
    with opened(path) as (project, _):
        if rename:
            project.maps.rename_region(*rename)
        atlas, behind = _map_of(project), project.maps.needs_update
    print_map(atlas)
    if behind:
        say("Texts or stop words have changed since. Run “topicloom fit” to catch up.")


COMMANDS = [regions]
