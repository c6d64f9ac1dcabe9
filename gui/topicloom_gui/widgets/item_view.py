"""An item to be judged: its text or its picture."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from topicloom.project import Project
from topicloom.records import Item
from topicloom_gui.widgets.basic import Reading


class _Picture(QWidget):
    image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = QSizeF(self.image.size()).scaled(
            QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio
        )
        box = QRectF(QPointF(), size)
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, self.image)


class ItemView(QStackedWidget):
    def __init__(self, project: Project, scale: float) -> None:
        super().__init__()
        self._project = project
        self.text, self.picture = Reading("The item", scale), _Picture()
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.picture.setAccessibleName("The picture")
        self.addWidget(self.text)
        self.addWidget(self.picture)

    def show_item(self, item: Item | None) -> None:
        if item and item.image:
            self.picture.image = QImage.fromData(self._project.crowd.picture(item))
            self.picture.update()
        else:
            self.text.show_text(
                (item.text or f"Item “{item.key}” was imported without its text.") if item else ""
            )
        self.setCurrentWidget(self.picture if item and item.image else self.text)

    def fit_height(self, most: int) -> None:
        """A short text leaves the room to what is under it."""
        room, flags = QRect(0, 0, self.width() - 20, most), Qt.TextFlag.TextWordWrap
        needed = self.text.fontMetrics().boundingRect(room, flags, self.text.toPlainText()[:2000])
        is_text = self.currentWidget() is self.text
        self.setFixedHeight(min(needed.height() + 12, most) if is_text else most)
