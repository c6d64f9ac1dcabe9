"""Commands about the codebook, and what models read."""

from pathlib import Path
from typing import Any

import click

from topicloom.cli.console import opened, print_table, project_argument, say
from topicloom.records import CodeCount
from topicloom.text.cleaning import letters
from topicloom.wording import counted


@click.command()
@project_argument
@click.option("--add", metavar="NAME", help="A new code, or a found topic to keep as one.")
@click.option("--edit", metavar="NAME")
@click.option("--remove", metavar="NAME")
@click.option("--merge", nargs=2, metavar="CODE INTO", help="Make one code part of another.")
@click.option("--give", nargs=2, metavar="ID CODES", help="Set a text’s codes, with ; between.")
@click.option("--name", help="With --edit: its new name.")
@click.option("--definition", help="With --add or --edit.")
@click.option("--example", "examples", multiple=True, help="With --add or --edit. Repeat it.")
def codes(
    path: Path,
    add: str | None,
    edit: str,
    remove: str,
    merge: tuple[str, str] | None,
    give: tuple[str, str] | None,
    name: str,
    definition: str | None,
    examples: tuple[str],
) -> None:
    """Count the texts of each code, or change the codebook."""
    with opened(path) as (project, job):
        book = project.codebook
        if edit:
            book.edit(edit, name, definition, examples or None)
        elif add is not None or definition or examples:
            book.add(add or "", definition or "", examples)
        if give:
            book.assign(give[0], [each for each in give[1].split(";") if each.strip()])
        if merge:
            book.merge(merge[1], merge[0])
        if remove:
            book.remove(remove)
        tally, run = book.tally(job), project.run
        rows = [each.cells() for each in tally.counts]
        is_behind = not (run and run.encoder) or project.needs_refit
    if rows:
        print_table(CodeCount.HEADINGS, rows)
        say(tally.summary)
        say("Run “topicloom fit”, with guided topics, to let the model code the rest." * is_behind)
    else:
        say("The codebook is empty. Add to it with --add, or import one with --kind codebook.")


@click.command("new-coding")
@project_argument
@click.option("--name")
@click.option("--count", type=int, help="A fixed sample.  [default: the texts that teach most]")
@click.option("--overlap", type=int, help="How many coders each text needs.  [default: everyone]")
@click.option("--instructions", default="")
def new_coding(path: Path, **given: Any) -> None:
    """Make a round in which people code texts."""
    with opened(path) as (project, _):
        say(f"Made “{project.codebook.new_round(**given).name}”.")


@click.command()
@project_argument
@click.option("--set-aside", metavar="TEXT", multiple=True, help="Treat this as no answer.")
@click.option("--keep", metavar="TEXT", multiple=True, help="Treat this as an answer.")
@click.option("--trim/--no-trim", default=None, help="Leave out quoted replies and signatures.")
@click.option("--preview", is_flag=True, help="Show what trimming does to some texts.")
def clean(path: Path, preview: bool, **given: Any) -> None:
    """List or change what models leave unread."""
    with opened(path) as (project, job):
        project.cleaning.edit(**given)
        if preview:
            rows = [[old[:300], new[:300]] for old, new in project.cleaning.preview(10)]
            print_table(["Stored", "Read"], rows) if rows else say("Trimming would change nothing.")
            return
        aside = [
            (text, count)
            for text, count, is_aside in project.cleaning.short_answers(job)
            if is_aside
        ]
        trims = project.cleaning.trims
    if aside:
        print_table(
            ["Set aside", ">Texts"],
            [[text if letters(text) else "(empty, or only signs)", f"{n:,}"] for text, n in aside],
        )
    say(
        f"{counted(sum(count for _, count in aside), 'text')} set aside.",
        f"Quoted replies and signatures are {'left out' if trims else 'kept: trimming is off'}.",
    )


COMMANDS = [codes, new_coding, clean]
