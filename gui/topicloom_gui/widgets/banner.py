"""A message across the top of the window. It never takes the keyboard from the user's work."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from topicloom_gui.widgets.basic import button, label, row

Offer = tuple[str, Callable[[], object]]


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", self._take_offer, "primary")
        self._offered: Offer | None = None
        layout = row(self.message, self.offer, button("Dismiss", self.hide), margin=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def tell(self, message: str, role: str = "note", offer: Offer | None = None) -> None:
        self.message.setText(message[:1500])
        self._offered = offer
        self.offer.setText(offer[0] if offer else "")
        self.offer.setVisible(offer is not None)
        self.setProperty("role", role)
        self.style().polish(self)
        self.show()

    def _take_offer(self) -> None:
        self.hide()
        if self._offered:
            self._offered[1]()
