"""Writing a batch: a page or a small project for each person, or a platform's files."""

import hashlib
import json
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from topicloom.batches.dealing import deal
from topicloom.batches.operations import small_project
from topicloom.coding.operations import serving
from topicloom.crowd.operations import judging, making
from topicloom.crowd.operations.pair_votes import SIDES
from topicloom.crowd.rounds import mixed
from topicloom.crowd.settings import PAIRS, PROPORTIONS, QUESTIONS, STUDY
from topicloom.drafts import replacing_folder
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats import pages
from topicloom.formats.platforms import PLATFORMS
from topicloom.formats.tasks import Task, Work
from topicloom.jobs import Job
from topicloom.records import BATCH_FORMS, Category, Pair, Round, Shared
from topicloom.store import answers, rounds, tasks, texts
from topicloom.store.database import Store
from topicloom.store.tasks import Sent
from topicloom.text.cleaning import masked
from topicloom.topics.operations import pairs
from topicloom.topics.operations.shelf import Shelf
from topicloom.wording import checked_name

_PAIRS, _TASKS_PER_KNOWN, _MOST_PEOPLE = 100, 8, 200

type Asked = tuple[Task, Sent]


@dataclass(frozen=True)
class Plan:
    people: Sequence[str]
    form: str
    overlap: int | None = None
    count: int | None = None
    known: int | None = None
    instructions: str = ""
    mask: bool | None = None  # Left out, only a platform's tasks are masked.


def digest(shown: Sequence[str]) -> str:
    return hashlib.blake2b(json.dumps(shown).encode(), digest_size=8).hexdigest()


