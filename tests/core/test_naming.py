import csv
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicloom.jobs import Job
from topicloom.text.corpus import Stems, prepare
from topicloom.text.naming import suggest_names

RATES = ["What are the exchange rates?", "Your exchange rate is poor", "I need exchange rates"]
MISSING = [
    "My card has not arrived",
    "Why has the card not arrived?",
    "Card not arrived, please help",
    "It is May and the card not arrived",
]


def names_of(*topics, language="en", taken=(), ignored=()):
    edits = dict.fromkeys(ignored, True)
    corpus = prepare([text for topic in topics for text in topic], edits, Job(), [language])
    counts, weights, start = corpus.counts.toarray(), [], 0
    overall = counts.sum(axis=0) / max(1, counts.sum())
    for topic in topics:
        own = counts[start : start + len(topic)].sum(axis=0)
        start += len(topic)
        shares = {word: own[word] / own.sum() for word in np.flatnonzero(own)}
        found = {corpus.stems[w]: float(p * np.log(p / overall[w])) for w, p in shares.items()}
        weights.append(dict(sorted(found.items(), key=lambda item: -item[1])[:30]))
    return suggest_names(topics, weights, Stems([language], edits), taken)


def test_names_are_phrases_with_their_negations_and_plurals():
    assert names_of(MISSING, RATES) == ["Card not arrived", "Exchange rates"]


@pytest.mark.parametrize(
    "phrase", ["Visual Studio", "iPhone", "C++", "ASP.NET", "Source of funds", "Step-free access"]
)
def test_a_phrase_keeps_its_spelling(phrase):
    texts = [f"Help with {phrase}.", f"Is ({phrase}) slow?", f"{phrase}, again", f"On {phrase} now"]
    assert names_of(texts, RATES)[0] == phrase


def test_a_particle_stays_and_a_preposition_goes():
    topping = ["Can I top up with cash", "Where to top up", "Top up for me", "I want to top up"]
    waiting = ["A refund for the lamp", "The refund for a toy", "My refund for it"]
    assert names_of(topping, waiting) == ["Top up", "Refund"]


def test_a_topic_with_two_subjects_names_both():
    texts = [
        f"The {subject} is {state}"
        for subject, states in [("lift", "slow old tiny shut"), ("ramp", "steep icy wet bent")]
        for state in states.split()
    ]
    assert names_of(texts, RATES)[0] == "Lift and ramp"


@pytest.mark.parametrize(
    ("language", "texts", "other", "name"),
    [
        ("de", "Die App funktioniert nicht|App funktioniert nicht, leider|Meine App funktioniert "
         "nicht mehr", "Der Bus ist spät", "App funktioniert nicht"),
        ("es", "Perdí mi tarjeta de crédito|La tarjeta de crédito caducó|¿Hay tarjeta de crédito?",
         "El autobús llega tarde", "Tarjeta de crédito"),
        ("ru", "Где кредитная карта?|Моя кредитная карта пропала|Нужна кредитная карта",
         "Автобус опоздал", "Кредитная карта"),
        ("hi", "मेरा क्रेडिट कार्ड खो गया|क्रेडिट कार्ड कहाँ है|नया क्रेडिट कार्ड", "बस देर से आई", "क्रेडिट कार्ड"),
        ("zh", "我的信用卡丢了|如何申请信用卡|信用卡被冻结", "公交车晚点了", "信用卡"),
        ("ja", "クレジットカードをなくした|クレジットカードが届く|新しいクレジットカード",
         "バスが遅れた", "クレジットカード"),
        ("th", "บัตรเครดิตหาย|สมัครบัตรเครดิต|บัตรเครดิตหมดอายุ", "รถเมล์มาสาย", "บัตรเครดิต"),
    ],
)  # fmt: skip
def test_other_languages(language, texts, other, name):
    assert names_of(texts.split("|"), [other] * 3, language=language)[0] == name


def test_taken_names_and_ignored_words_are_avoided():
    first, second = names_of(RATES, RATES, MISSING, taken=["EXCHANGE RATES"])[:2]
    assert len({first.lower(), second.lower(), "exchange rates", "exchange rate"}) == 4
    assert names_of(RATES, MISSING, ignored=["exchange"])[0] == "Rates"


def test_a_topic_without_words_is_numbered():
    assert names_of([], ["?!", "the"], taken=["topic 1"]) == ["Topic 2", "Topic 3"]


def test_only_the_openings_of_long_texts_count():
    texts = [f"{text}. " + "Lost exchange, " * 5_000 for text in MISSING]
    weights = {"card": 1.0, "arriv": 1.0, "lost": 0.01}
    assert suggest_names([texts], [weights], Stems(["en"], {})) == ["Card not arrived"]


def test_the_samples_themes_are_named_by_their_subjects():
    with files("topicloom_resources").joinpath("sample.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    themes = [[text for text in texts if word in text] for word in ("machine", "driver", "bike")]
    assert names_of(*themes) == ["Ticket machines", "Drivers", "Bikes"]


WORDS = st.sampled_from(["not", "nicht", "top", "up", "card", "the", "C#", ".", "卡", "-", "İ"])
TEXTS = st.lists(WORDS | st.text(max_size=5), max_size=8).map(" ".join)


@settings(deadline=None)
@given(st.lists(st.lists(TEXTS, max_size=5), min_size=1, max_size=4))
def test_any_texts_get_distinct_names(topics):
    names = names_of(*topics, taken=["Card"])
    assert all(name.strip() for name in names)
    assert len({name.casefold() for name in names} - {"card"}) == len(topics)
