import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from planted import planted_articles, planted_dialogues, planted_documents, planted_rows, write_csv
from topicloom import Project

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def public_data():
    folder = Path(os.environ.get("TOPICLOOM_TEST_DATA", ""), "short-texts")
    if not folder.is_dir():
        pytest.skip("TOPICLOOM_TEST_DATA does not name the public data sets")
    return folder.parent


@pytest.fixture
def planted_file(tmp_path):
    return write_csv(tmp_path / "planted.csv", planted_rows())


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "study.topicloom") as project:
        yield project


@pytest.fixture
def project(empty, planted_file):
    empty.import_file(planted_file)
    return empty


@pytest.fixture
def library(empty, tmp_path):
    empty.import_file(write_csv(tmp_path / "documents.csv", planted_documents()))
    return empty


@pytest.fixture
def talks(empty, tmp_path):
    """Articles, twelve labelled dialogues, and d13 to d16 without labels."""
    rows = planted_dialogues() + planted_dialogues(4, 13, labelled=False)
    empty.import_file(write_csv(tmp_path / "talks.csv", rows), kind="dialogues")
    empty.import_file(write_csv(tmp_path / "articles.csv", planted_articles()), kind="articles")
    return empty


@pytest.fixture
def browser():
    """A page in headless Chromium, on which a script error or any use of the network fails."""
    from playwright.sync_api import sync_playwright

    found = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if found is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=found) as chromium:
        page, faults = chromium.new_page(offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda each: each.url.startswith("http") and faults.append(each.url))
        yield page
        assert faults == []
