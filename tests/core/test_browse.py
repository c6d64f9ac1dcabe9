from datetime import date

import numpy as np
import pytest

from planted import topic_of, write_csv
from topicloom import Job, TopicloomError
from topicloom.errors import AmbiguousDates
from topicloom.formats.dates import read_dates
from topicloom.text.corpus import prepare
from topicloom.topics import layout, trends

TEXTS = ["Crème brûlée OR cake", "the late bus", "bus late", "今日大盘上涨", "100% <b>bold</b>"]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("creme", [0]),
        ("LAT bus", [1, 2]),
        ('"late bus"', [1]),
        ("OR", [0]),
        ("大盘", [3]),
        ("盘大", []),
        ("<b>bold", [4]),
        ("NEAR( * ' \"", []),
    ],
)
def test_search_takes_everything_as_words(empty, tmp_path, query, rows):
    empty.import_file(write_csv(tmp_path / "t.csv", [{"text": text} for text in TEXTS]))
    assert [text.text for text in empty.texts(empty.find(query))] == [TEXTS[row] for row in rows]


def test_filters_combine(project):
    project.fit("clda", topics=4)
    fruit = topic_of(project, "t1")
    expected = [t for t in project.texts() if "apple" in t.text and t.cells["date"] == "2025-01-01"]
    assert project.texts(project.find("apple", fruit, {"date": "2025-01-01"})) == expected
    assert len(project.find(topic=fruit, where={"theme": "fruit"})) == 30
    assert len(project.find(topic=fruit, where={"theme": "space"})) == 0
    with pytest.raises(TopicloomError, match="no column “nope”"):
        project.find(where={"nope": "x"})


def test_shares_by_group_and_over_time(project):
    run = project.fit("clda", topics=4)
    fruit = run.column_of(topic_of(project, "t1"))
    groups, months = project.shares_by("theme"), project.shares_over_time()
    assert dict(zip(groups.labels, groups.counts[:, fruit], strict=True))["fruit"] == 30
    assert (months.period, months.labels[0], months.labels[-1]) == ("month", "2025-01", "2025-12")
    assert months.shares[:, fruit].tolist() == [1, 0, 0, 0] * 3


def test_the_first_and_last_periods_are_whole_and_gaps_stay():
    days = [date(2025, 1, 1), date(2025, 1, 5), None, date(2025, 1, 19)]
    weeks = trends.by_period(days, np.array([0, 1, 0, 1]), 2, "week")
    assert weeks.labels == ["2024-12-30", "2025-01-06", "2025-01-13"]
    assert (weeks.counts.tolist(), weeks.left_out) == ([[1, 1], [0, 0], [0, 1]], 1)


def test_dates_in_usual_spellings():
    cells = ["2025-03-04T23:00+09:00", "4 March 2025", "Mar 4, 2025", "04.03.2025", "2025/03/04"]
    cells += ["1741089600", "25.03.2025", "soon", "7", ""]
    expected = [date(2025, 3, 4)] * 6 + [date(2025, 3, 25)] + [None] * 3
    assert read_dates(cells, None, Job()) == expected
    with pytest.raises(AmbiguousDates, match="01/02/2025"):
        read_dates(["01/02/2025"], None, Job())
    assert read_dates(["01/02/2025"], False, Job()) == [date(2025, 1, 2)]


def test_the_overview_keeps_like_topics_close_and_circles_apart():
    families = np.arange(24) // 6
    same = families[:, None] == families
    points, radii = layout.arrange(same * 0.8 + np.eye(24) * 0.2, np.arange(1.0, 25), 1.6)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    assert (apart + np.eye(24) >= radii[:, None] + radii).all()
    assert apart[same].mean() < apart[~same].mean() / 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "The tickets and a ticket, tickets! See https://example.org in C#",
            {"tickets", "see", "c#"},
        ),
        ("Die Züge und die Busse sind nicht pünktlich", {"züge", "busse", "pünktlich"}),
        ("我们喜欢足球和音乐", {"喜欢", "足球", "音乐"}),
    ],
)
def test_words_are_prepared_in_the_texts_language(text, words):
    assert set(prepare([text] * 4, {}, Job()).words) == words
