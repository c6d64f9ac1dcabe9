from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from planted import topic_of


def shown(panel):
    return [panel.model.text(row) for row in range(panel.model.rowCount())]


def test_search_and_filters_narrow_the_table(fitted):
    panel = fitted.desk.texts
    fitted.press("Ctrl+F")
    fitted.type("rock")
    assert shown(panel) == [text for text in fitted.project.texts() if "rocket" in text.text]
    fitted.press("Ctrl+A", "Backspace", "Tab", "Down")
    assert {topic_of(fitted.project, text.id) for text in shown(panel)} == {1}
    fitted.press("Up", "Tab", "Down", "Tab", "Down", "Down")
    assert {text.cells["theme"] for text in shown(panel)} == {"space"}
    assert panel.total.text() == "30 texts"


def test_the_reading_pane_follows_the_arrow_keys(fitted):
    fitted.press("Ctrl+1", "Down", "Down")
    reader = fitted.desk.texts.reader
    assert reader.body.toPlainText() == fitted.project.text("t3").text
    topic, share = reader.shares.shares[0]
    assert topic.id == topic_of(fitted.project, "t3")
    assert share > 0.9


def test_typing_answers_no_pair(fitted):
    fitted.press("Ctrl+3", "Ctrl+F")
    fitted.type("sd5k")
    assert fitted.desk.texts.search.text() == "sd5k"
    assert fitted.project.answers() == []


def test_selected_texts_move_and_undo_brings_them_back(fitted):
    before = fitted.project.run.assignments
    fitted.press("Ctrl+1", "Shift+Down", "Shift+Down", "Ctrl+Shift+M", "End", "Return")
    assert len(set(fitted.project.run.assignments[:3])) == 1 < len(set(before[:3]))
    assert fitted.desk.texts.reader.shares.shares[0][0].id == fitted.project.run.assignments[0]
    fitted.press("Ctrl+Z")
    assert (fitted.desk.workspace.run.assignments == before).all()


def test_a_click_on_a_heading_sorts(fitted):
    fitted.press("Ctrl+1")
    panel = fitted.desk.texts
    header = panel.table.horizontalHeader()
    for descending in (False, True):
        fitted.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 20, 8))
        texts = [text.text for text in fitted.project.texts(panel.model.numbers)]
        assert texts == sorted(texts, reverse=descending)


def test_deleting_texts_asks_moves_on_and_is_undone(fitted):
    fitted.project.label_pair("t2", "t6", same=True)
    fitted.press("Ctrl+1", "Down", "Shift+Down", "Del")
    assert "2 texts, and 1 judgment" in fitted.dialog.findChild(QLabel).text()
    fitted.press("Return")
    panel = fitted.desk.texts
    assert (panel.total.text(), fitted.project.answers()) == ("118 texts", [])
    assert panel.model.text(panel.table.currentIndex().row()).id in ("t4", "t5")
    fitted.press("Ctrl+Z")
    assert (panel.total.text(), len(fitted.project.answers())) == ("120 texts", 1)
