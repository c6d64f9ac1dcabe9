import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from planted import planted_pies, read_csv, write_csv
from topicloom import Project
from topicloom.cli import main
from topicloom.crowd.operations.facade import Crowd
from topicloom.dialogue.operations.facade import Dialogues

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0, typed=None):
        result = CliRunner().invoke(main, line, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def test_the_whole_loop(run, planted_file, tmp_path):
    assert "Added 120 texts" in run("import p planted.csv")
    assert run("fit p --topics 4").count("25%") == 4
    run("pairs p --count 6 --annotator a -o ask.csv")
    rows = read_csv(tmp_path / "ask.csv")
    write_csv(tmp_path / "ask.csv", [row | {"same": "No"} for row in rows[:5]] + rows[5:])
    assert "Added 5 answers" in run("import p ask.csv --kind pairs")
    assert "catch up" in run("topics p")
    assert "catch up" not in run("fit p") + run("topics p")
    run("export p pairs pairs.csv")
    assert {(r["annotator"], r["same"]) for r in read_csv(tmp_path / "pairs.csv")} == {
        ("a", "false")
    }
    run("export p texts texts.csv")
    run("predict p planted.csv -o scored.csv")
    assert read_csv(tmp_path / "scored.csv") == read_csv(tmp_path / "texts.csv")
    assert len({row["topic"] for row in read_csv(tmp_path / "texts.csv")}) == 4


def test_steering_and_reports(run, planted_file):
    run("import p planted.csv")
    run("fit p --model clda --topics 4 --iterations 200")
    assert "[bold]Mine" in run("rename p 1 [bold]Mine")
    assert " 60 " in run("merge p 1 2")
    assert " 60 " not in run("split p 1")
    assert " 36 " in run("move p t1 t2 t3 t4 t5 t6 t7 t8 --to 3")
    assert "2025 Q4" in run("shares p --period quarter")
    assert "weather" in run("shares p --by theme")
    run("stop-words p --add apple")
    assert "apple" in run("stop-words p").split()
    assert "From 3 checked pairs" in run("quality p --ask 4", typed="y\nn\nskip\ny\n")


def test_errors_are_one_plain_message_and_leave_no_file(run, tmp_path):
    (tmp_path / "empty.csv").touch()
    assert run("import p empty.csv", 1).startswith("Error: empty.csv has no rows")
    assert "no project at" in run("fit p", 1)
    assert not (tmp_path / "p").exists()


def test_help_loads_nothing_heavy():
    script = "import sys, topicloom.cli; print({'numpy', 'sqlite3', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_opening_a_project_leaves_the_models_libraries_for_later():
    script = "import sys, topicloom.project; print({'numba', 'scipy.special'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_command_and_call_is_documented():
    commands, calls = ((DOCS / name).read_text("utf-8") for name in ("commands.md", "python.md"))
    assert [name for name in main.commands if not re.search(f"`{name}[ `]", commands)] == []
    assert [name for name in vars(Project) if name[0] != "_" and f"`{name}" not in calls] == []
    calls = (DOCS / "dialogues.md").read_text("utf-8")
    assert [name for name in vars(Dialogues) if name[0] != "_" and f"`{name}" not in calls] == []
    calls = (DOCS / "judgments.md").read_text("utf-8")
    assert [name for name in vars(Crowd) if name[0] != "_" and f"`{name}" not in calls] == []


def test_rounds_and_annotators(run, planted_file, tmp_path):
    write_csv(tmp_path / "pies.csv", planted_pies(spammers=1)[0])
    assert "Flagged 1: spam0" in run("aggregate pies.csv -o out.csv --method linear")
    run("import p planted.csv")
    assert "Added 280 judgments" in run("import p pies.csv --kind proportions")
    assert "Flagged" in run("annotators p")
    run("annotators p --leave-out spam0")
    assert "Left out" in run("annotators p")
    assert "Kappa" in run("annotators p --show honest0")
    run("settle p t1 a=70 b=30")
    run("export p consensus out.csv")
    assert read_csv(tmp_path / "out.csv")[0] == {
        "item": "t1",
        "a": "0.7",
        "b": "0.3",
        "c": "0.0",
        "d": "0.0",
    }
    run("fit p --model lda --topics 4 --iterations 100")
    assert "with 30 items" in run("new-round p")
    run("new-study p --run 1 --name S")
    assert "Run 1: lda" in run("review p --round S")
    assert "40 of 40" in run("review p --round pies")
    run("rounds p --delete pies", 1, typed="n\n")
    assert "pies" not in run("rounds p --delete pies", typed="y\n")


def test_comparing_runs(run, planted_file, tmp_path):
    run("import p planted.csv")
    table = run("compare p --model guided --model lda --topics 4 --against theme -o c.json")
    assert "n/a" in table
    assert [row["accuracy"] for row in json.loads((tmp_path / "c.json").read_text())] == [1, 1]
    assert "* 1" in run("runs p --name 1 First --use first")
    assert "exactly the same" in run("runs p --repeat 2")
    assert "0 of 120" in run("runs p --diff 1 2")
    assert "Use 4 topics" in run("search p --topics 2 --topics 4 --topics 9 --folds 3")
    assert "clda, tag" in run("simulate p --label theme --model clda --answers 10 --repeats 1")
    assert "RTM" in run(
        "experiments planted.csv --label theme --repeats 2 --pairs 10 --iterations 50"
    )
