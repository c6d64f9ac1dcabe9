"""The manual's examples, run as they are written."""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import topicloom
from planted import (
    planted_articles,
    planted_dialogues,
    planted_documents,
    planted_pies,
    read_csv,
    write_csv,
)
from topicloom.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    pytest.param(language, code, id=f"{page.stem} {language}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for language, code in re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    if language == "python" or code.startswith("topicloom ")
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("builtins.input", lambda _: "y")
    posts = [
        row | dict.fromkeys(["category", "country"], row["theme"]) for row in planted_documents(400)
    ]
    pies, truth = planted_pies()
    for name, rows in {
        "posts": posts,
        "survey": [{"Q1": row["text"], "Q2": row["text"][:30]} for row in posts[:60]],
        "codebook": [{"name": "Fruit", "definition": "Apples and pears"}],
        "calls": planted_dialogues(),
        "judgments": pies,
        "gold": [{"item": "t1"} | dict(zip("abcd", truth[0].tolist(), strict=True))],
    }.items():
        write_csv(tmp_path / f"{name}.csv", rows)
    Path("help-pages").mkdir()
    for article in planted_articles():
        Path("help-pages", f"{article['title']}.txt").write_text(article["text"])
    Path("new-calls.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\n<v A>apple pear\n")
    return tmp_path


def answer_page(page):
    """As its download does. test_batches.py works the real page in a browser."""
    tokens = re.findall(r'"token": "(\w+)"', page.read_text("utf-8"))
    rows = [{"topicloom_task": each, "annotator": page.stem, "same_votes": 5} for each in tokens]
    page.with_suffix(".json").write_text(json.dumps(rows))
    return str(page.with_suffix(".json"))


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(folder, language, code):
    with topicloom.Project("study.topicloom") as project:
        if "import study" not in code:
            project.import_file("posts.csv")
        if language == "python":
            project.import_file("calls.csv", kind="dialogues")
            exec(code, {"project": project, "topicloom": topicloom})
            return
    for line in code.splitlines():
        words = shlex.split(line, comments=True)[1:]
        if words[0] == "collect":
            words[-1:] = [answer_page(page) for page in sorted(Path("batch-1").iterdir())]
        # The full grid of a search would take minutes.
        words += ["--iterations", "2", "--folds", "2"] * (words[0] == "search")
        words += ["--answers", "10", "--repeats", "1"] * (words[0] == "simulate")
        result = CliRunner().invoke(main, words)
        assert result.exit_code == 0, (line, result.output)
        if words[0] == "pairs":
            write_csv(
                folder / words[-1], [r | {"same": "yes"} for r in read_csv(folder / words[-1])]
            )
