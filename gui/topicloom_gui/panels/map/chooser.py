"""The bar that says what colours the map."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from topicloom.cells import natural_order
from topicloom.topics.trends import EMPTY
from topicloom_gui.widgets.basic import combo, framed, label, refill, row, stack

_MOST_VALUES = 200
_BY = "column:"


class Chooser(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kind = "counts"  # What to show when no sentence is typed.
        self._groups: dict[str, list[str]] = {}
        self._document: tuple[str, int] | None = None
        self.kind = combo("Colour by", 17)
        self.sentence = QLineEdit(clearButtonEnabled=True, maxLength=5000)
        self.sentence.setPlaceholderText("Type any sentence to see where it lies")
        self.sentence.setAccessibleName("Sentence to find")
        self.column, self.first = combo("Column", 9), combo("First group", 11)
        self.second = combo("Second group", 11)
        groups = label("Set"), self.first, label("against"), self.second
        self._versus = framed(row(*groups, label("in the column"), self.column, None))
        self.top = row(self.kind, self.sentence)
        self.setLayout(stack(self.top, self._versus))
        self._versus.hide()
        self.offer({}, has_topics=False)
        self.kind.currentIndexChanged.connect(self._changed_kind)
        self.column.currentIndexChanged.connect(self._list_values)
        for box in (self.column, self.first, self.second):
            box.currentIndexChanged.connect(self.changed)
        self.sentence.textEdited.connect(self._typed)
        self.kind.setPlaceholderText("Your sentence")

    def offer(self, groups: dict[str, list[str]], has_topics: bool) -> None:
        self._groups = groups
        comparable = [name for name, values in groups.items() if 1 < len(values) <= _MOST_VALUES]
        choices: list[tuple[str, object]] = [("Sentence counts", "counts")]
        choices += [("By topic", "topic")] * has_topics
        choices += [(f"By {name}", _BY + name) for name in groups]
        choices += [("Two groups compared", "difference")] * bool(comparable)
        refill(self.kind, [*choices, ("One document", "document")])
        self._kind = self._kind if self.kind.findData(self._kind) >= 0 else "counts"
        refill(self.column, [(name, name) for name in comparable])
        self._list_values()
        self._typed()

    def _list_values(self) -> None:
        values = sorted(self._groups.get(self.column.currentData(), []), key=natural_order)
        choices: list[tuple[str, object]] = [(value or EMPTY, value) for value in values]
        refill(self.first, choices)
        refill(self.second, [("All the rest", None), *choices])

    @property
    def shows_document(self) -> bool:
        return bool(self.kind.currentData() == "document")

    def set_document(self, id: str, around: int, show: bool) -> None:
        self._document = id, around
        if show and not self.shows_document:
            self.kind.setCurrentIndex(self.kind.findData("document"))
        elif self.shows_document:
            self._changed_kind()

    def _typed(self) -> None:
        with QSignalBlocker(self.kind):
            is_typed = self.request["kind"] == "sentence"
            self.kind.setCurrentIndex(-1 if is_typed else self.kind.findData(self._kind))
        self.changed.emit()

    def start_typing(self) -> None:
        self.sentence.setFocus()
        self.sentence.selectAll()

    def _changed_kind(self) -> None:
        self._kind = self.kind.currentData()
        self.sentence.clear()
        self.changed.emit()

    def show_controls(self) -> None:
        """Called when a layer arrives, so that the map is resized and recoloured in one paint."""
        self._versus.setVisible(self.request["kind"] == "difference")

    @property
    def request(self) -> dict[str, Any]:
        """The arguments of `Maps.layer`."""
        kind = self._kind
        if any(map(str.isalpha, self.sentence.text())):
            return {"kind": "sentence", "value": self.sentence.text()}
        if kind.startswith(_BY):
            return {"kind": "column", "column": kind.removeprefix(_BY)}
        if kind == "difference":
            boxes = {"column": self.column, "value": self.first, "other": self.second}
            return {"kind": kind} | {name: box.currentData() for name, box in boxes.items()}
        if kind == "document" and self._document:
            return {"kind": kind, "value": self._document[0], "around": self._document[1]}
        return {"kind": kind}
