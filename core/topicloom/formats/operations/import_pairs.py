"""Reading answers to pairs from a table."""

from collections.abc import Sequence
from pathlib import Path

from topicloom.cells import as_text
from topicloom.errors import TopicloomError
from topicloom.formats import platforms, reading
from topicloom.formats.table import How, plain_name
from topicloom.jobs import Job
from topicloom.records import VOTES, ImportReport
from topicloom.store import answers, texts
from topicloom.store.database import Store

_SAME = dict.fromkeys(
    ["1", "1.0", "true", "yes", "y", "same", "ja", "oui", "sí", "wahr", "vrai"], (VOTES, 0)
) | dict.fromkeys(
    ["0", "0.0", "false", "no", "n", "different", "nein", "non", "falsch", "faux"], (0, VOTES)
)


def import_pairs(
    store: Store, paths: Sequence[Path], annotator: str, known: bool, how: How, job: Job
) -> ImportReport:
    numbers = {id: number for number, id, *_ in texts.identities(store)}
    held = {
        (frozenset([each.id_a, each.id_b]), each.annotator): (each.same_votes, each.different_votes)
        for each in answers.listed(store)
        if not each.skipped and not known
    }
    report, new = ImportReport(), []
    for path in paths:
        table = reading.read(path, how, job)
        table = platforms.answers_in(table) or table
        ends = table.column("id_a"), table.column("id_b")
        for place, row in zip(table.places, table.rows, strict=True):
            job.check()
            cells = {plain_name(name): as_text(cell).strip() for name, cell in row.items()}
            a, b = (as_text(row.get(end)).strip() for end in ends)
            where, who = (
                f"{place} of {path.name}",
                "" if known else cells.get("annotator") or annotator,
            )
            if a == b or a not in numbers or b not in numbers:
                raise TopicloomError(
                    f"“{a}” and “{b}” at {where} are not the ids of two texts in this project. "
                    "Import the texts first, or correct the ids."
                )
            votes, key = votes_in(cells, where), (frozenset([a, b]), who)
            if not any(votes) or (known and votes[0] == votes[1]):
                table.report.skip(place, "not answered")
            elif key not in held:
                held[key] = votes
                new.append(answers.Vote((numbers[a], numbers[b]), who, *votes))
                table.report.added += 1
            elif held[key] == votes:
                table.report.skip(place, "already in the project")
            else:
                table.report.skip(place, "this person's earlier answer differs, and was kept")
        report.include(table.report, path.name if len(paths) > 1 else None)
    if known:
        sides = [(*each.pair, each.same > each.different) for each in new]
        answers.put_known(store, sides, "Import known answers")
    else:
        answers.put(store, new, "Import answers")
    return report


def votes_in(cells: dict[str, str], where: str) -> tuple[int, int]:
    """Votes for each side. A filled `same` that contradicts them is a mistake, not a choice."""
    sides = [cells.get(name, "").removesuffix(".0") for name in ("same_votes", "different_votes")]
    word = (cells.get("same") or cells.get("label", "")).casefold()
    if word and word not in _SAME:
        raise TopicloomError(f"“{word}” at {where} is no answer. Write true or false under “same”.")
    if not any(sides):
        return _SAME.get(word, (0, 0))
    if not all(side.isdecimal() and len(side) < 9 for side in sides if side):
        raise TopicloomError(f"The votes at {where} are not whole numbers. Correct them.")
    same, different = (int(side or 0) for side in sides)
    if word and (same > different) != bool(_SAME[word][0]):
        raise TopicloomError(f"“same” and the votes disagree at {where}. Clear one of them.")
    if same + different <= VOTES:
        return same, different
    scaled = round(VOTES * same / (same + different))
    return scaled, VOTES - scaled
