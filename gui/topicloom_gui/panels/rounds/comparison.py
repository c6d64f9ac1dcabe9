"""One item, with everything that was said of it."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from topicloom.crowd.rounds import Review
from topicloom.crowd.settings import PROPORTIONS
from topicloom.project import Project
from topicloom.records import NO_CODE
from topicloom.wording import percent
from topicloom_gui.widgets.badges import Mark
from topicloom_gui.widgets.basic import Line, Part, framed, label, row, scrolling, stack
from topicloom_gui.widgets.item_view import ItemView
from topicloom_gui.widgets.pie.gallery import Gallery
from topicloom_gui.widgets.pie.painting import colours_of, mark_of

_MOST_LISTED = 20


class Comparison(QFrame):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.item, self._rest = ItemView(project, 1.2), scrolling(QWidget())
        layout = stack(self.item, self._rest, margin=14, gap=12)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def show_item(self, found: Review | None, at: int | None) -> None:
        parts: list[Part] = []
        self.item.show_item(None if found is None or at is None else found.items[at])
        if found is not None and at is not None:
            parts = _pies(found, at) if found.round.kind == PROPORTIONS else _labels(found, at)
        self.item.fit_height(self.height() // 3)
        self._rest.setWidget(framed(stack(*parts, None, gap=10)))


_STATES = {
    "agreed": "The trusted coders agree on",
    "majority": "The majority gives",
    "tied": "There is no majority. Until you settle it, the text has",
    "settled": "Settled as",
}


def _doubted(found: Review) -> set[str]:
    return {each.name for each in found.consensus.annotators if each.flagged or each.left_out}


def _labels(found: Review, at: int) -> list[Part]:
    consensus, doubted, sides = found.consensus, _doubted(found), defaultdict(list)
    for name, shares in consensus.answers(at).items():
        given = " + ".join(consensus.categories[at] for at in np.flatnonzero(shares))
        sides[given].append(name + " (flagged or left out)" * (name in doubted))
    parts: list[Part] = []
    for side, names in sorted(sides.items(), key=lambda each: -len(each[1])):
        heading = label(f"“{side}”, said by {len(names):,}", "heading", wrap=True)
        parts.append(stack(heading, label(", ".join(names[:60]), "muted", wrap=True), gap=2))
    if found.standing:
        codes, state = found.standing[at]
        if state:
            parts.append(label(f"{_STATES[state]} “{' + '.join(codes) or NO_CODE}”.", wrap=True))
    elif consensus.sheet.judgments.is_known[at]:
        parts.append(label(f"Settled as “{consensus.labels[at]}”.", wrap=True))
    elif consensus.labels[at] is not None:
        sure = percent(consensus.confidence[at])
        parts.append(label(f"The consensus is “{consensus.labels[at]}”, {sure} sure.", wrap=True))
    return parts


def _pies(found: Review, at: int) -> list[Part]:
    consensus, choices, doubted = found.consensus, found.items[at].choices, _doubted(found)
    columns, colours = found.columns(at), colours_of(choices)
    if not found.judged[at]:
        return [label("Nobody has judged this item yet.", "muted")]
    is_known = consensus.sheet.judgments.is_known[at]
    main = {"Known answer" if is_known else "Consensus": consensus.shares[at, columns]}
    if found.model is not None:
        main["Model"] = found.model[at, columns]
    large, small = Gallery("Consensus and model", 104), Gallery("Each person's pie", 68)
    large.show_pies([(name, shares, True) for name, shares in main.items()], colours)
    large.setFixedWidth(120 * len(main))
    answers = consensus.answers(at).items()
    small.show_pies([(name, s[columns], name not in doubted) for name, s in answers], colours)
    grid, right = QGridLayout(), Qt.AlignmentFlag.AlignRight
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(3)
    grid.setColumnStretch(1, 1)
    listed = np.sort(
        np.argsort(-sum(main.values()) + np.zeros(len(choices)), kind="stable")[:_MOST_LISTED]
    )
    for line, place in enumerate(listed.tolist(), 1):
        grid.addWidget(Mark(mark_of(place), colours[place]), line, 0)
        grid.addWidget(Line(choices[place].name), line, 1)
        margin = consensus.margins[at, columns[place]]
        for column, shares in enumerate(main.values(), 2):
            low, high = np.clip(shares[place] + np.array([-margin, margin]), 0, 1)
            doubt = (
                f"  ({100 * low:.0f}–{100 * high:.0f})" if column == 2 and margin >= 0.005 else ""
            )
            grid.addWidget(label(f"{shares[place]:.0%}{doubt}"), line, column, right)
    for column, name in enumerate(main, 2):
        grid.addWidget(label(name, "muted"), 0, column, right)
    note = "Brackets hold 95% intervals." if consensus.counts[at] > 1 and not is_known else ""
    note += " Faint pies are from people who are flagged or left out." * any(
        n in doubted for n, _ in answers
    )
    top = row(large, stack(grid, None), gap=16)
    return [top, label("Each person", "heading"), small, label(note.strip(), "muted", wrap=True)]
