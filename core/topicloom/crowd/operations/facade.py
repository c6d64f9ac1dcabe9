"""`Project.crowd`: rounds, studies and annotators. See docs/judgments.md."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicloom.coding.operations import given, serving
from topicloom.crowd.consensus import Consensus
from topicloom.crowd.operations import bare, export, judging, making, pair_votes, sheets, studying
from topicloom.crowd.rounds import Review
from topicloom.crowd.scores import Findings
from topicloom.crowd.settings import PAIRS, Settings
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.operations.export import write
from topicloom.formats.reading import File, full_path
from topicloom.jobs import Job
from topicloom.options import SEED
from topicloom.records import CODES, ROUND_EXPORTS, Category, Exported, Item, Round, annotator_name
from topicloom.store import answers, people, rounds, texts
from topicloom.topics.operations import pairs
from topicloom.topics.operations.shelf import Shelf

type Which = Round | str | None

_AHEAD = 20


class Crowd:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._store = shelf, shelf.store

    # Rounds

    def rounds(self) -> list[Round]:
        return rounds.listed(self._store)

    def round(self, which: Which = None) -> Round:
        return judging.find(self._store, which)

    def _made(self, round_id: int) -> Round:
        return next(each for each in self.rounds() if each.id == round_id)

    def new_round(
        self,
        name: str | None = None,
        categories: Sequence[str] | None = None,
        count: int = 30,
        ids: Sequence[str] | None = None,
        pictures: File | None = None,
        seed: int = 0,
        job: Job | None = None,
    ) -> Round:
        """Of proportions. With no categories, the current topics are frozen as those."""
        folder, seed = full_path(pictures) if pictures else None, SEED.checked(seed)
        asked = name, categories, count, ids, folder, seed
        return self._made(making.proportions(self._shelf, *asked, job or Job()))

    def new_study(
        self,
        task: str = "words",
        runs: Sequence[int | str] | None = None,
        shown: str = "both",
        count: int = 15,
        name: str | None = None,
        seed: int = 0,
        job: Job | None = None,
    ) -> Round:
        asked = name, task, runs, shown, count, SEED.checked(seed)
        return self._made(studying.create(self._shelf, *asked, job or Job()))

    def rename_round(self, round: Which, name: str) -> None:
        found = self.round(round)
        rounds.rename(self._store, found.id, making.free_name(self._store, name, "Round", found.id))

    def delete_round(self, round: Which) -> None:
        rounds.delete(self._store, self.round(round).id)

    # Judging

    def next_items(
        self, round: Which, count: int | None = None, annotator: str | None = None
    ) -> list[Item]:
        """Those that the annotator has not seen, with known ones mixed in."""
        found = self.round(round)
        waiting = judging.waiting(self._store, found, annotator_name(annotator))
        if found.details.get("is_open"):
            waiting += serving.teaching(self._shelf, found, count or _AHEAD)
        return judging.shown(self._store, found, waiting[:count])

    def picture(self, item: Item) -> bytes:
        return rounds.image(self._store, item.image or "")

    def judge(
        self,
        round: Which,
        item: Item | str,
        answer: Any,
        annotator: str | None = None,
        seconds: float | None = None,
    ) -> None:
        """It replaces this person's earlier judgment of the item. None skips the item."""
        who = annotator_name(annotator)
        judging.judge(self._store, self.round(round), item, answer, who, seconds)

    def remove_judgment(self, round: Which, item: Item | str, annotator: str | None = None) -> None:
        found = judging.stored_item(self._store, self.round(round), item)
        rounds.remove(self._store, found.id, annotator_name(annotator))

    def settle(self, round: Which, item: Item | str, answer: Any) -> None:
        """Make this the item's known answer. None takes that back."""
        if not _is_pairs(round):
            judging.settle(self._store, self.round(round), item, answer)
            return
        sheet, keys = pair_votes.sheet(self._store)
        key = item.key if isinstance(item, Item) else item
        if key not in sheet.items:
            raise TopicloomError(f"Nobody has answered the pair “{key}”. Write it as “A | B”.")
        if isinstance(answer, str):
            require_choice("answer", answer.title(), pair_votes.SIDES)
            answer = answer.title() == pair_votes.SIDES[0]
        a, b = texts.by_number(self._store, keys[sheet.items.index(key)])
        self.settle_pair(a.id, b.id, answer)

    def settle_pair(self, a: str, b: str, same: bool | None) -> None:
        if same is not None:
            pairs.require_yes_or_no(same)
        known = [(*pairs.ends(self._store, a, b), same)]
        answers.put_known(self._store, known, "Unsettle" if same is None else "Settle")

    # Results

    def consensus(
        self,
        round: Which = None,
        method: str | None = None,
        job: Job | None = None,
        **settings: Any,
    ) -> Consensus:
        return self.review(round, method, job, **settings).consensus

    def review(
        self,
        round: Which = None,
        method: str | None = None,
        job: Job | None = None,
        **settings: Any,
    ) -> Review:
        """The round may be "pairs", which it also is by default in a project with no other."""
        store, chosen = self._store, Settings.checked("aggregation", settings)
        model = None
        if _is_pairs(round) or (round is None and not self.rounds()):
            sheet, keys = pair_votes.sheet(store)
            sides = list(map(Category, pair_votes.SIDES))
            found = Round(0, PAIRS.title(), PAIRS, sides, {}, len(keys), len(sheet.judgments.items))
            both = {
                t.number: t.text for t in texts.by_number(store, {n for key in keys for n in key})
            }
            shown = [
                Item(name, f"{both[a]}\n\n{both[b]}", sides)
                for name, (a, b) in zip(sheet.items, keys, strict=True)
            ]
        else:
            found = self.round(round)
            items = rounds.items(store, found.id)
            sheet, shown = sheets.of_round(store, found, items), judging.shown(store, found, items)
            if items and "model" in items[0].details:
                model = sheet.spread(np.array([item.details["model"] for item in items]))
        consensus = Consensus(sheet, method, chosen, job or Job())
        standing = given.standing(self._shelf, items, consensus) if found.kind == CODES else []
        return Review(found, shown, consensus, model, standing)

    def findings(self, study: Which = None) -> Findings:
        return studying.findings(self._store, self.round(study))

    def export(
        self,
        kind: str,
        path: File,
        round: Which = None,
        method: str | None = None,
        job: Job | None = None,
    ) -> Exported:
        require_choice("table", kind, ROUND_EXPORTS)
        if kind == "judgments":
            columns, rows = export.judgment_table(self._store, self.round(round))
        elif kind == "study":
            columns, rows = export.study_table(self.findings(round))
        elif kind == "consensus":
            columns, rows = export.consensus_table(self.review(round, method, job))
        else:
            columns, rows = bare.annotator_table(self.consensus(round, method, job))
        write(self._store, full_path(path), columns, listed := list(rows))
        return Exported(len(listed))

    # People

    @property
    def has_pairs(self) -> bool:
        return answers.any_given(self._store)

    def annotators(self) -> list[str]:
        """Everyone who has answered anything, the most recent first."""
        return people.names(self._store)

    def leave_out(self, *names: str) -> None:
        """No consensus or model hears their answers. Nothing is deleted."""
        people.leave_out(self._store, self._spelled(names), True)

    def count_again(self, *names: str) -> None:
        people.leave_out(self._store, self._spelled(names), False)

    def _spelled(self, names: Sequence[str]) -> list[str]:
        known = self.annotators()
        spellings = {name.casefold(): name for name in known}
        found = [name if name in known else spellings.get(name.casefold(), name) for name in names]
        for name in found:
            require_choice("annotator", name, known)
        return found


def _is_pairs(round: Which) -> bool:
    return (round.kind if isinstance(round, Round) else str(round).casefold()) == PAIRS
