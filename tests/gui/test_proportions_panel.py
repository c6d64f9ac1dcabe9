import pytest
from hypothesis import given, strategies
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from planted import planted_pies, read_csv, write_csv
from topicloom_gui.widgets.pie.painting import point_at
from topicloom_gui.widgets.pie.shares import Shares


@pytest.fixture
def judge(fitted):
    fitted.press("Ctrl+N", "Return")
    return fitted


def pie_of(user):
    return user.desk.current.judging.pie


def saved(user):
    found = user.project.crowd.consensus("Round 1")
    return (100 * found.shares[found.counts > 0]).round().tolist()


def drag(chart, *turns):
    start, *rest = (point_at(chart.box, turn).toPoint() for turn in turns)
    QTest.mousePress(chart, Qt.MouseButton.LeftButton, pos=start)
    for point in rest:
        QTest.mouseMove(chart, point)
    QTest.mouseRelease(chart, Qt.MouseButton.LeftButton, pos=rest[-1])


@given(
    strategies.lists(
        strategies.tuples(*[strategies.integers(0, 4)] * 2, strategies.integers(-20, 120))
    )
)
def test_any_edits_total_100_and_respect_locks(edits):
    shares = Shares.of([1] * 5)
    for kind, at, size in edits:
        before = shares
        shares = [shares.with_lock_turned(at), shares.evened(), *[shares.with_size(at, size)] * 3][
            kind
        ]
        assert (sum(shares.values), min(shares.values) >= 0) == (100, True)
        assert all(shares.values[n] == before.values[n] for n in before.locked)


def test_a_70_30_split_takes_five_keys(judge):
    judge.press("B", "7", "0", "D", "Return")
    assert saved(judge) == [[0, 70, 0, 30]]
    assert judge.desk.current.judging.progress.text() == "2 of 30"


def test_an_untouched_pie_is_not_saved(judge):
    judge.press("Return", "Down", "Space", "Return", "B", "Esc", "Return")
    assert saved(judge) == []
    judge.press("=", "Return", "Return")
    assert saved(judge) == [[25] * 4]


def test_dragging_scrolling_and_locking(judge):
    pie = pie_of(judge)
    drag(pie.chart, 0.25, 0.3, 0.4)
    assert pie.shares.values == (40, 10, 25, 25)
    drag(pie.chart, 0.4, 0.5, 0.7)
    assert pie.shares.values == (50, 0, 25, 25)
    drag(pie.chart, 0, 0.95, 0.9)
    assert pie.shares.values == (60, 0, 25, 15)
    judge.click(pie.rows[0].lock)
    where = point_at(pie.chart.box, 0.7, 0.6)
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        where, QPointF(), QPoint(), QPoint(0, 120), *buttons, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(pie.chart, wheel)
    assert pie.shares.values == (60, 0, 30, 10)
    judge.press("Up", "Right", "Shift+Right", "Return")
    assert saved(judge) == [[60, 6, 30, 4]]


def test_skip_undo_and_a_second_person(judge):
    judging = judge.desk.current.judging
    first, second, _ = judging.queue[:3]
    judge.press("A", "Return", "K", "U")
    assert judging.queue[0] == second
    judge.click(judge.desk.current.who)
    judge.type("bo")
    judge.press("Return")
    assert judging.queue[0] == first
    judge.press("U", "C", "A", "3", "3", ".", "3", "Return", "U")
    assert (judging.pie.shares.values[0], judge.project.crowd.round().judgments) == (33, 1)
    judge.press("B", "Return", "Ctrl+Tab")
    review = judge.desk.current.review
    assert review.table.cells()[0][:2] == [first.text, "2"]
    judge.press("Return", "C", "Return")
    assert saved(judge) == [[0, 0, 100, 0]]


def test_a_mistake_in_a_new_round_keeps_what_was_typed(fitted):
    fitted.press("Ctrl+N", "Down", "Tab")
    fitted.type("joy, Joy")
    fitted.click(fitted.dialog.ok)
    fitted.dialog.categories.setPlainText(fitted.dialog.categories.toPlainText() + "less")
    fitted.click(fitted.dialog.ok)
    assert [each.name for each in fitted.project.crowd.round().categories] == ["joy", "Joyless"]


def test_a_dropped_file_of_judgments_shows_who_to_leave_out(user, tmp_path):
    user.open(write_csv(tmp_path / "pies.csv", planted_pies(spammers=1)[0]))
    user.press("Return")
    people = user.desk.current.people
    assert people.table.cells()[0][::5] == ["spam0", "Flagged"]
    low = people.found.alpha
    user.window.acts["leave_out"].trigger()
    user.settle()
    assert people.found.alpha > low
    user.window.acts["export_annotators"].trigger()
    user.settle()
    user.press("Return")
    assert read_csv(tmp_path / "pies-annotators.csv")[-1]["left_out"] == "true"
    user.press("Ctrl+Z")
    assert people.found.alpha == low


def test_a_disputed_pair_is_settled_by_one_key(fitted):
    for name, same in (("ana", True), ("bo", False)):
        fitted.project.label_pair("t1", "t2", same=same, annotator=name)
    fitted.settle()
    fitted.press("Ctrl+8", "Ctrl+Tab", "D")
    assert fitted.project.crowd.consensus("pairs").labels == ["Different"]
    assert fitted.desk.current.disputes.table.cells() == []


def test_a_study_is_answered_by_number(fitted):
    fitted.press("Ctrl+Shift+S", "Space", "Return")
    panel = fitted.desk.current
    total = len(panel.choosing.queue)
    fitted.click(panel.choosing.options[2])
    fitted.press(*"1" * (total - 1))
    assert panel.choosing.finished.isVisible()
    assert fitted.project.crowd.round().judgments == total
    fitted.press("Ctrl+Tab")
    assert len(panel.results.accuracy.rows) == 1
