import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from planted import planted_documents, write_csv


@pytest.fixture
def mapped(user, library):
    library.fit("som", topics=16)
    library.close()
    user.open(library.path)
    user.press("Ctrl+6")
    return user


def corner_of(canvas, node):
    """A point in the node that no region's name covers."""
    return canvas.centre_of(node).toPoint() + QPoint(0, int(canvas.cell / 3))


def test_a_map_is_made_from_the_empty_panel_and_forms_on_screen(user, library):
    library.close()
    user.open(library.path)
    frames = []
    user.desk.workspace.mapping.frame.connect(frames.append)
    user.press("Ctrl+6", "Space")
    user.type("25")
    user.press("Return")
    panel = user.desk.map
    assert len(panel.canvas.atlas.nodes) == 25
    assert frames[0].marks != frames[-1].marks
    assert panel.details.regions.count() == len(panel.canvas.ink.names) == 5


def test_arrow_keys_list_sentences_which_open_in_context(mapped):
    panel = mapped.desk.map
    mapped.press("Right", *["Left"] * 3, *["Up"] * 3, "Shift+Down")
    assert panel.canvas.chosen == [1, 5]
    assert len(panel.details.sentences.rows) == sum(
        panel.canvas.atlas.nodes[n].size for n in (0, 4)
    )
    mapped.press("Return", "Down")
    sentence = panel.details.current
    assert sentence.node in (1, 5)
    assert panel.details.context.toPlainText() == sentence.document.text
    mapped.press("Ctrl+M")
    assert panel.legend.title.text() == f"Text {sentence.document.id}"
    assert len(panel.layer.path) == 8


def test_hover_previews_and_a_dragged_selection_goes_to_texts(mapped):
    panel, canvas = mapped.desk.map, mapped.desk.map.canvas
    QTest.mouseMove(canvas.viewport(), corner_of(canvas, 3))
    assert panel.preview.isVisible()
    assert panel.preview.keywords.text().startswith(canvas.atlas.nodes[3].keywords[0])
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=corner_of(canvas, 0))
    QTest.mouseMove(canvas.viewport(), corner_of(canvas, 5))
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=corner_of(canvas, 5))
    assert canvas.chosen == [1, 2, 5, 6]
    mapped.press("Ctrl+Return")
    listed = mapped.desk.texts.model
    assert sorted(panel.details.numbers) == listed.numbers.tolist()
    assert 0 < len(listed.numbers) < 48
    mapped.click(mapped.desk.texts.chosen_only)
    assert len(listed.numbers) == 48


def test_zooming_in_swaps_region_names_for_keywords(mapped):
    canvas = mapped.desk.map.canvas
    mapped.press("Ctrl+=")
    assert not canvas.ink.names
    label = canvas.ink.words[0]
    assert label.lines[0] == canvas.atlas.nodes[label.node].keywords[0]
    mapped.press("Ctrl+0")
    assert len(canvas.ink.names) == 4


def test_a_typed_sentence_lights_its_nodes(mapped):
    mapped.press("Ctrl+L")
    mapped.type("They sent a spaceship to Mars")
    mapped.press("Return", "Return")
    assert mapped.desk.map.details.current.document.cells["theme"] == "space"


def test_layers_have_legends(mapped):
    panel = mapped.desk.map
    panel.chooser.kind.setFocus()
    mapped.press("Down")
    assert [key.text for key in panel.legend.swatches.keys] == [
        "fruit",
        "music",
        "space",
        "weather",
    ]
    mapped.press("Down", "Down")
    assert panel.legend.title.text() == "fruit (+) against the rest (–)"
    mapped.press("Down")
    assert "Pick a document" in panel.legend.note.text()
    mapped.press("Ctrl+1", "Down", "Ctrl+M")
    assert panel.legend.title.text() == "Text t2"


def test_a_region_is_renamed_and_undone(mapped):
    panel = mapped.desk.map
    mapped.press("Right", "F2")
    mapped.type("<b>Mine")
    mapped.press("Return")
    assert ["<b>Mine"] in [name.lines for name in panel.canvas.ink.names]
    assert panel.details.title.text() == "<b>Mine"
    mapped.press("Ctrl+Z")
    assert panel.details.title.text() != "<b>Mine"


def test_imported_texts_join_the_map(mapped, tmp_path):
    mapped.open(write_csv(tmp_path / "new.csv", planted_documents(8, first_id=500)))
    mapped.press("Return")
    assert len(mapped.desk.map.canvas.atlas.numbers) == 56
    mapped.press("Ctrl+Z", "Right")
    assert len(mapped.desk.map.canvas.atlas.numbers) == 48


def test_a_text_is_traced_from_texts_and_a_typed_sentence_takes_over(mapped):
    mapped.press("Ctrl+1", "Down", "Ctrl+M")
    panel = mapped.desk.map
    assert panel.details.context.toPlainText() == mapped.project.text("t2").text
    mapped.press("Ctrl+L")
    mapped.type("rain")
    assert (panel.legend.title.text(), panel.chooser.kind.currentIndex()) == ("“rain”", -1)
    mapped.press("Ctrl+L", "Backspace")
    assert panel.legend.title.text() == "Text t2"
