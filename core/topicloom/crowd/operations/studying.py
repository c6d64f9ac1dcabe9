"""Making a study of a project's runs, and scoring it."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from topicloom.arrays import Floats, Ints, positions
from topicloom.crowd import scores, studies
from topicloom.crowd.operations import making, sheets
from topicloom.crowd.settings import MOST_STUDY_TASKS, SHOWN, STUDY, TASKS
from topicloom.errors import TopicloomError, require_choice
from topicloom.jobs import Job
from topicloom.maps.operations import stored as stored_map
from topicloom.records import Category, Round
from topicloom.store import rounds, texts
from topicloom.store.database import Store
from topicloom.store.rounds import StoredItem
from topicloom.topics.operations import catalogue
from topicloom.topics.operations.shelf import Shelf

MAP = "map"
_TYPICAL, _TASKS_PER_KNOWN, _FEWEST_KNOWN = 9, 6, 3


def create(
    shelf: Shelf,
    name: str | None,
    task: str,
    runs: Sequence[int | str] | None,
    shown: str,
    count: int,
    seed: int,
    job: Job,
) -> int:
    require_choice("study", task, TASKS)
    require_choice("way to show a theme", shown, SHOWN)
    if not isinstance(count, int) or not 1 <= count <= MOST_STUDY_TASKS:
        raise TopicloomError(f"A study can have 1 to {MOST_STUDY_TASKS} tasks for each run.")
    store, rng = shelf.store, np.random.default_rng([seed, len(rounds.listed(shelf.store))])
    name = making.free_name(store, name, TASKS[task])
    forms = ["words"] if task != "themes" else SHOWN[:2] if shown == "both" else [shown]
    found = [_source(shelf, run) for run in runs] if runs else [_source(shelf, None)]
    sources = {source.name: source for source in found}
    arms, items = list[str](), []
    for source, form in product(sources.values(), forms):
        job.progress("Writing tasks", len(arms) / (len(sources) * len(forms)))
        arms.append(source.name + f", as {form}" * (task == "themes"))
        items += [(q, len(arms) - 1) for q in studies.questions(source, task, form, count, rng)]
    for at in range(max(_FEWEST_KNOWN, len(items) // _TASKS_PER_KNOWN)):
        items.append((studies.easy(source, task, forms[at % len(forms)], rng), -1))
    new = [
        StoredItem(
            str(number), content=question.prompt, known=question.answer if arm < 0 else None,
            details={"options": question.options, "run": arm, "answer": question.answer},
        )
        for number, (question, arm) in enumerate((items[i] for i in rng.permutation(len(items))), 1)
    ]  # fmt: skip
    places = [Category(str(n + 1)) for n in range(len(items[0][0].options))]
    with store.write("New study") as db:
        round_id = rounds.add(db, name, STUDY, places, {"task": task, "runs": arms})
        rounds.add_items(db, round_id, new)
    return round_id


def _source(shelf: Shelf, which: int | str | None) -> studies.Source:
    store = shelf.store
    numbers: Ints
    shares: Floats
    if str(which).casefold() == MAP:
        atlas = stored_map.required(shelf).atlas
        name, numbers, shares = "The sentence map", atlas.numbers, atlas.proportions
        words = [node.keywords for node in atlas.nodes]
        typical = [
            [
                (s.document.number, s.text)
                for s in stored_map.sentences(store, atlas, n.typical[:_TYPICAL])
            ]
            for n in atlas.nodes
        ]
        readable = np.flatnonzero(np.diff(atlas.starts) * ~np.isin(numbers, texts.deleted(store)))
    else:
        info = catalogue.find(shelf, which)
        name, run = info.title, catalogue.run_of(shelf, info)
        numbers, shares, words = run.numbers, run.proportions, [t.words for t in run.topics]
        typical = [
            [(t.number, t.text) for t in texts.by_number(store, topic.typical[:_TYPICAL])]
            for topic in run.topics
        ]
        readable = np.flatnonzero(run.columns >= 0)

    def holding(word: str) -> Ints:
        rows = positions(numbers, texts.search(store, word))
        return rows[rows >= 0]

    sentences = [[(int(np.searchsorted(numbers, n)), s) for n, s in each] for each in typical]
    return studies.Source(
        name, words, sentences, shares, readable,
        lambda row: texts.by_number(store, [numbers[row]])[0].text, holding,
    )  # fmt: skip


def findings(store: Store, round: Round) -> scores.Findings:
    if round.kind != STUDY:
        raise TopicloomError(f"“{round.name}” is no study. Choose one that is.")
    items = rounds.items(store, round.id)
    sheet = sheets.of_round(store, round, items)
    given = sheet.judgments
    asked = given.per_person(given.is_known[given.items])
    failed = given.per_person(given.overlap(given.known)) < scores.PASS_MARK * asked - 1e-6
    out = np.array([name in sheet.left_out for name in sheet.people], bool)
    tally = given.only(~failed & ~out).tally()
    arms, answers = (np.array([item.details[key] for item in items]) for key in ("run", "answer"))
    return scores.Findings(
        [
            scores.score(name, tally[arms == arm], answers[arms == arm])
            for arm, name in enumerate(round.details["runs"])
        ],
        1 / len(round.categories),
        [sheet.people[at] for at in np.flatnonzero(failed)],
    )
