import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import full_project
from topicloom import Project, TopicloomError
from topicloom.cli import main
from topicloom.store import database, schema

# Forked from a process that has loaded everything, so that each kill lands in real work.
KILLER = """
import itertools, os, random, signal, sqlite3, sys, time
from contextlib import closing
from planted import planted_rows
from topicloom import Project
from topicloom.store import schema

path, kind, rng = sys.argv[1], sys.argv[2], random.Random(0)
released = list(schema.MIGRATIONS)

def work(turn, say):
    for step in itertools.count():
        if kind == "migration":
            with closing(sqlite3.connect(path)) as db:
                extra = db.execute("PRAGMA user_version").fetchone()[0] + 1 - len(released)
            schema.MIGRATIONS = released + ["UPDATE texts SET text = text;"] * extra
        with Project(path) as project:
            project.label_pair("t1", "t5", same=True, annotator=f"{turn}-{step}")
            say(f"{turn}-{step}")
            if kind == "import":
                project.import_data(planted_rows(10, 1000 + 10 * (1000 * turn + step)))
            if kind in ("fit", "merge"):
                run = project.fit("clda", topics=4, iterations=5, seed=1000 * turn + step)
            if kind == "merge":
                project.merge_topics([each.id for each in run.topics[:2]])
                project.release_steering()

def stop_after_two(name):
    if name.endswith("-1"):
        raise StopIteration

try:
    work(0, stop_after_two)
except StopIteration:
    pass
for turn in range(1, 41):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            work(turn, lambda name: os.write(writer, f"{name} ".encode()))
        finally:
            os._exit(1)
    os.close(writer)
    said = os.read(reader, 99)
    time.sleep(rng.uniform(0, 0.08))
    os.kill(child, signal.SIGKILL)
    assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "it ended by itself"
    accepted = set((said + os.read(reader, 9999)).decode().split())
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert accepted <= {name for name, in db.execute("SELECT annotator FROM answers")}
        assert db.execute("SELECT count(*) FROM visible_texts").fetchone()[0] % 10 == 0
print("survived")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.parametrize("kind", ["labelling", "import", "fit", "merge", "migration"])
def test_forty_kills_lose_no_accepted_answer(project, kind):
    project.close()
    paths = {"PYTHONPATH": str(Path(full_project.__file__).parent)}
    command = [sys.executable, "-c", KILLER, project.path, kind]
    ended = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | paths, timeout=120
    )
    assert ended.stdout == "survived\n", ended.stderr


def test_a_full_disk_refuses_and_work_goes_on(project):
    with project._store.read() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(TopicloomError, match="disk is full"):
        project.label_pair("t1", "t2", same=True, annotator="long " * 9000)
    with pytest.raises(TopicloomError, match="disk is full"):
        project.import_data([f"new text {n} " * 50 for n in range(300)], update=False)
    assert (project.answers(), len(project.find())) == ([], 120)
    with project._store.read() as db:
        db.execute("PRAGMA max_page_count = 1000000")
    project.label_pair("t1", "t2", same=True)
    assert len(project.answers()) == 1


def test_a_locked_project_says_so_and_work_goes_on(project, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.05)
    with Project(project.path) as ours, closing(sqlite3.connect(project.path)) as theirs:
        theirs.execute("BEGIN EXCLUSIVE")
        with pytest.raises(TopicloomError, match="in use by another"):
            ours.label_pair("t1", "t2", same=True)
        theirs.rollback()
        assert ours.answers() == []
        ours.label_pair("t1", "t2", same=True)
    assert len(project.answers()) == 1


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be deleted")
def test_a_vanished_file_refuses_answers_and_can_be_saved_again(project, tmp_path):
    project.label_pair("t1", "t2", same=True)
    project.path.unlink()
    with pytest.raises(TopicloomError, match="moved"):
        project.label_pair("t1", "t3", same=True)
    project.backups.save_copy(tmp_path / "copy.topicloom")
    with Project(tmp_path / "copy.topicloom") as copy:
        assert [each.id_b for each in copy.answers()] == ["t2"]


def test_closing_a_vanished_project_leaves_a_backup(project):
    project.label_pair("t1", "t2", same=True)
    project.backups.make()
    project.label_pair("t1", "t3", same=True)
    project.path.unlink()
    project.close()
    newest = project.backups.of(project.path)[0]
    with Project(project.backups.restore(project.path, newest)) as restored:
        assert len(restored.answers()) == 2


def test_backups_roll_and_restore_a_destroyed_project(project):
    folder = Path(f"{project.path}.backups")
    project.backups.make().rename(folder / "2020-01-01 00.00.00 before upgrade.topicloom")
    for day in random.Random(0).sample(range(1, 9), 8):
        (folder / f"2021-01-0{day} 00.00.00.topicloom").touch()
    project.label_pair("t1", "t2", same=True)
    project.close()
    project.path.write_bytes(b"gone")
    newest, *rest = CliRunner().invoke(main, ["backups", str(project.path)]).output.splitlines()
    assert [name[:10] for name in rest] == [*(f"2021-01-0{n}" for n in (8, 7, 6, 5)), "2020-01-01"]
    with Project(project.backups.restore(project.path, newest)) as restored:
        assert len(restored.answers()) == 1


def test_a_backup_comes_before_a_migration(project, monkeypatch, tmp_path):
    project.close()
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM texts;"])
        Project(project.path).close()
    (backup,) = Path(f"{project.path}.backups").iterdir()
    with Project(shutil.copy(backup, tmp_path / "old.topicloom")) as old:
        assert len(old.find()) == 120


def test_the_full_project_uses_every_table(tmp_path):
    full_project.build(path := tmp_path / "full.topicloom")
    with closing(sqlite3.connect(path)) as db:
        tables = [
            name
            for (name,) in db.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'search'"
            )
        ]
        empty = [t for t in tables if not db.execute(f"SELECT 1 FROM {t}").fetchone()]
    assert empty == ["revisions"]  # Only undo needs them, so they go when a project closes.
    with Project(path) as project:
        assert project.export("report", tmp_path / "report.html")
        assert "Named" in (tmp_path / "report.html").read_text("utf-8")