def share(shelf: Shelf, round: Round | None, folder: Path, plan: Plan, job: Job) -> Shared:
    """No round means pairs."""
    store, people = shelf.store, _checked(plan)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TopicloomError(f"{folder} is in use. Choose a new or empty folder for the batch.")
    if round and round.details.get("is_open"):
        new = serving.teaching(shelf, round, plan.count or _PAIRS)
        with store.write("Share a batch") as db:
            rounds.add_items(db, round.id, new)
        plan = replace(plan, count=plan.count or _PAIRS)
    ordinary, known = _items(store, round, plan.count) if round else _pairs(shelf, plan.count, job)
    if not ordinary:
        raise TopicloomError(
            "There is nothing left to ask. Make a new round, or import more texts."
        )
    if plan.form in PLATFORMS if plan.mask is None else plan.mask:
        ordinary, known = (
            [(_masked(task, round), sent) for task, sent in each] for each in (ordinary, known)
        )
    told = round.details if round else {}
    rng, overlap = (
        np.random.default_rng(),
        plan.overlap or min(told.get("overlap") or 2, len(people)),
    )
    hands = [
        [ordinary[at] for at in hand] for hand in deal(len(ordinary), len(people), overlap, rng)
    ]
    wanted = max(3, len(hands[0]) // _TASKS_PER_KNOWN) if plan.known is None else plan.known
    known = [known[at] for at in rng.permutation(len(known))[:wanted]]
    kind = round.kind if round else PAIRS
    question = QUESTIONS[round.details.get("task", kind) if round else kind]
    work = Work(
        round.name if round else "Pairs",
        kind,
        question,
        plan.instructions or told.get("instructions", ""),
        [],
    )
    works = [replace(work, tasks=[task for task, _ in mixed(hand, known, rng)]) for hand in hands]
    with replacing_folder(folder) as draft:
        if plan.form in PLATFORMS:
            _for_platform(draft, works[0], plan.form)
        for person, each in zip(people, works, strict=True) if plan.form not in PLATFORMS else ():
            job.check()
            if each.tasks:
                _for_person(draft, each, person, plan.form)
        tasks.add(store, [sent for _, sent in ordinary + known])
    return Shared(sorted(folder.iterdir()), len(ordinary), len(known))


def _checked(plan: Plan) -> list[str]:
    require_choice("form of batch", plan.form, BATCH_FORMS)
    if plan.count is not None:
        making.require_count(plan.count)
    if plan.known is not None and plan.known < 0:
        raise TopicloomError("The number of known answers cannot be negative.")
    if plan.form in PLATFORMS:
        if plan.overlap or plan.people:
            raise TopicloomError("A platform finds its own people. Set the overlap there.")
        return [""]
    people: list[str] = []
    for name in filter(str.strip, [plan.people] if isinstance(plan.people, str) else plan.people):
        people.append(checked_name(name, "person", people))
    if not 1 <= len(people) <= _MOST_PEOPLE:
        raise TopicloomError(
            f"Name 1 to {_MOST_PEOPLE} people to share the batch with (--to NAME)."
        )
    if plan.overlap is not None and not 1 <= plan.overlap <= len(people):
        raise TopicloomError(f"Each item can go to 1 to {len(people)} of these people.")
    return people


def _masked(task: Task, round: Round | None) -> Task:
    """In a study the options are texts too. Other rounds' answers come back by their names."""
    is_study = round and round.kind == STUDY
    choices = [
        replace(c, name=masked(c.name) if is_study else c.name, hint=masked(c.hint))
        for c in task.choices
    ]
    return replace(task, texts=list(map(masked, task.texts)), choices=choices)


def _token() -> str:
    # The letter keeps a spreadsheet from reading it as a number.
    return f"t{secrets.token_hex(8)}"


def _pairs(shelf: Shelf, count: int | None, job: Job) -> tuple[list[Asked], list[Asked]]:
    store = shelf.store
    known = [Pair(*texts.by_number(store, key)) for key in answers.known(store)]

    sent = [(each.a, each.b) for each in tasks.by_token(store).values() if each.a and each.b]
    out = [Pair(*both) for key in sent if len(both := texts.by_number(store, key)) == 2]

    def asked(pair: Pair) -> Asked:
        token, shown = _token(), [pair.a.text, pair.b.text]
        sent = Sent(token, pair.a.number, pair.b.number, None, digest(shown))
        return Task(token, shown, list(map(Category, SIDES))), sent

    fresh = pairs.next_pairs(shelf, count or _PAIRS, None, None, known + out, job)
    return list(map(asked, fresh)), list(map(asked, known))


def _items(store: Store, round: Round, count: int | None) -> tuple[list[Asked], list[Asked]]:
    """The least judged or sent first, so that a second batch goes on from the first."""
    given = Counter(
        each.item for each in rounds.judgments(store, round.id) if each.value is not None
    )
    out = Counter(each.item for each in tasks.by_token(store).values())
    items = sorted(rounds.items(store, round.id), key=lambda i: (given[i.id] + out[i.id], i.id))
    found: tuple[list[Asked], list[Asked]] = [], []
    for item, shown in zip(items, judging.shown(store, round, items), strict=True):
        token, image = _token(), rounds.image(store, item.image) if item.image else None
        choices = [replace(each, examples=[]) for each in shown.choices]
        task = Task(token, [shown.text], choices, image)
        found[item.known is not None].append(
            (task, Sent(token, None, None, item.id, digest([shown.text])))
        )
    return found[0][:count], found[1]


def _for_platform(folder: Path, work: Work, form: str) -> None:
    platform = PLATFORMS[form]
    if work.tasks[0].image or (work.kind == PROPORTIONS and not platform.TAKES_PROPORTIONS):
        what = "pictures" if work.tasks[0].image else "proportions"
        raise TopicloomError(
            f"Tasks for {BATCH_FORMS[form]} cannot hold {what}. Share a page instead."
        )
    for name, content in platform.files(work).items():
        (folder / name).write_text(content, "utf-8", newline="")


def _for_person(folder: Path, work: Work, person: str, form: str) -> None:
    stem = re.sub(r"[^\w -]", "_", f"{work.title[:40]} for {person[:40]}")
    suffix = ".html" if form == "page" else ".topicloom"
    while (path := folder / f"{stem}{suffix}").exists():
        stem += "_"
    if form == "page":
        path.write_text(pages.batch(work, person), "utf-8")
    else:
        small_project.write(path, work, person)
