import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from planted import read_csv, write_csv
from topicloom import Project
from topicloom.cli import main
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


def test_every_command_and_call_is_documented():
    commands, calls = ((DOCS / name).read_text("utf-8") for name in ("commands.md", "python.md"))
    assert [name for name in main.commands if f"`{name} PROJECT" not in commands] == []
    assert [name for name in vars(Project) if name[0] != "_" and f"`{name}" not in calls] == []
    calls = (DOCS / "dialogues.md").read_text("utf-8")
    assert [name for name in vars(Dialogues) if name[0] != "_" and f"`{name}" not in calls] == []
