"""The `topicloom` command. Nothing heavy loads until a command runs."""

from typing import Any

import click

from topicloom.cli import (
    backups,
    batches,
    coding,
    crowd,
    dialogues,
    files,
    maps,
    pairs,
    topics,
    trials,
)
from topicloom.cli.console import printable
from topicloom.errors import OUT_OF_MEMORY, TopicloomError
from topicloom.version import __version__


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TopicloomError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException(OUT_OF_MEMORY) from error


@click.group(
    cls=_Commands,
    commands=[
        *files.COMMANDS,
        *topics.COMMANDS,
        *pairs.COMMANDS,
        *crowd.COMMANDS,
        *batches.COMMANDS,
        *trials.COMMANDS,
        *coding.COMMANDS,
        *maps.COMMANDS,
        *dialogues.COMMANDS,
        *backups.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="topicloom")
def main() -> None:
    """Find out what a pile of text is about. Start with import, then fit."""


@main.command("compile")
def compile_() -> None:
    """Compile the models for this computer now, so that no first fit waits for it."""
    from topicloom.compiling import compile_kernels

    compile_kernels()
