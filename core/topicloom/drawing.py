"""Fitting words into pictures, and writing pictures as SVG."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

PAPER, INK, MUTED = "#ffffff", "#1b2130", "#5b6478"
_FAMILIES = "Segoe UI, Helvetica Neue, Noto Sans, Arial, Liberation Sans, DejaVu Sans, sans-serif"
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Font:
    width: Callable[[str], float]
    height: float

    def shortened(self, text: str, room: float) -> str:
        if len(text) < 200 and self.width(text) <= room:
            return text
        text = text[: int(room / 3)]
        while text and self.width(f"{text}…") > room:
            text = text[:-1]
        return f"{text.rstrip()}…"

    def wrapped(self, text: str, room: float, most: int) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and (len(lines) == most or self.width(f"{lines[-1]} {word}") <= room):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return [self.shortened(line, room) for line in lines]


def any_font(size: int) -> Font:
    """Whoever opens the file picks the typeface, so widths allow for a wide one."""

    def width(text: str) -> float:
        wide = sum(unicodedata.east_asian_width(c) in "WF" or c in "mwMW" for c in text)
        capitals = sum(map(str.isupper, text))
        return size * (0.58 * len(text) + 0.42 * wide + 0.14 * capitals)

    return Font(width, size * 1.35)


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = _NOT_IN_XML.sub(" ", text)
    return element


def canvas(width: float, height: float, paper: str = PAPER) -> Element:
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FAMILIES})
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    add(svg, "rect", width=width, height=height, fill=paper)
    return svg
