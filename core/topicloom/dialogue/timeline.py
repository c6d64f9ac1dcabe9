"""A dialogue's timeline as SVG. The window shows this same drawing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import tostring

import numpy as np

from topicloom.colours import channels, ink_on, topic_colour
from topicloom.dialogue.tracking import Turn
from topicloom.drawing import INK, MUTED, PAPER, add, any_font, canvas

LEFT, RIGHT = 92, 8
_TOP, _LANE, _GAP, _AXIS = 12, 18, 4, 16
_VOICE, _MOST_VOICES = 13, 3
_WIDTH, _ROW, _MOST_ROWS = 1100, 100, 20
_FONT = any_font(11)


class Shades(NamedTuple):
    paper: str = PAPER
    ink: str = INK
    muted: str = MUTED
    soft: str = "#dde7fb"


def runs_of[T](values: Sequence[T]) -> Iterator[tuple[T, int, int]]:
    """Each run of equal values, with its start and end."""
    start = 0
    for value, run in groupby(values):
        yield value, start, (end := start + len(list(run)))
        start = end


class _Lanes:
    turns: Sequence[Turn]
    _step: float

    def __init__(self, classes: Sequence[str], width: int, shades: Shades) -> None:
        self.classes, self.width, self.shades = classes, width, shades
        self.svg, self.y = canvas(width, 0), float(_TOP)

    def _shift(self, x: float, y: float) -> None:
        add(self.svg, "path", d=f"M{x - 4:.1f} {y - 3.5}h8l-4 7z", fill=self.shades.ink)

    def _cross(self, x: float, y: float) -> None:
        add(self.svg, "circle", cx=x, cy=y, r=4.5, fill=self.shades.paper)
        cross = f"M{x - 2.2:.1f} {y - 2.2:.1f}l4.4 4.4m0 -4.4l-4.4 4.4"
        add(self.svg, "path", d=cross, stroke=self.shades.ink, stroke_width=1.5)

    def _x(self, at: float) -> float:
        return LEFT + at * self._step

    def _text(self, text: str, x: float, y: float, ink: str, anchor: str = "start") -> None:
        add(self.svg, "text", text, x=x, y=y + 4, font_size=11, fill=ink, text_anchor=anchor)

    def _lane(self, title: str, height: float, gap: float = _GAP) -> float:
        top, self.y = self.y, self.y + height + gap
        title = _FONT.shortened(title, LEFT - 8)
        self._text(title, LEFT - 8, top + height / 2, self.shades.muted, "end")
        return top

    def _span(
        self, start: int, end: int, y: float, fill: str, texts: Sequence[str], ink: str
    ) -> None:
        x, width = self._x(start), (end - start) * self._step
        add(
            self.svg,
            "rect",
            x=x + 0.5,
            y=y,
            width=max(width - 1, 0.5),
            height=_LANE,
            rx=3,
            fill=fill,
        )
        is_roomy = width > (72 if texts[1] else 36) or _FONT.width(texts[0]) <= width
        text = _FONT.shortened(texts[0], width - 2) if is_roomy else texts[1]
        if text and _FONT.width(text) <= width:
            self._text(text, x + width / 2, y + _LANE / 2, ink, "middle")

    def chances(self, height: float) -> None:
        top = self._lane("Chances", height)
        chances = [[turn.prediction.classes.get(n, 0) for n in self.classes] for turn in self.turns]
        edges = top + height * (1 - np.pad(np.cumsum(chances, axis=1), ((0, 0), (1, 0))))
        # Level over most of each turn, and sloping in between.
        xs = LEFT + self._step * (np.arange(len(edges))[:, None] + [0.2, 0.8]).ravel()
        xs[0], xs[-1] = LEFT, self._x(len(edges))
        for at in np.flatnonzero(np.max(chances, axis=0) > 0.004).tolist():
            ys = edges[:, at : at + 2].repeat(2, axis=0)
            points = zip(
                np.r_[xs, xs[::-1]].tolist(), np.r_[ys[:, 0], ys[::-1, 1]].tolist(), strict=True
            )
            outline = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
            add(self.svg, "polygon", points=outline, fill=topic_colour(at + 1), opacity="0.85")
        for _, start, _ in runs_of([turn.prediction.predicted_class for turn in self.turns]):
            if start:
                self._shift(self._x(start), top - 4.5)

    def class_spans(self, title: str, names: Sequence[str | None]) -> float:
        top = self._lane(title, _LANE)
        for name, start, end in runs_of(names):
            if name in self.classes:
                colour = topic_colour(number := self.classes.index(name) + 1)
                texts = f"{number} {name}", str(number)
                self._span(start, end, top, colour, texts, ink_on(*channels(colour)))
        return top

    def article_spans(self, title: str, names: Sequence[str | None]) -> float:
        top = self._lane(title, _LANE)
        for name, start, end in runs_of(names):
            if name:
                self._span(start, end, top, self.shades.soft, (name, ""), self.shades.ink)
        return top

    def disagreements(
        self, top: float, known: Sequence[str | None], said: Sequence[str | None]
    ) -> None:
        for at, (label, prediction) in enumerate(zip(known, said, strict=True)):
            if label and prediction and label != prediction:
                self._cross(self._x(at + 0.5), top - _GAP / 2)

    def speakers(self, voices: Sequence[str]) -> None:
        lanes = [t.speaker if t.speaker in voices else voices[-1] for t in self.turns]
        tops = {voice: self._lane(voice or "Unnamed", _VOICE, 0) for voice in voices}
        for voice, start, end in runs_of(lanes):
            width, y = max((end - start) * self._step - 2, 0.5), tops[voice] + 4
            x, fill = self._x(start) + 1, self.shades.muted
            add(self.svg, "rect", x=x, y=y, width=width, height=5, rx=2, fill=fill)

    def axis(self) -> None:
        top = self._lane("Turn", _AXIS, 2)
        names = [_FONT.shortened(turn.turn, 60) for turn in self.turns]
        room = max(map(_FONT.width, names)) + 12
        every = next(
            n
            for n in (1, 2, 5, 10, 20, 50, 100, len(names))
            if n * self._step >= room or n >= len(names)
        )
        for at in range(0, len(names), every):
            self._text(names[at], self._x(at + 0.5), top + _AXIS / 2, self.shades.muted, "middle")

    def legend(self) -> None:
        x, self.y = float(LEFT), self.y + 8
        for at, name in enumerate([*self.classes, "the topic shifts", "differs from the label"], 1):
            mark = at - len(self.classes)
            text = _FONT.shortened(name if mark > 0 else f"{at} {name}", 220)
            if x + (width := _FONT.width(text) + 16) > self.width - RIGHT:
                x, self.y = LEFT, self.y + _LANE + _GAP
            middle = self.y + _LANE / 2
            if mark > 0:
                (self._shift if mark == 1 else self._cross)(x + 10, middle)
                self._text(text, x + 20, middle, self.shades.ink)
            else:
                fill = topic_colour(at)
                add(self.svg, "rect", x=x, y=self.y, width=width, height=_LANE, rx=3, fill=fill)
                self._text(text, x + width / 2, middle, ink_on(*channels(fill)), "middle")
            x += width + 6
        self.y += _LANE + 10

    def page(self, dialogue: Sequence[Turn], part: range, compact: bool) -> None:
        """The whole dialogue decides which lanes there are, so that paging never moves them."""
        self.turns = turns = dialogue[part.start : part.stop]
        self._step = (self.width - LEFT - RIGHT) / len(part)
        said = [turn.prediction.predicted_class for turn in turns]
        if any(turn.prediction.classes for turn in dialogue):
            self.chances(48 if compact else 120)
            self.class_spans("Predicted", said)
        if self.classes and (compact or any(turn.known_class for turn in dialogue)):
            known = [turn.known_class for turn in turns]
            self.disagreements(self.class_spans("Your label", known), known, said)
        said = [turn.prediction.predicted_article for turn in turns]
        if any(turn.prediction.articles for turn in dialogue):
            fits = (turn.prediction.article_fits for turn in turns)
            self.article_spans(
                "Article", [a if ok else None for a, ok in zip(said, fits, strict=True)]
            )
        if any(turn.known_article for turn in dialogue):
            known = [turn.known_article for turn in turns]
            self.disagreements(self.article_spans("Your article", known), known, said)
        voices = [name for name, _ in Counter(turn.speaker for turn in dialogue).most_common()]
        most = _MOST_VOICES if compact else 4 * _MOST_VOICES
        if voices != [""]:
            self.speakers(voices if len(voices) <= most else [*voices[: most - 1], "Others"])
        self.axis()

    def finished(self) -> tuple[str, int]:
        svg = canvas(self.width, height := round(self.y), self.shades.paper)
        svg.extend(self.svg[1:])
        return tostring(svg, encoding="unicode"), height


def draw_page(
    dialogue: Sequence[Turn], classes: Sequence[str], part: range, width: int, shades: Shades
) -> tuple[str, int]:
    """A compact drawing of some of the turns, and its height."""
    lanes = _Lanes(classes, width, shades)
    lanes.page(dialogue, part, compact=True)
    return lanes.finished()


def draw(title: str, dialogue: Sequence[Turn], classes: Sequence[str]) -> str:
    """A long dialogue wraps into rows."""
    lanes = _Lanes(classes, _WIDTH, Shades())
    add(
        lanes.svg,
        "text",
        any_font(16).shortened(title, _WIDTH - LEFT),
        x=LEFT,
        y=26,
        font_size=16,
        fill=INK,
    )
    lanes.y += 16
    size = ceil(len(dialogue) / min(ceil(len(dialogue) / _ROW), _MOST_ROWS))
    for start in range(0, len(dialogue), size):
        lanes.y += 22
        lanes.page(dialogue, range(start, start + size), compact=False)
    if classes:
        lanes.legend()
    return lanes.finished()[0]
