"""The map and its legend as SVG, with its words as text."""

from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

import numpy as np

from topicloom.arrays import Array
from topicloom.colours import channels, ink_on
from topicloom.drawing import INK, MUTED, PAPER, add, any_font, canvas
from topicloom.maps.atlas import SentenceMap
from topicloom.maps.layers import Layer, blend
from topicloom.maps.lettering import Box, Label, Sheet

_SIDE, _SMALLEST_CELL, _MARGIN, _LEGEND = 760, 30, 24, 250


def _hex(colour: Array) -> str:
    return "#" + bytes(colour.tolist()).hex()


def _write(svg: Element, label: Label, size: int, ink: str) -> None:
    box = label.box
    for at, line in enumerate(label.lines):
        y = box.y + box.height * (at + 0.5) / len(label.lines) + 0.35 * size
        x = box.x + box.width / 2
        add(svg, "text", line, x=x, y=y, font_size=size, fill=ink, text_anchor="middle")


def draw(atlas: SentenceMap, layer: Layer) -> str:
    grid, fills = atlas.grid, layer.fills(PAPER)
    cell = max(_SIDE // grid.width, _SMALLEST_CELL)
    area = Box(_MARGIN, _MARGIN, cell * grid.width, cell * grid.height)
    sheet = Sheet(atlas, _MARGIN, _MARGIN, cell, area)
    width, height = area.width + 3 * _MARGIN + _LEGEND, max(area.height, 620) + 2 * _MARGIN
    svg = canvas(width, height)
    corners = (grid.places * cell + _MARGIN).tolist()
    for node, (x, y), fill in zip(atlas.nodes, corners, fills, strict=True):
        square = add(svg, "rect", x=x, y=y, width=cell, height=cell, fill=_hex(fill))
        square.set("stroke", "#e3e6ee")
        add(square, "title", ", ".join(node.keywords))
    sides = (grid.borders(atlas.node_regions) * cell + _MARGIN).tolist()
    outline = "".join("M{} {}L{} {}".format(*side) for side in sides)
    add(svg, "path", d=outline, stroke=INK, stroke_width=1.5, stroke_linecap="square")
    if len(layer.path) > 1:
        points = sheet.path(layer).round(1).tolist()
        arrow = add(svg, "marker", id="arrow", orient="auto", overflow="visible")
        add(arrow, "path", d="M0 0L-6 -2V2Z", fill="#2757c9")
        style = {"stroke": "#2757c9", "stroke_width": 1.5, "marker_end": "url(#arrow)"}
        for (x1, y1), (x2, y2) in pairwise(points):
            add(svg, "line", "", x1=x1, y1=y1, x2=x2, y2=y2, **style)
        x, y = points[0]
        add(svg, "circle", cx=x, cy=y, r=6, fill=PAPER, stroke="#2757c9", stroke_width=3)
    names, size = sheet.region_names(layer, any_font(14)), 12 if cell > 45 else 9
    for label in sheet.marks(layer, any_font(size), names):
        _write(svg, label, size, ink_on(*fills[label.node].tolist()))
    for label in names:
        add(svg, "rect", **label.box._asdict(), rx=5, fill=PAPER, stroke=MUTED, opacity=0.9)
        _write(svg, label, 14, INK)
    _legend(svg, layer, area.width + 2 * _MARGIN)
    return tostring(svg, encoding="unicode")


def _legend(svg: Element, layer: Layer, x: float) -> None:
    y = float(_MARGIN)
    for text, size, ink in ((layer.title, 16, INK), (layer.note, 12, MUTED)):
        for line in any_font(size).wrapped(text, _LEGEND, 5):
            y += 1.35 * size
            add(svg, "text", line, x=x, y=y, font_size=size, fill=ink)
        y += 10
    if scale := layer.scale:
        colours, strengths = zip(*scale.stops, strict=True)
        ramp = add(svg, "linearGradient", id="ramp")
        for at, stop in enumerate(blend(colours, np.array(strengths), PAPER)):
            add(ramp, "stop", offset=at / (len(colours) - 1), stop_color=_hex(stop))
        add(svg, "rect", x=x, y=y, width=_LEGEND, height=14, fill="url(#ramp)", stroke="#e3e6ee")
        for text, end, anchor in ((scale.low, x, "start"), (scale.high, x + _LEGEND, "end")):
            add(svg, "text", text, x=end, y=y + 32, font_size=12, fill=INK, text_anchor=anchor)
    for key in layer.keys:
        box = Box(x, y, 22, 20)
        add(svg, "rect", **box._asdict(), rx=4, fill=key.colour)
        _write(svg, Label(box, [key.mark], 0), 11, ink_on(*channels(key.colour)))
        text = any_font(13).shortened(" ".join(key.text.split()), _LEGEND - 30)
        add(svg, "text", text, x=x + 30, y=y + 15, font_size=13, fill=INK)
        y += 24
