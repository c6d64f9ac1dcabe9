"""One headed part of the report."""

from dataclasses import dataclass, field

from topicloom.formats import pages


@dataclass
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    figures: list[tuple[str, str]] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    topics: list[dict[str, object]] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    def draw(self, svg: str, caption: str) -> None:
        self.figures.append((pages.data_address(svg.encode(), "svg+xml"), caption))
