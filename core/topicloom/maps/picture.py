"""The map and its legend as SVG, with its words as text."""

import re
import unicodedata
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from topicloom.arrays import Array
from topicloom.colours import channels, ink_on
from topicloom.maps.atlas import SentenceMap
from topicloom.maps.layers import Layer, blend
from topicloom.maps.lettering import Box, Font, Label, Sheet

_SIDE, _SMALLEST_CELL, _MARGIN, _LEGEND = 760, 30, 24, 250
_PAPER, _INK, _MUTED = "#ffffff", "#1b2130", "#5b6478"
_FAMILIES = "Segoe UI, Helvetica Neue, Noto Sans, Arial, Liberation Sans, DejaVu Sans, sans-serif"
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def _font(size: int) -> Font:
    """Whoever opens the file picks the typeface, so widths allow for a wide one."""

    def width(text: str) -> float:
        wide = sum(unicodedata.east_asian_width(c) in "WF" or c in "mwMW" for c in text)
        capitals = sum(map(str.isupper, text))
        return size * (0.58 * len(text) + 0.42 * wide + 0.14 * capitals)

    return Font(width, size * 1.35)


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = _NOT_IN_XML.sub(" ", text)
    return element


def _hex(colour: Array) -> str:
    return "#" + bytes(colour.tolist()).hex()


def _write(svg: Element, label: Label, size: int, ink: str) -> None:
    box = label.box
    for at, line in enumerate(label.lines):
        y = box.y + box.height * (at + 0.5) / len(label.lines) + 0.35 * size
        x = box.x + box.width / 2
        _add(svg, "text", line, x=x, y=y, font_size=size, fill=ink, text_anchor="middle")


def draw(atlas: SentenceMap, layer: Layer) -> str:
    grid, fills = atlas.grid, layer.fills(_PAPER)
    cell = max(_SIDE // grid.width, _SMALLEST_CELL)
    area = Box(_MARGIN, _MARGIN, cell * grid.width, cell * grid.height)
    sheet = Sheet(atlas, _MARGIN, _MARGIN, cell, area)
    width, height = area.width + 3 * _MARGIN + _LEGEND, max(area.height, 620) + 2 * _MARGIN
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FAMILIES})
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    _add(svg, "rect", width=width, height=height, fill=_PAPER)
    corners = (grid.places * cell + _MARGIN).tolist()
    for node, (x, y), fill in zip(atlas.nodes, corners, fills, strict=True):
        square = _add(svg, "rect", x=x, y=y, width=cell, height=cell, fill=_hex(fill))
        square.set("stroke", "#e3e6ee")
        _add(square, "title", ", ".join(node.keywords))
    sides = (grid.borders(atlas.node_regions) * cell + _MARGIN).tolist()
    outline = "".join("M{} {}L{} {}".format(*side) for side in sides)
    _add(svg, "path", d=outline, stroke=_INK, stroke_width=1.5, stroke_linecap="square")
    if len(layer.path) > 1:
        points = sheet.path(layer).round(1).tolist()
        arrow = _add(svg, "marker", id="arrow", orient="auto", overflow="visible")
        _add(arrow, "path", d="M0 0L-6 -2V2Z", fill="#2757c9")
        style = {"stroke": "#2757c9", "stroke_width": 1.5, "marker_end": "url(#arrow)"}
        for (x1, y1), (x2, y2) in pairwise(points):
            _add(svg, "line", "", x1=x1, y1=y1, x2=x2, y2=y2, **style)
        x, y = points[0]
        _add(svg, "circle", cx=x, cy=y, r=6, fill=_PAPER, stroke="#2757c9", stroke_width=3)
    names, size = sheet.region_names(layer, _font(14)), 12 if cell > 45 else 9
    for label in sheet.marks(layer, _font(size), names):
        _write(svg, label, size, ink_on(*fills[label.node].tolist()))
    for label in names:
        _add(svg, "rect", **label.box._asdict(), rx=5, fill=_PAPER, stroke=_MUTED, opacity=0.9)
        _write(svg, label, 14, _INK)
    _legend(svg, layer, area.width + 2 * _MARGIN)
    return tostring(svg, encoding="unicode")


def _legend(svg: Element, layer: Layer, x: float) -> None:
    y = float(_MARGIN)
    for text, size, ink in ((layer.title, 16, _INK), (layer.note, 12, _MUTED)):
        for line in _font(size).wrapped(text, _LEGEND, 5):
            y += 1.35 * size
            _add(svg, "text", line, x=x, y=y, font_size=size, fill=ink)
        y += 10
    if scale := layer.scale:
        colours, strengths = zip(*scale.stops, strict=True)
        ramp = _add(svg, "linearGradient", id="ramp")
        for at, stop in enumerate(blend(colours, np.array(strengths), _PAPER)):
            _add(ramp, "stop", offset=at / (len(colours) - 1), stop_color=_hex(stop))
        _add(svg, "rect", x=x, y=y, width=_LEGEND, height=14, fill="url(#ramp)", stroke="#e3e6ee")
        for text, end, anchor in ((scale.low, x, "start"), (scale.high, x + _LEGEND, "end")):
            _add(svg, "text", text, x=end, y=y + 32, font_size=12, fill=_INK, text_anchor=anchor)
    for key in layer.keys:
        box = Box(x, y, 22, 20)
        _add(svg, "rect", **box._asdict(), rx=4, fill=key.colour)
        _write(svg, Label(box, [key.mark], 0), 11, ink_on(*channels(key.colour)))
        text = _font(13).shortened(" ".join(key.text.split()), _LEGEND - 30)
        _add(svg, "text", text, x=x + 30, y=y + 15, font_size=13, fill=_INK)
        y += 24
