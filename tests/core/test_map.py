"""The sentence map of a project."""

import json
import re
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from planted import THEMES, planted_documents, read_csv, write_csv
from topicloom import Cancelled, Job, Project, TopicloomError
from topicloom.cli import main
from topicloom.drawing import Font
from topicloom.maps.lettering import Box, Sheet
from topicloom.maps.operations import stored

QUICK = {"steps": 150, "word_size": 24, "hidden_size": 32}


@pytest.fixture(params=["auto", "doc2vec", "skip-thought"])
def settings(request):
    if request.param == "skip-thought":
        pytest.importorskip("torch")
    if request.param == "doc2vec":
        pytest.importorskip("gensim")
    return {"topics": 16, "encoder": request.param} | QUICK


def add(project, *texts):
    rows = [{"id": f"x{n}", "text": text} for n, text in enumerate(texts)]
    project.import_file(write_csv(project.path.with_name("more.csv"), rows))


def themes_by_node(project, atlas):
    found = {}
    for each in project.maps.sentences(range(len(atlas.owners))):
        found.setdefault(each.node, []).append(each.document.cells["theme"])
    return found


def purity(project, atlas):
    most = [max(map(each.count, THEMES)) for each in themes_by_node(project, atlas).values()]
    return sum(most) / len(atlas.owners)


def test_themes_get_their_own_nodes_and_new_texts_find_them(library, settings):
    atlas = library.fit("som", **settings)
    assert purity(library, atlas) > 0.95
    assert atlas.dead_nodes == 0
    assert atlas.proportions.shape == (48, 16)
    assert np.allclose(atlas.proportions.sum(axis=1), 1, atol=1e-5)
    with Project(library.path) as reopened:
        new = reopened.maps.place([library.texts()[5].text, "Moon comet orbit planet.", "42"])
    assert np.abs(new.proportions[0] - atlas.proportions[5]).sum() < 0.2
    assert "space" in themes_by_node(library, atlas)[new.winners[-1] + 1]
    assert np.allclose(new.proportions[2], 1 / 16)


def test_a_new_process_makes_the_same_map(library, settings, tmp_path):
    script = f"""if True:
        import sys, numpy, topicloom
        with topicloom.Project(sys.argv[1]) as project:
            numpy.save(sys.argv[2], project.fit("som", **{settings!r}).proportions)
            project.undo()"""
    subprocess.run([sys.executable, "-c", script, library.path, tmp_path / "a.npy"], check=True)
    assert library.maps.current is None
    assert np.array_equal(library.fit("som", **settings).proportions, np.load(tmp_path / "a.npy"))


def test_skip_thought_learns_and_resumes_where_it_was_cancelled(library):
    pytest.importorskip("torch")
    settings, seen = {"topics": 16, "encoder": "skip-thought"} | QUICK, []

    def watch(progress):
        if progress.stage == "Training skip-thought":
            seen.append(progress.fraction)
            if len(seen) == 61:
                job.cancel()

    whole = library.fit("som", **settings)
    losses = stored.required(library._shelf).state["losses"]
    assert losses[-10:].mean() < 0.8 * losses[:10].mean()
    library.undo()
    with pytest.raises(Cancelled):
        library.fit("som", job=(job := Job(watch)), **settings)
    assert library.maps.current is None
    library.close()
    with Project(library.path) as reopened:
        resumed = reopened.fit("som", job=Job(watch), **settings)
    assert seen[61] > seen[60]
    assert np.array_equal(resumed.proportions, whole.proportions)


def test_the_thesis_settings_give_a_histogram_ranked_by_distance(library):
    atlas = library.fit("som", topics=16, rule="online", ranking="distance", softness=0)
    assert purity(library, atlas) > 0.95
    assert np.allclose(atlas.proportions[0], np.bincount(atlas.winners[:8], minlength=16) / 8)
    busiest = max(atlas.nodes, key=lambda node: node.size)
    assert (np.diff(atlas.distances[atlas.sentences_in([busiest.id])]) >= 0).all()


def test_nodes_and_regions_are_described(library):
    atlas = library.fit("som", topics=16)
    for node in (node for node in atlas.nodes if node.size > 15):
        typical = library.maps.sentences(node.typical)
        assert {each.node for each in typical} == {node.id}
        assert node.keywords[0] in THEMES[typical[0].document.cells["theme"]]
    themes = [
        next(name for name, words in THEMES.items() if region.name.lower().split()[0] in words)
        for region in atlas.regions
    ]
    assert sorted(themes) == sorted(THEMES)


def test_added_texts_are_placed_without_moving_the_map(library, tmp_path):
    before, run = library.fit("som", topics=16), library.fit("clda", topics=4, iterations=50)
    library.maps.rename_region(2, "Mine")
    library.import_file(write_csv(tmp_path / "new.csv", planted_documents(8, first_id=500)))
    assert library.maps.needs_update
    after = library.fit("som", topics=16)
    assert np.array_equal(after.winners[: len(before.winners)], before.winners)
    assert (len(after.proportions), after.region(2).name) == (56, "Mine")
    assert library.run.id == run.id
    library.undo()
    assert library.maps.current.id == before.id


