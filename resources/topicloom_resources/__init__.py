"""The icon, and the sample: model-written and model-labelled, on a fictional city's transport."""

from pathlib import Path

ICON = Path(__file__).with_name("icon.svg")
SAMPLE = Path(__file__).with_name("sample.csv")
SAMPLES = {
    "texts": SAMPLE,
    "articles": SAMPLE.with_name("sample-articles.csv"),
    "dialogues": SAMPLE.with_name("sample-dialogues.csv"),
}
