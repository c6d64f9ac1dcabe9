import random
from xml.etree import ElementTree

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication


def trigger(user, name):
    user.window.acts[name].trigger()
    user.settle()


def test_pasted_cells_are_imported(fitted):
    QApplication.clipboard().setText("id\tcomment\nx1\tlate bus\nx2\tkind driver\n")
    fitted.press("Ctrl+2", "Ctrl+V", "Return")
    assert fitted.project.text("x2").text == "kind driver"


def test_a_batch_is_shared_answered_in_the_window_and_collected(fitted, tmp_path):
    home = fitted.project.path
    fitted.press("Ctrl+B")
    fitted.type("Ana, Bo")
    fitted.dialog.count.setValue(3)
    fitted.press("Return")
    ana, bo = sorted((tmp_path / "study batch 1").iterdir())
    assert (ana.name, bo.name) == ("Pairs for Ana.html", "Pairs for Bo.html")
    [small] = fitted.project.share(tmp_path / "b", ["Cy"], form="project", count=3).files
    fitted.open(small)
    fitted.press("S", "D", "3", "S")
    fitted.open(home)
    fitted.window.commands.open_paths([small, small])
    fitted.settle()
    assert [(a.annotator, a.same_votes) for a in fitted.project.answers()] == [
        ("Cy", n) for n in (5, 0, 3)
    ]


def test_the_report_and_a_chart_on_screen_are_saved(fitted, tmp_path):
    fitted.press("Ctrl+P", "Return")
    assert "Methods" in (tmp_path / "study-report.html").read_text("utf-8")
    fitted.press("Ctrl+2")
    fitted.desk.topics.tabs.setCurrentIndex(2)
    fitted.settle()
    for name in ("c.png", "drawing.svg"):
        trigger(fitted, "save_chart")
        fitted.press("Ctrl+A")
        fitted.type(str(tmp_path / name))
        fitted.press("Return")
    assert QImage(tmp_path / "c.png").width() > 500
    assert "2025-01" in "".join(ElementTree.parse(tmp_path / "drawing.svg").getroot().itertext())


def test_the_page_and_the_window_have_the_same_pie(fitted, browser, tmp_path):
    made = fitted.project.crowd.new_round(categories=list("vwxyz"), count=1)
    browser.goto(fitted.project.share(tmp_path / "out", ["a"], made).files[0].as_uri())
    fitted.press("Ctrl+4")
    keys = {key: key for key in [*"ABCDE0137=.", "Space", "Backspace"]} | {"Esc": "Escape"}
    keys |= {key: f"Arrow{key}" for key in ("Up", "Down", "Left", "Right")}
    for key in random.Random(0).choices(list(keys), k=250):
        fitted.press(key, settle=False)
        browser.keyboard.press(keys[key])
        shown = [f"{size}%" for size in fitted.desk.current.judging.pie.shares.values]
        assert browser.locator(".slice b").all_inner_texts() == shown
