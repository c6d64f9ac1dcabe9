"""Tables of judgments: an item, an annotator, and a label or a number for each category."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from topicloom.arrays import Floats, Ints, normalised
from topicloom.cells import as_text, natural_order
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats import platforms
from topicloom.formats.table import Table
from topicloom.jobs import Job
from topicloom.text.cleaning import letters
from topicloom.wording import counted

MOST_CATEGORIES = 500
_MOST_CELLS = 200_000_000
_NAMES = {
    "item": "item itemid task taskid textid id hitid unit document docid image question",
    "annotator": "annotator annotatorid worker workerid rater raterid coder judge participant user"
    " userid respondent who name",
    "label": "label answer code class category choice rating response judgment judgement same",
    "seconds": "seconds duration worktimeinseconds leadtime",
    "text": "text",
}
_BOOKKEEPING = re.compile(r"total|sum|index|row|id|timestamp|unnamed\d*|column1|judgments")
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "–", "—", "."}
_NO_LABEL = {"", "NA", "NaN"}  # As R and pandas write a missing one.
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass
class Judged:
    """A row per judgment. Items, people and labels are places in the lists of their names."""

    item_names: list[str]
    person_names: list[str]
    categories: list[str]
    items: Ints
    people: Ints
    values: Ints | Floats
    seconds: Floats
    texts: dict[str, str]

    @property
    def kind(self) -> str:
        return "labels" if self.values.ndim == 1 else "proportions"


def guess(table: Table, kind: str | None = None) -> dict[str, str | None]:
    known = {letters(name): name for name in reversed(table.columns)}
    found = {
        role: next((known[name] for name in names.split() if name in known), None)
        for role, names in _NAMES.items()
    }
    numeric = _numeric(table)
    if found["text"] in numeric:
        found["text"] = None
    found["item"] = found["item"] or found["text"]
    rest = [name for name in table.columns if name not in found.values()]
    shares = [name for name in rest if name in numeric and not _is_bookkeeping(name)]
    label = found["label"]
    if kind == "proportions" or (
        kind is None and label in numeric and letters(label or "") != "label" and shares
    ):
        found["label"] = None
    elif not label and len(rest) == 1:
        found["label"] = rest[0]
    return found


def _is_bookkeeping(name: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(letters(name)))


def _numeric(table: Table) -> set[str]:
    """The columns that mostly hold numbers, or nothing."""
    rows, found = table.rows.sample(300), set()
    for name in table.columns:
        cells = [as_text(row.get(name)).strip() for row in rows]
        numbers = [number_in(cell) for cell in cells if cell.casefold() not in _MISSING]
        if 2 * numbers.count(None) <= len(numbers):
            found.add(name)
    return found


def number_in(cell: str) -> float | None:
    cell = cell.strip().removesuffix("%").strip().replace("−", "-")
    if cell.casefold() in _MISSING:
        return np.nan
    if cell.rfind(",") > cell.rfind("."):
        cell = cell.replace(".", "").replace(",", ".")
    with suppress(ValueError):
        return float(cell.replace(",", ""))
    return None


def read(
    table: Table,
    kind: str | None,
    given: Mapping[str, str | None],
    someone: str | None,
    job: Job,
    named: Sequence[str] = (),
) -> Judged:
    """`someone` stands in where the table names no annotator. Notes go to the table's report."""
    table = as_long(platforms.answers_in(table) or table, kind)
    roles = guess(table, kind)
    for role, choice in given.items():
        require_choice("kind of column", role, roles)
        if choice is not None:
            roles[role] = table.column(choice) if choice else None
    for role in ("item", *["annotator"] * (someone is None), *["label"] * (kind == "labels")):
        if not roles[role]:
            raise TopicloomError(
                f"{table.path.name} has no column “{role}”. It needs a row for each judgment: "
                "“item”, “annotator”, and either “label” or a column for each category. Rename a "
                f"column, or name it (--column {role}=COL): {table.listed_columns}."
            )
    job.progress("Checking judgments")
    items, item_names = _numbered(table, roles["item"], str.strip)
    people, names = _numbered(table, roles["annotator"], _folded)
    if roles["label"]:
        values: Ints | Floats
        values, categories = _numbered(table, roles["label"], _label_key)
        order = sorted(range(len(categories)), key=lambda at: natural_order(categories[at]))
        filled, categories = values >= 0, [categories[at] for at in order]
        values = np.append(np.argsort(order), -1)[values]
    else:
        categories = list(map(table.column, named)) or _categories(table, roles)
        values = _shares(table, categories, job)
        if not named:
            values, categories = _without_traits(table, values, categories, people)
        values /= np.maximum(values.max(axis=1, keepdims=True), 1e-300)
        values = normalised(values).astype(np.float32)
        filled = values.any(axis=1)
    if someone is not None and (people < 0).any():
        names += [someone] * (someone not in names)
        people[people < 0] = names.index(someone)
    for what, numbers in (("item", items), ("annotator", people)):
        if (lacking := filled & (numbers < 0)).any():
            place = table.places[int(lacking.argmax())]
            raise TopicloomError(f"{table.path.name} has no {what} at {place}. Fill it in.")
    kept = _last_of_each(table, items * (len(names) + 1) + people, np.flatnonzero(filled))
    if not len(kept):
        raise TopicloomError(f"{table.path.name} holds no judgment: each row is empty or zero.")
    if len(categories) * max(len(item_names), len(names) * len(categories) // 8) > _MOST_CELLS:
        raise TopicloomError(
            f"{table.path.name} has {len(categories):,} different labels, too many for its size. "
            "Check that the right column holds the labels (--column label=COL)."
        )
    seconds, texts = np.full(len(items), np.nan), dict[str, str]()
    if roles["seconds"]:
        cells = (c for [block] in table.rows.columns([roles["seconds"]]) for c in block)
        seconds = np.array(list(map(number_in, cells)), float)
    for keys, block in table.rows.columns([roles["item"] or "", t]) if (t := roles["text"]) else ():
        texts |= {key.strip(): text for key, text in zip(keys, block, strict=True) if text}
    rows = items[kept], people[kept], values[kept], seconds[kept]
    return Judged(item_names, names, categories, *rows, texts)


def as_long(table: Table, kind: str | None) -> Table:
    """A small team keeps a column of labels for each person."""
    roles = guess(table, kind)
    names = [n for n in table.columns if n not in roles.values() and not _is_bookkeeping(n)]
    if roles["annotator"] or roles["label"] or not roles["item"] or len(names) < 2:
        return table
    if kind != "labels" and (kind or len(_numeric(table) & set(names)) > 1):
        return table
    long = Table(table.path, ["item", "annotator", "label", "text"], report=table.report)
    for place, row in zip(table.places, table.rows, strict=True):
        known = {"item": row.get(roles["item"]), "text": row.get(roles["text"] or "")}
        for name in names:
            if as_text(row.get(name)).strip():
                long.add(place, known | {"annotator": name, "label": row[name]})
    table.report.notes.append(f"Each column was read as one person's labels: {', '.join(names)}.")
    return long


def _folded(cell: str) -> str:
    return " ".join(cell.split()).casefold()


def _label_key(cell: str) -> str:
    if cell.strip() in _NO_LABEL:
        return ""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", _folded(cell))


def _numbered(
    table: Table, column: str | None, key: Callable[[str], str]
) -> tuple[Ints, list[str]]:
    """Each row's number, -1 if it is empty, and each number's commonest spelling."""
    if column is None:
        return np.full(len(table.rows), -1), []
    spellings: dict[str, int] = defaultdict(count().__next__)
    blocks = [list(map(spellings.__getitem__, cells)) for [cells] in table.rows.columns([column])]
    raw = np.concatenate(blocks)
    numbers, names, most = {"": -1}, list[str](), Counter[int]()
    merged = np.empty(len(spellings), np.int64)
    for at, (spelling, uses) in enumerate(zip(spellings, np.bincount(raw).tolist(), strict=True)):
        merged[at] = number = numbers.setdefault(key(spelling), len(names))
        if number >= 0 and uses > most[number]:
            names[number : number + 1], most[number] = [spelling.strip()], uses
    return merged[raw], names


def _categories(table: Table, roles: Mapping[str, str | None]) -> list[str]:
    numeric = _numeric(table)
    rest = [name for name in table.columns if name not in roles.values()]
    found = [name for name in rest if name in numeric and not _is_bookkeeping(name)]
    rows = table.rows.sample(300)
    unused = [name for name in found if not any(as_text(r.get(name)).strip() for r in rows)]
    found = [n for n in found if not (n in unused and re.match(r"(?i)comment|note|text$", n))]
    if not 2 <= len(found) <= MOST_CATEGORIES:
        raise TopicloomError(
            f"{table.path.name} has {counted(len(found), 'column')} of numbers. Proportions need "
            f"2 to {MOST_CATEGORIES}, and labels need a column “label” (--column label=COL): "
            f"{table.listed_columns}."
        )
    if others := [f"“{name[:40]}”" for name in rest if name not in found]:
        table.report.notes.append(f"Not read as categories: {', '.join(others[:10])}.")
    return found


def _shares(table: Table, categories: list[str], job: Job) -> Floats:
    values, done = np.empty((len(table.rows), len(categories))), 0
    commas: set[str] = set()
    for block in table.rows.columns(categories):
        job.progress("Checking judgments", done / len(values))
        for column, cells in enumerate(block):
            values[done : done + len(cells), column] = _numbers(cells, commas)
        done += len(block[0])
    missing = np.isnan(values)
    values[missing] = 0
    if (bad := (values < 0) | np.isinf(values)).any():
        row, column = map(int, np.argwhere(bad)[0])
        raise TopicloomError(
            f"“{as_text(table.rows[row][categories[column]])[:40]}” under “{categories[column]}” "
            f"at {table.places[row]} of {table.path.name} is no share. Write a number of zero or "
            "more, or leave the cell empty."
        )
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        raise TopicloomError(
            f"The comma in “{min(commas)}” in {table.path.name} could mark thousands or decimals. "
            "Save the numbers with a decimal point and no other mark."
        )
    if gaps := int(missing[values.any(axis=1)].sum()):
        table.report.notes.append(f"{counted(gaps, 'empty cell')} counted as zero.")
    return values


def _without_traits(
    table: Table, values: Floats, categories: list[str], people: Ints
) -> tuple[Floats, list[str]]:
    """A column such as age never changes within a person, though their answers do."""
    some, who = values[:20_000], people[:20_000]
    _, firsts, places = np.unique(who, return_index=True, return_inverse=True)
    changes = some != some[firsts[places]]
    is_trait = ~changes.any(axis=0) & some.all(axis=0)
    totals = some.sum(axis=1)[some.any(axis=1)]
    if any(np.allclose(totals, whole, rtol=0.02) for whole in (1, 100)):
        return values, categories  # Every column is needed to make up the whole.
    if not is_trait.any() or changes.any(axis=1).sum() < 5 or (~is_trait).sum() < 2:
        return values, categories
    names = ", ".join(f"“{categories[at]}”" for at in np.flatnonzero(is_trait))
    table.report.notes.append(f"Not read as categories, being the same for each person: {names}.")
    return values[:, ~is_trait], [categories[at] for at in np.flatnonzero(~is_trait)]


def _numbers(cells: Sequence[str], commas: set[str]) -> Floats:
    """A cell that is no number gives -1."""
    with suppress(ValueError):
        return np.fromiter(map(float, cells), float, len(cells))
    found = {cell: number_in(cell) for cell in set(cells)}
    if len(commas) < 100:
        commas.update(cell.strip() for cell in found if "," in cell and "." not in cell)
    return np.array([-1 if (n := found[cell]) is None else n for cell in cells], float)


def _last_of_each(table: Table, keys: Ints, rows: Ints) -> Ints:
    kept = np.sort(rows[::-1][np.unique(keys[rows][::-1], return_index=True)[1]])
    reasons = np.full(len(keys), 1)
    reasons[rows], reasons[kept] = 2, 0
    texts = ("", "no judgment: empty or all zero", "judged again further down")
    for place, reason in zip(table.places, reasons.tolist(), strict=True) if reasons.any() else ():
        if reason:
            table.report.skip(place, texts[reason])
    return kept


def places(names: Sequence[str], among: list[str], path: Path, may_add: bool) -> list[int]:
    """Where each of a file's categories stands among others. New labels are added to those."""
    keys = {_label_key(name): at for at, name in enumerate(among)}
    for name in names:
        if _label_key(name) not in keys:
            if not may_add:
                raise TopicloomError(
                    f"“{name}” in {path.name} is not one of the categories: {', '.join(among)}. "
                    "Rename the column, or take it out."
                )
            keys[_label_key(name)] = len(among)
            among.append(name)
    return [keys[_label_key(name)] for name in names]
