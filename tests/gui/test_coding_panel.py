import pytest


@pytest.fixture
def coder(fitted):
    for name in ("Alpha", "Beta", "Gamma"):
        fitted.project.codebook.add(name)
    fitted.press("Ctrl+5", "Ctrl+Shift+N", "Return")
    return fitted


def counts(user):
    return {each.name: each.by_people for each in user.project.codebook.counts()}


def test_one_key_codes_a_text_and_undo_brings_it_back(coder):
    view = coder.desk.current.coding
    first = view.queue[0]
    coder.press("2")
    assert view.queue[0] != first
    assert counts(coder) == {"Alpha": 0, "Beta": 1, "Gamma": 0}
    coder.press("Ctrl+Z")
    assert (view.queue[0], counts(coder)["Beta"]) == (first, 0)
    coder.press(*"1" * 30)
    assert counts(coder)["Alpha"] == 30


def test_letters_find_or_add_codes_and_a_text_takes_several(coder):
    coder.type("+1ga")
    coder.press("Return", "Return")
    coder.type("kudos")
    coder.press("Return", "0", "Return")
    assert counts(coder) == {"Alpha": 1, "Beta": 0, "Gamma": 1, "kudos": 1}
    assert len(coder.project.codebook.given().given) == 3
    coder.press("Ctrl+8")
    coder.desk.current.tabs.setCurrentIndex(2)
    coder.settle()
    assert coder.desk.current.by_code.table.cells()[0][:2] == ["Alpha", "1"]


def test_the_codebook_is_edited_before_any_round(fitted):
    fitted.press("Ctrl+5")
    fitted.window.acts["new_code"].trigger()
    fitted.settle()
    fitted.type("Price")
    fitted.press("Return", "F2", "End")
    fitted.type("s")
    fitted.press("Return")
    assert [row[0] for row in fitted.desk.current.book.table.cells()] == ["Prices"]


def test_topics_are_found_in_a_selection(fitted):
    before = fitted.project.run
    fitted.desk.workspace.show_texts.emit(before.topics[0].id, None)
    fitted.settle()
    fitted.click(fitted.desk.texts.fit_part)
    fitted.press("Return")
    sizes = [int(row[2]) for row in fitted.dialog.table.cells()]
    assert sum(sizes) == (before.columns == 0).sum()
    fitted.press("Return")
    assert (len(fitted.desk.texts.model.numbers), fitted.project.run.id) == (sizes[0], before.id)


def test_questions_are_imported_and_non_answers_edited(user, tmp_path):
    rows = "".join(f"R{n},the staff were kind {n},meh\n" for n in range(6))
    (path := tmp_path / "survey.csv").write_text("id,Q1,Q2\n" + rows)
    user.open(path)
    user.dialog.together.setCurrentIndex(1)
    user.dialog.further.setCurrentRow(2)
    user.dialog.further.setFocus()
    user.press("Space")
    user.click(user.dialog.ok)
    assert len(user.project.find()) == 12
    user.window.acts["cleaning"].trigger()
    user.settle()
    user.dialog.answers.setCurrentRow(0)
    user.press("Space", "Return")
    assert user.project.cleaning.short_answers() == [("meh", 6, True)]


def test_selected_texts_take_several_codes_which_then_merge(coder):
    coder.press("Ctrl+1", "Shift+Down")
    coder.window.acts["give_code"].trigger()
    coder.settle()
    coder.type("be+ga+")
    coder.press("Return")
    assert counts(coder) == {"Alpha": 0, "Beta": 2, "Gamma": 2}
    assert coder.desk.texts.reader.note.text() == "Coded by a person: Beta; Gamma"
    coder.window.acts["give_code"].trigger()
    coder.settle()
    coder.press("Return")
    assert counts(coder) == {"Alpha": 0, "Beta": 2, "Gamma": 2}
    coder.press("Ctrl+5", "Ctrl+Tab", "Down", "Ctrl+J", "Return")
    assert counts(coder) == {"Alpha": 2, "Gamma": 2}
    coder.window.acts["code_texts"].trigger()
    coder.settle()
    assert coder.desk.texts.model.numbers.tolist() == [1, 2]


def test_a_topic_is_kept_as_a_code(fitted):
    fitted.press("Ctrl+2")
    fitted.window.acts["keep_as_code"].trigger()
    fitted.settle()
    assert list(counts(fitted)) == [fitted.desk.current.list.current.name]
    assert not fitted.window.acts["keep_as_code"].isEnabled()
