import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicloom import Job
from topicloom.text.sentences import sentence_spans


def split(*texts, language="en"):
    return [texts[at][start:end] for at, start, end in sentence_spans(texts, language, Job())]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Smith met J. K. Rowling at 3.30 today.", "Really?", "Yes!"],
        ["It was fun 😀😀.", "Then it rained."],
        ["今天下雨。", "我们在家。"],
        ["यह घर है।", "वह पेड़ है।"],
        ["all in small letters.", "like this one."],
        ["A line that was wrapped by hand, as books often are, before\nMonday came.", "It ended."],
        ["It was wrapped\r\nhere.", "It ended."],
    ],
)
def test_sentences_are_found(sentences):
    assert split(" ".join(sentences)) == sentences


def test_titles_and_texts_end_sentences():
    found = split("A title\nThe body", "", "12.", "said Mr.", "Next")
    assert found == ["A title", "The body", "said Mr.", "Next"]


@pytest.mark.parametrize("text", ["word " * 1000, "字" * 1000])
def test_text_without_punctuation_comes_in_even_pieces(text):
    sizes = [len(piece.encode()) for piece in split(text)]
    assert 150 < min(sizes) <= max(sizes) < 250


@given(st.lists(st.text("aB .!\n\r😀。字\u2029\0", max_size=40), max_size=5))
def test_every_letter_is_in_exactly_one_sentence(texts):
    spans = list(sentence_spans(texts, "en", Job()))
    for at, text in enumerate(texts):
        covered = "".join(text[start:end] for owner, start, end in spans if owner == at)
        assert [*filter(str.isalpha, covered)] == [*filter(str.isalpha, text)]
    assert all(0 <= start < end <= len(texts[at]) for at, start, end in spans)


def test_german_ordinals_and_abbreviations_end_no_sentence():
    sentences = ["Am 3. Oktober fielen z. B. zwei Tore.", "Nimm Sauerteig bzw. Hefe.", "Gut."]
    assert split(" ".join(sentences), language="de") == sentences
