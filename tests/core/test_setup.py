import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def script(tmp_path, monkeypatch):
    """The set-up script, with every command recorded instead of run."""
    spec = importlib.util.spec_from_file_location(
        "run", Path(__file__).parents[2] / "packaging/run.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ran, module.failing, module.VENV = [], "nothing fails", tmp_path

    def succeeds(*command, quiet=False):
        module.ran.append(" ".join(map(str, command)))
        return module.failing not in module.ran[-1]

    module.succeeds = succeeds
    monkeypatch.setattr("sys.platform", "linux")
    return module


def test_a_second_start_installs_nothing(script):
    script.set_up(False, None)
    assert script.ran[-3].endswith("+cpu")
    script.ran.clear()
    script.set_up(False, None)
    assert script.ran == []


def test_torch_for_a_gpu_comes_only_on_request(script):
    script.failing = "+cpu"
    script.set_up(False, None)
    assert script.ran[-2].endswith(".[test,gensim]")
    script.set_up(True, None)
    assert script.ran[-2].endswith(".[test,gensim,torch]")


def test_gensim_is_built_where_it_has_no_wheel_or_else_left_out(script, capsys):
    script.failing = "gensim=="
    script.set_up(False, None)
    assert any("build_gensim.py" in command for command in script.ran)
    assert script.ran[-2].endswith(".[test,torch]")
    assert "C++ compiler" in capsys.readouterr().out


def test_the_wrong_python_is_explained(script):
    script.failing = "sys.version"
    with pytest.raises(SystemExit, match=f"Install Python {script.PYTHON}"):
        script.set_up(False, None)


def test_a_failed_install_is_tried_again(script):
    script.failing = " -e "
    for _ in range(2):
        with pytest.raises(SystemExit, match="Could not install"):
            script.set_up(False, None)


def test_missing_libraries_are_installed_or_the_command_is_given(script, monkeypatch):
    libraries = {"libabsent.so.9": ("absent9", "", "")}
    monkeypatch.setattr("shutil.which", lambda name: name in ("apt-get", "sudo"))
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    script.install_system_packages(libraries, "Qt needs them.")
    assert script.ran[-1] == "sudo -n apt-get install -y absent9"
    script.failing = "sudo"
    with pytest.raises(SystemExit, match="sudo apt-get update && sudo apt-get install -y absent9"):
        script.install_system_packages(libraries, "Qt needs them.")


def test_after_compiling_no_model_needs_the_compiler(library, tmp_path):
    work = """
import sys, topicloom
with topicloom.Project(sys.argv[1]) as project:
    project.label_pair("t1", "t5", same=True)
    for model in ("lda", "clda", "rtm", "guided"):
        project.fit(model, topics=4)
        project.split_topic(project.run.topics[0].id)
        project.label_pair("t2", "t3", same=False, annotator=model)
        project.refit()
        project.predict(["apple pear"])
    project.fit("lda", topics=3, threads=2)
    project.fit("som", topics=4, rule="online")
    project.models.search([2], [0.1], folds=2, iterations=4)
"""
    cache = tmp_path / "kernels"

    def compiled_after(*arguments):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        subprocess.run([sys.executable, "-c", *arguments], env=environment, check=True)
        return sorted(each.name for each in cache.rglob("*.nbc"))

    ahead = compiled_after("from topicloom.cli import main; main()", "compile")
    assert ahead
    assert compiled_after(work, library.path) == ahead
