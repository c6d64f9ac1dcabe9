import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, strategies

from planted import planted_rows, write_csv
from topicloom import Project, TopicloomError
from topicloom.store import schema


def execute(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


@pytest.mark.parametrize("kind", ["text", "database", "newer"])
def test_a_file_that_is_not_ours_to_change_is_left_alone(tmp_path, kind):
    path = tmp_path / "other.topicloom"
    if kind == "text":
        path.write_text("id,text\n1,hello\n")
    elif kind == "database":
        execute(path, "CREATE TABLE mine (x)")
    else:
        Project(path).close()
        execute(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(TopicloomError, match="newer" if kind == "newer" else "not a Topicloom"):
        Project(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(project, monkeypatch):
    project.close()
    released, before = list(schema.MIGRATIONS), project.path.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "CREATE TABLE later (x); SELECT no(1);"])
    with pytest.raises(sqlite3.OperationalError):
        Project(project.path)
    assert project.path.read_bytes() == before
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, "CREATE TABLE later (x);"])
    for _ in range(2):
        with Project(project.path) as reopened:
            assert len(reopened.find()) == 120
    assert execute(project.path, "PRAGMA user_version") == [(len(released) + 1,)]


@given(strategies.lists(strategies.tuples(*[strategies.integers(0, 4)] * 3), max_size=10))
def test_undo_and_redo_retrace_any_edits(edits):
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "p")) as project:

        def state():
            return project.texts(), project.answers(), project.stop_words()

        states = [state()]
        for step, (kind, a, b) in enumerate([(0, 0, 0), *edits]):
            pair = f"t{a + 1}", f"t{b + 6}"
            if kind == 0:
                project.import_file(
                    write_csv(Path(folder, "t.csv"), planted_rows(10, 1 + 10 * step))
                )
            elif kind == 1:
                project.label_pair(*pair, same_votes=b, annotator="o'b")
            elif kind == 2:
                project.skip_pair(*pair, annotator="o'b")
            elif kind == 3:
                project.remove_answer(*pair, annotator="o'b")
            else:
                project.edit_stop_words(add=[f"word{step}"])
            if state() != states[-1]:
                states.append(state())
        for earlier in states[-2::-1]:
            assert project.undo()
            assert state() == earlier
        assert project.undo() is None
        for later in states[1:]:
            assert project.redo()
            assert state() == later


def test_an_undone_import_leaves_no_trace_in_the_file(project, tmp_path):
    project.import_file(write_csv(tmp_path / "s.csv", [{"id": "s", "text": "zanzibarsecret here"}]))
    project.fit("guided", topics=4)
    project.undo()
    project.undo()
    project.close()
    assert b"zanzibarsecret" not in project.path.read_bytes()
    assert os.fsencode(tmp_path) not in project.path.read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="folder modes")
def test_a_read_only_folder_can_be_read_and_says_why_not_written(planted_file):
    with tempfile.TemporaryDirectory() as name:
        path, is_root = Path(name, "p.topicloom"), os.geteuid() == 0
        with Project(path) as project:
            project.import_file(planted_file)
        path.parent.chmod(0o555)
        if is_root:
            os.seteuid(65534)
        try:
            with pytest.raises(TopicloomError, match="read-only"):
                Project(path.with_name("new.topicloom"))
            with Project(path) as project:
                assert len(project.find("apple")) > 0
                with pytest.raises(TopicloomError, match="read-only"):
                    project.label_pair("t1", "t2", same=True, annotator="a")
                with pytest.raises(TopicloomError, match="folder that you can write"):
                    project.export("texts", path.with_name("out.csv"))
                assert project.answers() == []
        finally:
            if is_root:
                os.seteuid(0)
            path.parent.chmod(0o755)
