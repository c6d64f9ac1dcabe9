"""Guessing which column holds the text, the id, the tags and the date."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from topicloom.cells import as_text
from topicloom.errors import TopicloomError, require_choice
from topicloom.formats.table import Row, Table
from topicloom.records import Roles

_TEXT = (
    "text full_text body content message comment comments response answer review feedback tweet "
    "post sentence utterance document abstract description texte texto testo tekst текст 文本 内容 "
    "kommentar antwort commentaire réponse comentario respuesta комментарий κείμενο نص טקסט"
)
_ID = "id responseid identifier uid uuid key"
# Never "label": pairs chosen by the answer would teach nothing, and flatter every measure.
_TAG = "tag tags hashtag hashtags keyword keywords"
_DATE = (
    "date recordeddate startdate created_at created timestamp datetime time published datum "
    "fecha дата 日期"
)
_OTHER = "title label id_a id_b dialogue speaker turn item annotator worker"
_USUAL = frozenset(f"{_TEXT} {_ID} {_TAG} {_DATE} {_OTHER}".split())
_LOOKS_DATED = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{2,4}")
_SAMPLE = 500


def _plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().casefold())


def is_usual_name(cell: str) -> bool:
    return _plain(cell) in _USUAL


def guess(table: Table) -> Roles:
    rows = table.rows.sample(_SAMPLE)
    cells = {name: [as_text(row.get(name)).strip() for row in rows] for name in table.columns}
    by_plain = {_plain(name): name for name in reversed(table.columns) if any(cells[name])}

    def named(usual: str) -> list[str]:
        return [by_plain[name] for name in usual.split() if name in by_plain]

    def is_dated(name: str) -> bool:
        filled = [cell for cell in cells[name] if cell]
        dated = [cell for cell in filled if len(cell) < 40 and _LOOKS_DATED.match(cell)]
        return len(dated) > 0.8 * len(filled)

    def is_key(name: str) -> bool:
        values = {cell.strip() for [cells] in table.rows.columns([name]) for cell in cells} - {""}
        return len(values) == len(table.rows)

    ids = named("id") or [
        name
        for name in table.columns
        if (name in named(_ID) or re.search(r"[\s_-](?i:id)$|[a-z]I[dD]$", name)) and is_key(name)
    ]
    dates = [name for name in [*named(_DATE), *table.columns] if is_dated(name)] + named("date")
    letters = {
        name: sum(sum(map(str.isalpha, cell[:300])) for cell in set(cells[name]))
        for name in table.columns
        if name not in ids + dates
        and not any(isinstance(row.get(name), dict | list | bool) for row in rows)
    }
    most = max(letters.values(), default=0)
    texts = named("text") + [name for name in named(_TEXT) if letters.get(name, 0) > most / 3]
    texts += [name for name, count in letters.items() if count == most > 0]
    return Roles(*(next(iter(names), None) for names in (texts, ids, named(_TAG), dates)))


def resolve(table: Table, given: Roles) -> Roles:
    return Roles(**chosen(table, vars(guess(table)), vars(given)))


def chosen(
    table: Table, guessed: Mapping[str, str | None], given: Mapping[str, str | None]
) -> dict[str, str | None]:
    """The user's choices, with guesses for the rest. An empty name means no such column."""
    roles = dict(guessed)
    for role, choice in given.items():
        if choice is not None:
            require_choice("kind of column", role, guessed)
            roles[role] = table.column(choice) if choice else None
    if roles["text"] is None:
        raise TopicloomError(
            f"No column of {table.path.name} holds text. Choose another file, or name the text "
            f"column: {table.listed_columns}."
        )
    return roles


def flattened(table: Table, text: str | None) -> Table:
    """Where the texts lie inside JSON objects, each member becomes a column such as post.body."""

    def members(row: Row, prefix: str = "") -> Iterator[tuple[str, Any]]:
        for name, cell in row.items():
            is_object = isinstance(cell, dict) and cell
            yield from members(cell, f"{prefix}{name}.") if is_object else [(prefix + name, cell)]

    if table.rows.names or not any(isinstance(cell, dict) for cell in table.rows[0].values()):
        return table
    found = guess(table).text if text is None else text
    if (
        found in table.columns
        and not isinstance(table.rows[0].get(found), dict)
        and (text or is_usual_name(found or ""))
    ):
        return table
    flat, columns = Table(table.path, report=table.report), dict[str, None]()
    for place, row in zip(table.places, table.rows, strict=True):
        flat.add(place, cells := dict(members(row)))
        columns.update(dict.fromkeys(cells))
    flat.columns = list(columns)
    return flat
