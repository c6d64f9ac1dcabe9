"""Commands that find, show and steer topics."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topicloom.cli.console import (
    opened,
    pairs_of,
    print_table,
    project_argument,
    say,
    scheduler_option,
)
from topicloom.cli.dialogues import print_classes
from topicloom.cli.maps import print_map
from topicloom.dialogue.settings import TrackerSettings
from topicloom.errors import TopicloomError
from topicloom.maps.settings import MapSettings
from topicloom.options import SEED, Option, Options
from topicloom.records import MAP_MODEL, PERIODS, TRACKER
from topicloom.topics.settings import DEFAULT_MODEL, MODELS
from topicloom.wording import counted, deletion_question, percent

if TYPE_CHECKING:
    from topicloom.project import Project
    from topicloom.topics.run import Run


def _model_options(command: Callable[..., None]) -> Callable[..., None]:
    kinds: dict[str, type[Options]] = {name: model.settings for name, model in MODELS.items()}
    kinds[MAP_MODEL] = MapSettings
    kinds[TRACKER] = TrackerSettings
    users: dict[Option, list[str]] = {}
    for name, settings in kinds.items():
        for option in [*settings.options(), SEED]:
            users.setdefault(option, []).append(name)
    for name in reversed(dict.fromkeys(option.name for option in users)):
        variants, texts = [option for option in users if option.name == name], []
        for option in variants:
            notes = [", ".join(users[option])] * (len(users[option]) < len(kinds))
            notes += [f"default: {option.default}"] * (option.default is not None)
            texts.append(f"{option.help}  [{'; '.join(notes)}]")
        kind = click.Choice(option.choices, case_sensitive=False) if option.choices else option.kind
        flag = "--" + name.replace("_", "-")
        command = click.option(flag, type=kind, help=" ".join(texts))(command)
    return command


def _print_topics(run: Run) -> None:
    print_table(
        [">Topic", "Name", ">Texts", ">Share", "Words"],
        (
            [str(t.id), t.name, f"{t.size:,}", percent(t.share), ", ".join(t.words[:8])]
            for t in run.topics
        ),
    )
    if run.unread:
        say(f"Set aside: {counted(run.unread, 'text')} with no answer or nothing to read.")


def _run_of(project: Project) -> Run:
    run = project.run
    if run is None:
        raise TopicloomError("This project has no topics yet. Run “topicloom fit” first.")
    return run


@click.command()
@project_argument
@click.option(
    "--model", type=click.Choice([*MODELS, MAP_MODEL, TRACKER]), help=f"[default: {DEFAULT_MODEL}]"
)
@_model_options
@click.option(
    "--where", metavar="COL=VALUE", multiple=True, callback=pairs_of, help="Fit only these texts."
)
@click.option("--search", metavar="WORDS", help="Fit only the texts that have them.")
@click.option("--in-topic", "topic", type=int, help="Fit only this topic's texts.")
@scheduler_option
def fit(path: Path, model: str | None, scheduler: str | None, **options: Any) -> None:
    """Find topics, make a map (som) or train a tracker. With no options, update all three."""
    within = {name: value for name in ("where", "search", "topic") if (value := options.pop(name))}
    given = {name: value for name, value in options.items() if value is not None}
    with opened(path, scheduler=scheduler) as (project, job):
        run, atlas, tracking, dialogues = None, None, None, project.dialogues
        has_tracker = not model and dialogues.current.settings is not None
        if within:
            run = project.fit(model or DEFAULT_MODEL, job=job, within=within, **given)
            say(f"This is run {project.runs()[-1].number}. The main run is as it was.")
        elif not model and not given and (project.run or project.maps.current or has_tracker):
            run = project.run and project.refit(job)
            atlas = project.maps.current and project.maps.update(job)
            tracking = dialogues.update(job) if has_tracker else None
        elif model == MAP_MODEL:
            atlas = project.fit("som", job=job, **given)
        elif model == TRACKER or (not model and not project.roles and dialogues.any_imported):
            tracking = project.fit("tracker", job=job, **given)
        else:
            run = project.fit(model or DEFAULT_MODEL, job=job, **given)
    if run:
        _print_topics(run)
    if atlas:
        print_map(atlas)
    if tracking:
        print_classes(tracking)


@click.command()
@project_argument
def topics(path: Path) -> None:
    """List the topics."""
    with opened(path) as (project, _):
        run, behind = _run_of(project), project.needs_refit
    _print_topics(run)
    if behind:
        say("Texts, stop words or answers have changed since. Run “topicloom fit” to catch up.")


@click.command()
@project_argument
@click.option("--by", metavar="COL", help="A column of groups. Left out, shares are over time.")
@click.option("--date", metavar="COL", help="The column of dates, if not the imported one.")
@click.option("--period", type=click.Choice(PERIODS), help="Picked from the dates if left out.")
@click.option("--day-first/--month-first", default=None, help="How to read 01/02/2026.")
def shares(
    path: Path, by: str | None, date: str | None, period: str | None, day_first: bool | None
) -> None:
    """Show each topic's share by group or over time."""
    with opened(path) as (project, job):
        run = _run_of(project)
        found = (
            project.shares_by(by, job)
            if by
            else project.shares_over_time(date, period, day_first, job)
        )
    print_table(
        [found.period or by or "", ">Texts", *(f">{topic.name}" for topic in run.topics)],
        (
            [label, f"{counts.sum():,}", *map(percent, row)]
            for label, counts, row in zip(found.labels, found.counts, found.shares, strict=True)
        ),
    )
    if found.left_out:
        say(f"Left out: {counted(found.left_out, 'text')} with no readable date.")


