from xml.etree import ElementTree

import pytest
from PIL import Image

from planted import planted_pies, planted_rows, read_csv
from topicloom import TopicloomError

MARKUP = "<img src=x onerror=fail()>"


@pytest.fixture
def finished(talks):
    talks.import_data(
        [row | {"text": f"{row['text']} {MARKUP}", MARKUP: row["theme"]} for row in planted_rows()]
    )
    talks.import_data(planted_pies(spammers=1)[0], kind="proportions", round="pies")
    talks.fit("clda", topics=4, iterations=100, seed=7)
    talks.rename_topic(1, MARKUP)
    talks.fit("som", topics=9)
    talks.crowd.new_study(name="study", count=2)
    for item in talks.crowd.next_items("study"):
        talks.crowd.judge("study", item, 0, "honest0")
    for check in talks.next_checks(10):
        talks.answer_check(check, check.a.cells["theme"] == check.b.cells["theme"])
    return talks


def test_the_report_has_every_result_as_text_and_names_nobody(finished, browser, tmp_path):
    finished.export("report", tmp_path / "r.html")
    browser.goto((tmp_path / "r.html").as_uri())
    assert browser.locator("h2").all_inner_texts() == [
        "Topics", "By group", "Over time", "Quality check", "Sentence map", "Dialogues",
        "Articles", "Agreement", "Studies", "Methods",
    ]  # fmt: skip
    assert browser.evaluate("[...document.images].every(each => each.naturalWidth > 100)")
    text = browser.inner_text("body")
    assert all(part in text for part in (MARKUP, "seed 7", "Yang, X.", "Krippendorff"))
    assert "honest0" not in text


def test_every_chart_comes_as_png_and_svg(finished, tmp_path):
    cases = {"topics": {}, "shares": {"by": MARKUP}, "transitions": {}, "study": {"round": "study"}}
    for kind, choices in [*cases.items(), ("shares", {}), ("annotators", {"round": "pies"})]:
        for ending in ("png", "svg", "xlsx"):
            finished.export(kind, tmp_path / f"c.{ending}", **choices)
        assert ElementTree.parse(tmp_path / "c.svg").findall(".//{*}text")
        assert Image.open(tmp_path / "c.png").convert("L").getextrema()[0] < 100
    finished.export("shares", tmp_path / "s.csv", by="theme")
    assert (
        sorted(row["share"] for row in read_csv(tmp_path / "s.csv")) == ["0.0"] * 12 + ["1.0"] * 4
    )


def test_unclear_dates_are_asked_about(empty, tmp_path):
    empty.import_data([row | {"date": "01/02/2026"} for row in planted_rows()])
    empty.fit("lda", topics=4, iterations=10)
    with pytest.raises(TopicloomError, match="--day-first"):
        empty.export("report", tmp_path / "r.html")
    assert set(empty.table("shares", day_first=True)["day"]) == {"2026-02-01"}
