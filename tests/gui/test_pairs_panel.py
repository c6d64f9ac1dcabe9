from topicloom import TopicloomError


def on_screen(user):
    texts = user.desk.pairs.asking.question.texts
    return texts.left.toPlainText(), texts.right.toPlainText()


def votes(user):
    return [(answer.same_votes, answer.different_votes) for answer in user.project.answers()]


def test_keys_answer_the_pair_on_screen_and_the_topics_follow(fitted):
    fitted.press("Ctrl+3")
    seen = []
    for key in "SDK3":
        seen.append(on_screen(fitted))
        fitted.press(key)
    project, asking = fitted.project, fitted.desk.pairs.asking
    assert votes(fitted) == [(5, 0), (0, 5), (0, 0), (3, 2)]
    assert [
        (project.text(a.id_a).text, project.text(a.id_b).text) for a in project.answers()
    ] == seen
    assert asking.answered.text() == "3 answers"
    assert asking.change.text().startswith("The last update moved")
    assert not project.needs_refit


def test_the_next_pair_is_there_before_any_job_ends(fitted):
    fitted.press("Ctrl+3")
    seen = set()
    for _ in range(5):
        seen.add(on_screen(fitted))
        fitted.press("D", settle=False)
    assert len(seen) == len(votes(fitted)) == 5


def test_undo_brings_pairs_back_and_stops_at_other_edits(fitted):
    fitted.project.rename_topic(1, "Kept")
    fitted.press("Ctrl+3")
    first = on_screen(fitted)
    fitted.press("S")
    second = on_screen(fitted)
    fitted.press("K", "U")
    assert on_screen(fitted) == second
    fitted.press("U", "U")
    assert (on_screen(fitted), votes(fitted)) == (first, [])
    assert fitted.project.run.topic(1).name == "Kept"
    fitted.press("Ctrl+Y")
    assert (on_screen(fitted), votes(fitted)) == (second, [(5, 0)])


def test_an_answer_that_was_not_stored_is_not_shown_as_stored(fitted, monkeypatch):
    def refuse(*_, **__):
        raise TopicloomError("The disk is full.")

    fitted.press("Ctrl+3")
    before = on_screen(fitted)
    monkeypatch.setattr(fitted.project, "label_pair", refuse)
    fitted.press("S")
    assert (on_screen(fitted), fitted.message) == (before, "The disk is full.")


def test_past_answers_are_corrected_and_removed(fitted):
    fitted.press("Ctrl+3", "S", "S", "S", "Ctrl+Tab", "Down", "D")
    assert votes(fitted) == [(5, 0), (0, 5), (5, 0)]
    fitted.press("Down", "Del")
    assert votes(fitted) == [(0, 5), (5, 0)]


def test_it_resumes_where_the_user_stopped(fitted):
    fitted.press("Ctrl+3", "S", "D")
    waiting, path = on_screen(fitted), fitted.project.path
    fitted.press("Ctrl+W")
    fitted.open(path)
    assert on_screen(fitted) == waiting
    fitted.press("S")
    assert len(votes(fitted)) == 3


def test_checking_quality_trains_nothing(fitted):
    checking, run = fitted.desk.pairs.checking, fitted.project.run
    fitted.press("Ctrl+3", "Ctrl+Tab", "Ctrl+Tab")
    for _ in range(10):
        assert checking.values[0].text() == "–"
        pair = checking.feed.current
        fitted.press("S" if pair.a.cells["theme"] == pair.b.cells["theme"] else "D")
    assert [value.text() for value in checking.values] == ["100%", "100%"]
    assert (fitted.project.run.id, votes(fitted)) == (run.id, [])
