"""Model-written Arabic and Hebrew."""

import pytest

from topicloom.text.scripts import is_right_to_left, with_isolated_quotes


@pytest.mark.parametrize(
    ("text", "expected"),
    [("iPhone لا يعمل بعد التحديث", True), ("The word שלום is a greeting", False), ("12", False)],
)
def test_most_letters_decide_the_direction(text, expected):
    assert is_right_to_left(text) is expected


def test_a_quoted_name_cannot_turn_our_sentence_round():
    assert with_isolated_quotes("Merged “שלום”.") == "\u200eMerged “\u2067שלום\u2069”."
    assert with_isolated_quotes("Merged “Pets”.") == "Merged “Pets”."


def test_a_search_finds_a_word_behind_its_article(empty):
    empty.import_data(["تأخرت الحافلة اليوم", "حافلة جديدة", "האוטובוס איחר", "القطار سريع"])
    assert empty.find("حافلة").tolist() == [1, 2]
    assert empty.find("אוטובוס").tolist() == [3]
