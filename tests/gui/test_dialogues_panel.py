import pytest
from PySide6.QtCore import QPoint

from planted import planted_dialogues, write_csv
from topicloom_gui import theme


@pytest.fixture
def panel(user, talks):
    talks.fit("tracker", encoder="words")
    talks.close()
    user.open(talks.path)
    return user.desk.dialogues


def labels(user, id):
    return [turn.known_class for turn in user.project.dialogues.current.dialogue(id)]


def test_from_a_file_to_found_classes(user, tmp_path):
    user.open(write_csv(tmp_path / "calls.csv", planted_dialogues(labelled=False)))
    assert user.dialog.kind.currentData() == "dialogues"
    user.press("Return")
    assert "Added 144 turns" in user.message
    user.press("Ctrl+D")
    user.dialog.fields["encoder"].setValue("words")
    user.type("4")
    user.press("Return")
    assert len(user.desk.dialogues.replay.verdict.classes.choices) == 4


def test_everything_moves_together(user, panel):
    replay = panel.replay
    first = replay.verdict.articles.choices[0].name
    user.press("Down", "Right", ".", "End", ",")
    assert replay.chat.position == replay.transport.slider.value() == 10
    assert replay.verdict.articles.choices[0].name != first
    assert len(replay.verdict.articles.choices) == 5
    user.click(replay.timeline, QPoint(int(replay.timeline.x_of(3.5)), 30))
    assert replay.chat.position == 3
    user.press("+", "+", "+", "+", "Space")
    user.wait(lambda: replay.chat.position == 11)
    assert not replay.transport.is_playing
    user.press("-", "-", "-", "-", "-", "P")
    assert (replay.chat.position, replay.transport.is_playing) == (0, True)
    user.press("P")
    assert not replay.transport.is_playing


def test_number_keys_label_a_turn_or_a_range_and_the_tracker_follows(user, panel):
    classes = panel.replay.tracking.classes
    user.press("Ctrl+F")
    user.type("d14")
    user.press("Return", "2", "Shift+Down", "Shift+Down", "3")
    assert labels(user, "d14")[:5] == [classes[1], *[classes[2]] * 3, None]
    assert panel.replay.chat.position == 4
    assert not user.project.dialogues.needs_update
    user.press("Ctrl+Z", "Home", "0")
    assert labels(user, "d14") == [None] * 12


def test_a_new_class_and_a_corrected_article(user, panel):
    user.press("C")
    user.type("Small talk")
    user.press("Return", "A")
    user.type("ches")
    user.press("Return")
    turns = user.project.dialogues.current.dialogue("d1")
    assert (turns[0].known_class, turns[1].known_article) == ("Small talk", "Chess")
    user.press("E")
    user.click(user.dialog.buttons[1])
    user.type("Renamed")
    user.press("Return")
    assert panel.replay.verdict.classes.choices[0].name == "Renamed"


def test_next_to_label_and_the_filter(user, panel):
    tracking = panel.replay.tracking
    user.press("N")
    first = panel.replay.id, panel.replay.chat.position
    assert first == tracking.least_certain()
    user.press("N")
    assert (panel.replay.id, panel.replay.chat.position) == tracking.least_certain([first])
    panel.listing.with_class.setCurrentIndex(1)
    user.settle()
    shown = panel.listing.view.model().ids
    assert 0 < len(shown) < 16
    assert all(tracking.classes[0] in tracking.course(id) for id in shown)


def test_search_goes_from_match_to_match(user, panel):
    user.press("Ctrl+F")
    user.type("yes,")
    user.press("Return", "F3")
    assert panel.replay.chat.position == 5


def test_a_typed_turn_is_predicted_and_never_saved(user, panel):
    before = labels(user, "d1")
    user.press("T")
    user.type("1 pawn rook bishop checkmate")
    assert panel.replay.verdict.articles.choices[0].name == "Chess"
    user.press("Return")
    user.type("yes")
    assert [turn.speaker for turn in panel.replay.chat.turns[11:]] == ["B", "A", "B"]
    user.press("Escape")
    assert len(panel.replay.chat.turns) == 12
    assert labels(user, "d1") == before


def test_the_overview_and_both_colours(user, panel):
    for name in ("dark", "light"):
        theme.choose(name)
        user.settle()
        corner = panel.replay.timeline.grab().toImage().pixelColor(0, 0)
        assert corner.name() == theme.tokens().card
    user.press("O")
    assert sum(map(sum, panel.overview.transitions.cells)) == 16
    user.click(panel.overview.measure)
    assert panel.overview.scores.cells[0][0] == "100.0"
    assert user.window.minimumSizeHint().width() <= 1280


def test_undoing_the_import_empties_the_panel(user, tmp_path):
    user.open(write_csv(tmp_path / "calls.csv", planted_dialogues()))
    user.press("Return", "Down", "Ctrl+Z")
    assert not user.desk.dialogues.replay.isVisible()
    user.press("Ctrl+Y", "1")
    assert user.desk.dialogues.replay.isVisible()


def test_every_class_shows_where_there_are_no_articles(user, tmp_path):
    user.open(write_csv(tmp_path / "calls.csv", planted_dialogues()))
    user.press("Return")
    classes = user.desk.dialogues.replay.verdict.classes
    assert classes.count() == 4
    assert not classes.verticalScrollBar().isVisible()