def test_a_region_keeps_its_name_on_a_new_map_until_undone(library):
    atlas = library.fit("som", topics=16)
    library.maps.rename_region(atlas.nodes[atlas.winners[0]].region, "Orchard")
    with pytest.raises(TopicloomError, match="Another region"):
        library.maps.rename_region(atlas.nodes[atlas.winners[8]].region, "orchard")
    new = library.fit("som", topics=20, seed=1)
    assert new.region(new.nodes[new.winners[0]].region).name == "Orchard"
    assert [library.undo(), library.undo()] == ["Make map", "Rename region"]
    assert library.maps.current.regions == atlas.regions


def test_one_sentence_texts_make_a_map_except_with_skip_thought(project):
    assert purity(project, project.fit("som")) > 0.9
    with pytest.raises(TopicloomError, match=r"follow each other|needs PyTorch"):
        project.fit("som", encoder="skip-thought")


@pytest.mark.parametrize("punctuation", [".", ""])
def test_one_long_text_makes_a_map(empty, settings, punctuation):
    rows = sorted(planted_documents(), key=lambda row: row["theme"])
    add(empty, " ".join(row["text"] for row in rows).replace(".", punctuation))
    atlas = empty.fit("som", **settings)
    assert (len(atlas.proportions), atlas.dead_nodes) == (1, 0)
    assert len({node.keywords[0] for node in atlas.nodes}) > 3


def test_too_few_sentences_are_explained(empty):
    add(empty, "It is. So it is. It is.", "Is it? It is not.", "...")
    with pytest.raises(TopicloomError, match=r"9 nodes with 4 different sentences.*4 or fewer"):
        empty.fit("som", topics=9)
    with pytest.raises(TopicloomError, match="only stop words"):
        empty.fit("som", encoder="doc2vec")
    assert len(empty.fit("som").nodes) == 4


def test_layers_show_groups_differences_and_documents(library):
    atlas, maps = library.fit("som", topics=16), library.maps
    library.fit("clda", topics=4, iterations=100)
    fruit = int(atlas.winners[0])
    assert maps.layer().marks[fruit] == str(atlas.nodes[fruit].size)
    assert maps.layer("topic").marks[fruit] == str(library.run.assignments[0])
    assert maps.layer("column", "theme").details[fruit].startswith("fruit")
    assert maps.layer("column", "date").details[fruit].startswith("Mean: 2025-")
    marks = maps.layer("difference", "theme", "fruit", "space").marks
    assert [marks[node] for node in atlas.winners[[0, 8]]] == ["+", "–"]
    assert maps.layer("document", value="t2").path == atlas.winners[8:16].tolist()
    with pytest.raises(TopicloomError, match="such as “fruit”"):
        maps.layer("difference", "theme", "cheese")


@pytest.mark.parametrize("cell", [9, 25, 60, 120])
def test_labels_never_overlap(library, cell):
    atlas, font = library.fit("som", topics=100), Font(lambda text: 7 * len(text), 16)
    sheet, layer = Sheet(atlas, -20, 5, cell, Box(0, 0, 500, 500)), library.maps.layer()
    names = sheet.region_names(layer, font)
    close = [sheet.keywords(layer, font)] * (cell >= 60)
    for labels in (names + sheet.marks(layer, font, names), *close):
        assert labels
        assert not any(a.box.meets(b.box) for a, b in combinations(labels, 2))


def test_commands_make_and_export_the_map(library, tmp_path):
    def run(command, *words):
        result = CliRunner().invoke(main, [command, str(library.path), *map(str, words)])
        assert result.exit_code == 0, result.output
        return result.output

    add(library, "  =Pear 😀 plum.\n Comet.", "")
    assert "386 sentences on 9 nodes" in run("fit", "--model", "som", "--topics", 9)
    assert "<b>&" in run("regions", "--rename", 1, "<b>&")
    assert "<b>&" in run("fit")
    for table, name in {"nodes": "n.csv", "sentences": "s.jsonl", "documents": "d.csv"}.items():
        run("export", table, tmp_path / name)
    assert sum(int(row["sentences"]) for row in read_csv(tmp_path / "n.csv")) == 386
    for row in map(json.loads, (tmp_path / "s.jsonl").read_text("utf-8").splitlines()):
        assert library.text(row["id"]).text[row["start"] : row["end"]] == row["text"]
    *documents, blank = read_csv(tmp_path / "d.csv")
    shares = [[float(row[f"node_{n}"]) for n in range(1, 10)] for row in documents]
    assert np.allclose(shares, library.maps.current.proportions[:-1], atol=1e-4)
    assert (blank["sentences"], blank["node_1"]) == ("0", "")
    run("predict", tmp_path / "documents.csv", "--map", "-o", tmp_path / "p.csv")
    assert read_csv(tmp_path / "p.csv")[0]["region"] == documents[0]["region"]
    run("export", "map", tmp_path / "m.svg", "--column", "theme")
    words = {*ElementTree.parse(tmp_path / "m.svg").getroot().itertext()}
    assert {"<b>&", "fruit"} <= words
    run("export", "map", tmp_path / "m.png")
    assert re.match(rb"\x89PNG", (tmp_path / "m.png").read_bytes())
