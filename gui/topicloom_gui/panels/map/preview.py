"""The card that previews the node under the pointer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from topicloom.wording import counted, one_line
from topicloom_gui.panels.map.canvas import Canvas
from topicloom_gui.widgets.basic import label, stack
from topicloom_gui.workspace import Workspace

_WIDTH = 290


class Preview(QFrame):
    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._maps, self._canvas = workspace.project.maps, canvas
        self._node: int | None = None
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.keywords, self.sentence = label(role="heading", wrap=True), label(wrap=True)
        self.facts = label(role="muted", wrap=True)
        self.setLayout(stack(self.keywords, self.sentence, self.facts, margin=10, gap=4))
        self.hide()
        canvas.pointed.connect(self._show)
        canvas.chose.connect(self.hide)

    def _show(self, index: int | None) -> None:
        canvas, atlas, layer = self._canvas, self._canvas.atlas, self._canvas.layer
        if index == self._node:
            return
        self._node = index
        if index is None or atlas is None or layer is None:
            self.hide()
            return
        node = atlas.nodes[index]
        typical = self._maps.sentences(node.typical[:1], atlas)
        self.keywords.setText(one_line(", ".join(node.keywords[:5]), 90) or f"Node {node.id}")
        self.sentence.setText("".join(one_line(each.text, 170) for each in typical))
        facts = f"{atlas.region(node.region).name} · {counted(node.size, 'sentence')}"
        self.facts.setText(f"{facts}\n{one_line(layer.details[index], 120)}".strip())
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        centre, gap = canvas.centre_of(index), min(canvas.cell / 2, 60) + 6
        above = centre.y() > canvas.height() / 2
        y = centre.y() - gap - self.height() if above else centre.y() + gap
        self.move(int(max(0, min(centre.x() - _WIDTH / 2, canvas.width() - _WIDTH))), int(y))
        self.show()
