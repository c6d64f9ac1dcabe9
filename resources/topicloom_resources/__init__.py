"""The icon, and a sample of model-written feedback on a fictional city's transport."""

from pathlib import Path

ICON = Path(__file__).with_name("icon.svg")
SAMPLE = Path(__file__).with_name("sample.csv")