@click.command()
@project_argument
@click.argument("topic", type=int)
@click.argument("name")
def rename(path: Path, topic: int, name: str) -> None:
    """Give a topic a name."""
    with opened(path) as (project, _):
        project.rename_topic(topic, name)
        run = _run_of(project)
    _print_topics(run)


@click.command()
@project_argument
@click.argument("ids", metavar="TOPIC...", type=int, nargs=-1, required=True)
def merge(path: Path, ids: tuple[int, ...]) -> None:
    """Merge topics into the first of them."""
    with opened(path) as (project, job):
        run = project.merge_topics(ids, job)
    _print_topics(run)


@click.command()
@project_argument
@click.argument("topic", type=int)
def split(path: Path, topic: int) -> None:
    """Split a topic in two."""
    with opened(path) as (project, job):
        run = project.split_topic(topic, job)
    _print_topics(run)


@click.command()
@project_argument
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--to", "topic", metavar="TOPIC", type=int, required=True, help="The topic's number.")
def move(path: Path, ids: tuple[str, ...], topic: int) -> None:
    """Move texts to a topic."""
    with opened(path) as (project, job):
        run = project.move_texts(ids, topic, job)
    _print_topics(run)


@click.command()
@project_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--topic", type=int, help="Delete this topic. Its texts go to their next topics.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def delete(path: Path, ids: tuple[str, ...], topic: int | None, yes: bool) -> None:
    """Delete texts with their judgments, after a backup, or delete a topic."""
    if bool(ids) == (topic is not None):
        raise TopicloomError("Name either the ids of texts, or a topic (--topic).")
    if topic is not None:
        with opened(path) as (project, job):
            before = [each.number for each in project.runs() if each.is_current]
            run = project.delete_topic(topic, job)
        _print_topics(run)
        say(f"Every judgment stays. To undo this, use “runs --use {before[0]}”.")
        return
    from topicloom.project import Project

    with Project(path, create=False) as project:
        count = len(set(ids))
        question = deletion_question(count, project.judgments_on(ids))
        if not yes:
            click.confirm(question, abort=True)
        backup = project.backups.make()
        project.delete_texts(ids)
    say(f"Deleted {counted(count, 'text')}. To undo this, restore the backup “{backup.stem}”.")


@click.command()
@project_argument
def release(path: Path) -> None:
    """Stop holding later fits to your merges, splits and moves."""
    with opened(path) as (project, _):
        project.release_steering()
    say("Later fits are free of your merges, splits and moves.")


@click.command("stop-words")
@project_argument
@click.option("--add", metavar="WORD", multiple=True, help="Ignore this word.")
@click.option("--remove", metavar="WORD", multiple=True, help="Stop ignoring this word.")
def stop_words(path: Path, add: tuple[str, ...], remove: tuple[str, ...]) -> None:
    """List or edit the words that models ignore."""
    with opened(path) as (project, job):
        project.edit_stop_words(add, remove)
        lines = ["Saved. The next fit uses them."] if add or remove else project.stop_words(job)
    say(*lines)


COMMANDS = [fit, topics, shares, rename, merge, split, move, delete, release, stop_words]
