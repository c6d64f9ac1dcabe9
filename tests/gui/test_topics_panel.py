def sizes(user):
    return [topic.size for topic in user.desk.topics.list.topics]


def test_rename_merge_and_split_by_keyboard(fitted):
    fitted.press("Ctrl+2", "Down", "F2")
    fitted.type("<b>Mine</b>")
    fitted.press("Return")
    assert fitted.desk.topics.name.text() == "<b>Mine</b>"
    fitted.press("Ctrl+J", "Return")
    assert sorted(sizes(fitted)) == [30, 30, 60]
    assert fitted.desk.topics.name.text() == "<b>Mine</b>"
    fitted.press("Ctrl+K")
    assert sizes(fitted) == [30] * 4
    fitted.press("Ctrl+Z")
    assert sorted(sizes(fitted)) == [30, 30, 60]


def test_a_topic_leads_to_its_texts(fitted):
    fitted.press("Ctrl+2", "Down", "Down", "Return")
    assert fitted.desk.texts.isVisible()
    assert fitted.desk.texts.model.numbers.tolist() == fitted.project.find(topic=3).tolist()


def test_a_click_on_the_overview_chooses_the_topic(fitted):
    panel = fitted.desk.topics
    fitted.press("Ctrl+2", "Ctrl+Tab")
    panel.tabs.setCurrentIndex(1)
    fitted.settle()
    topic, circle = panel.overview.circles()[2]
    assert not panel.overview.grab().isNull()
    fitted.click(panel.overview, circle.center().toPoint())
    assert panel.list.current == topic


def test_shares_over_time_and_by_group(fitted):
    shares = fitted.desk.topics.shares
    fitted.press("Ctrl+2")
    fitted.desk.topics.tabs.setCurrentWidget(shares)
    fitted.settle()
    assert [shares.chart.bars[n].label for n in (0, -1)] == ["2025-01", "2025-12"]
    shares.by.setFocus()
    fitted.press("Down")
    assert sorted(bar.share for bar in shares.chart.bars) == [0, 0, 0, 1]


def test_a_new_stop_word_leaves_the_topics(fitted):
    fitted.press("Ctrl+2")
    fitted.window.acts["stop_words"].trigger()
    fitted.settle()
    fitted.type("apple, rocket")
    fitted.press("Return")
    words = {word for topic in fitted.desk.topics.list.topics for word in topic.words}
    assert "pear" in words
    assert not words & {"apple", "rocket"}


def test_deleting_a_topic_keeps_its_texts_and_is_undone(fitted):
    fitted.press("Ctrl+2", "Del", "Return")
    assert sorted(each.size > 0 for each in fitted.desk.topics.list.topics) == [True] * 3
    assert sum(each.size for each in fitted.desk.topics.list.topics) == 120
    fitted.press("Ctrl+Z")
    assert len(fitted.desk.topics.list.topics) == 4
