"""Commands that read and write files."""

from pathlib import Path
from typing import Any

import click

from topicloom.cli.console import (
    FILE,
    column_option,
    format_option,
    opened,
    output_option,
    project_argument,
    say,
    sheet_option,
)
from topicloom.cli.crowd import method_option, round_option
from topicloom.errors import TopicloomError
from topicloom.records import ADDED, ALL_EXPORTS, BATCH, LAYERS, PERIODS
from topicloom.wording import counted


@click.command("import")
@project_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@click.option(
    "--kind", type=click.Choice(list(ADDED)), help="What the files hold.  [default: texts]"
)
@click.option("--text", metavar="COL", help="The column of texts. Guessed if left out.")
@click.option(
    "--question",
    "questions",
    metavar="COL",
    multiple=True,
    help="Repeat it: each answer is a text.",
)
@click.option("--join", metavar="COL", multiple=True, help="Repeat it: together they are the text.")
@click.option("--id", metavar="COL", help='The column of ids, or "" to number the texts.')
@click.option("--tag", metavar="COL", help="The column of tags, for choosing pairs.")
@click.option("--date", metavar="COL", help="The column of dates.")
@click.option("--round", metavar="NAME", help="For judgments.  [default: named after the file]")
@click.option("--update", is_flag=True, help="Replace texts with the same ids, however unlike.")
@click.option("--known", is_flag=True, help="The file holds right answers, to test annotators by.")
@click.option("--annotator", metavar="NAME", help="Who answered, where the file does not say.")
@column_option
@format_option
@sheet_option
def import_(path: Path, files: tuple[Path, ...], kind: str | None, **choices: Any) -> None:
    """Add texts, dialogues, articles or judgments. Creates the project if it is missing."""
    noun = (
        "known answer"
        if choices["known"]
        else ADDED[kind or ("labels" if choices["round"] else "texts")]
    )
    with opened(path, create=kind not in ("pairs", BATCH)) as (project, job):
        try:
            report = project.import_file(*files, kind=kind, job=job, **choices)
        except TopicloomError:
            project.discard_if_new()
            raise
        roles = project.roles[-1] if noun == "text" and report.added else None
    say(f"Added {counted(report.added, noun)}.")
    if roles and len(files) == 1:
        say(
            "Columns: "
            + ", ".join(f"{r} “{name}”" for r, name in vars(roles).items() if name)
            + "."
        )
    say(*report.details())


@click.command()
@project_argument
@click.argument("table", type=click.Choice(ALL_EXPORTS))
@click.argument("file", type=FILE)
@click.option("--layer", type=click.Choice(LAYERS), help="What colours the map.  [default: counts]")
@click.option("--column", metavar="COL", help="For the layers column and difference.")
@click.option("--value", help="The layer's group, document id or sentence.")
@click.option("--other", help="The group to set against --value. Left out, all the rest.")
@click.option("--day-first/--month-first", default=None, help="How to read 01/02/2026.")
@click.option("--dialogue", metavar="ID", help="The one dialogue to export.")
@click.option("--by", metavar="COL", multiple=True, help="For shares, or repeated for the report.")
@click.option("--period", type=click.Choice(PERIODS), help="For shares over time.")
@click.option("--run", metavar="RUN", help="For texts and topics.  [default: the current one]")
@round_option
@method_option
def export(
    path: Path,
    table: str,
    file: Path,
    layer: str | None,
    dialogue: str | None,
    **details: Any,
) -> None:
    """Write a table (.csv, .jsonl, .xlsx, .parquet), a chart (.png, .svg) or the report (.html)."""
    choices = {name: details.pop(name) for name in ("round", "method", "by", "period", "run")}
    if layer is None and details["column"]:
        layer = "difference" if details["value"] else "column"
    if layer and table != "map":
        raise TopicloomError("Only the picture of the map has layers. Export “map” instead.")
    with opened(path) as (project, job):
        colours = project.maps.layer(layer, job=job, **details) if layer else None
        exported = project.export(
            table, file, job, colours, dialogue, day_first=details["day_first"], **choices
        )
    say(exported.told(file))


@click.command()
@project_argument
@click.argument("file", type=FILE)
@output_option
@click.option("--text", metavar="COL", help="The column of texts. Guessed if left out.")
@format_option
@sheet_option
@click.option("--map", "on_map", is_flag=True, help="Place them on the sentence map instead.")
def predict(
    path: Path,
    file: Path,
    output: Path,
    text: str | None,
    format: str | None,
    sheet: str | None,
    on_map: bool,
) -> None:
    """Give topics to new texts, without adding them to the project."""
    with opened(path) as (project, job):
        exported = project.predict_file(file, output, text, format, job, on_map, sheet)
    say(exported.told(output))


COMMANDS = [import_, export, predict]
