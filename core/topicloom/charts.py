"""Charts as SVG, for exports and the report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from topicloom.arrays import Floats
from topicloom.colours import channels, ink_on
from topicloom.drawing import INK, MUTED, add, any_font, canvas
from topicloom.records import Interval
from topicloom.wording import percent

ACCENT = "#2757c9"
_WIDTH, _MARGIN, _ROW, _SIZE = 900, 24, 26, 13
_LINE = "#d5d9e3"
_FONT = any_font(_SIZE)


@dataclass(frozen=True)
class Bar:
    name: str
    share: float
    note: str
    colour: str = ACCENT
    interval: Interval | None = None


def _page(title: str, height: float, width: float = _WIDTH) -> Element:
    svg = canvas(round(width), round(height))
    heading = any_font(16).shortened(title, width - 2 * _MARGIN)
    add(svg, "text", heading, x=_MARGIN, y=34, font_size=16, font_weight=600, fill=INK)
    return svg


def _text(
    svg: Element, text: str, x: float, y: float, anchor: str = "start", fill: str = INK
) -> Element:
    """`y` is the middle of the line."""
    return add(svg, "text", text, x=x, y=y + 4.5, font_size=_SIZE, text_anchor=anchor, fill=fill)


def _names(svg: Element, names: Sequence[str], top: float) -> float:
    """Down the left side. Returns where they end."""
    room = min(max(map(_FONT.width, names), default=0), 320)
    for at, name in enumerate(names):
        _text(svg, _FONT.shortened(name, room), _MARGIN + room, top + (at + 0.5) * _ROW, "end")
    return _MARGIN + room + 12


def bars(title: str, rows: Sequence[Bar]) -> str:
    svg = _page(title, 76 + _ROW * len(rows))
    left = _names(svg, [row.name for row in rows], 54)
    ends = [row.interval.high if row.interval else row.share for row in rows]
    room = _WIDTH - _MARGIN - left - max((_FONT.width(row.note) for row in rows), default=0) - 8
    scale = room / max([*ends, 0.01])
    for at, (row, end) in enumerate(zip(rows, ends, strict=True)):
        y = 54 + (at + 0.5) * _ROW
        add(svg, "rect", x=left, y=y - 9, width=row.share * scale, height=18, rx=2, fill=row.colour)
        if row.interval:
            low, high = left + row.interval.low * scale, left + end * scale
            add(svg, "path", d=f"M{low} {y - 5}v10m0 -5H{high}m0 -5v10", stroke=INK, fill="none")
        _text(svg, row.note, left + end * scale + 8, y, fill=MUTED)
    return tostring(svg, "unicode")


def heat(title: str, rows: Sequence[str], columns: Sequence[str], shares: Floats) -> str:
    """A table of shares, each shaded by its size."""
    left = _MARGIN + min(max(map(_FONT.width, rows), default=0), 320) + 12
    cell = min(max((_WIDTH - left - 90) / max(len(columns), 1), 42), 170)
    widest = max(map(_FONT.width, columns), default=0)
    is_slanted = widest > cell
    top = 76 + is_slanted * 0.6 * min(widest, 190)
    svg = _page(
        title, top + _ROW * len(rows) + _MARGIN, max(_WIDTH, left + cell * len(columns) + 90)
    )
    _names(svg, rows, top)
    largest = max(float(shares.max(initial=0)), 0.01)
    for column, name in enumerate(columns):
        x = left + (column + 0.5) * cell
        heading = _text(
            svg, _FONT.shortened(name, 190), x, top - 12, "start" if is_slanted else "middle"
        )
        if is_slanted:
            heading.set("transform", f"rotate(-40 {x:.1f} {top - 12:.1f})")
        for row, share in enumerate(shares[:, column].tolist()):
            depth = 0.04 + 0.96 * share / largest
            fill = [round(255 + depth * (each - 255)) for each in channels(ACCENT)]
            y = top + row * _ROW
            add(
                svg,
                "rect",
                x=x - cell / 2 + 1,
                y=y + 1,
                width=cell - 2,
                height=_ROW - 2,
                fill=f"#{bytes(fill).hex()}",
            )
            if share:
                _text(svg, percent(share), x, y + _ROW / 2, "middle", ink_on(*fill))
    return tostring(svg, "unicode")


def trends(
    title: str, series: Sequence[tuple[str, str]], periods: Sequence[str], shares: Floats
) -> str:
    """A small chart for each name and colour, all on one scale. `shares` has a row per period."""
    across, height = 3, 132
    width = (_WIDTH - _MARGIN) / across
    svg = _page(title, 62 + height * math.ceil(len(series) / across))
    top = max(math.ceil(float(shares.max(initial=0)) * 20 - 1e-6), 1) / 20
    for at, (name, colour) in enumerate(series):
        x, y = _MARGIN + at % across * width, 64 + at // across * height
        left, right, floor = x + 40, x + width - _MARGIN, y + 88
        _text(svg, _FONT.shortened(name, width - _MARGIN), x, y)
        for level, line in ((0.0, floor), (top, floor - 66)):
            add(svg, "path", d=f"M{left} {line}H{right}", stroke=_LINE)
            _text(svg, percent(level), left - 6, line, "end", MUTED)
        step = (right - left) / len(periods)
        for period, share in enumerate(shares[:, at].tolist()):
            size = 66 * share / top
            add(
                svg,
                "rect",
                x=left + (period + 0.1) * step,
                y=floor - size,
                width=max(0.8 * step, 0.3),
                height=size,
                fill=colour,
            )
        _text(svg, periods[0], left, floor + 13, fill=MUTED)
        _text(svg, periods[-1] * (len(periods) > 1), right, floor + 13, "end", MUTED)
    return tostring(svg, "unicode")
