"""A project that uses every table, for later releases to open: full_project.py FILE"""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from planted import planted_articles, planted_dialogues, planted_rows, write_csv
from topicloom import Project


def build(path):
    with tempfile.TemporaryDirectory() as name, Project(path) as project:
        folder, rows, crowd = Path(name), planted_rows(), project.crowd
        project.import_data(rows)
        project.import_data([rows[0] | {"text": rows[0]["text"] + " revised"}], update=True)
        project.import_data(planted_dialogues(), kind="dialogues")
        project.import_file(write_csv(folder / "a.csv", planted_articles()), kind="articles")
        project.delete_texts(["t119"])
        project.edit_stop_words(add=["revised"])
        project.label_pair("t1", "t5", same=True, annotator="A")
        crowd.settle("pairs", crowd.review("pairs").items[0], "same")
        project.label_pair("t1", "t2", same=True, annotator="B")
        crowd.leave_out("B")
        project.codebook.add("Fruit", "Things to eat", ["apple pear"])
        project.fit("som", topics=9)
        project.maps.rename_region(project.maps.current.regions[0].id, "Coast")
        project.fit("tracker", encoder="words")
        turn = planted_dialogues()[0]
        project.dialogues.add_class("Other")
        project.dialogues.label(turn["dialogue"], [1], "Other")
        project.dialogues.label_article(turn["dialogue"], [1], planted_articles()[0]["title"])
        project.dialogues.rename_class(turn["class"], "Opening")
        run = project.fit(topics=4)
        project.rename_topic(run.topics[-1].id, "Named")
        project.move_texts(["t3"], run.topics[-1].id)
        project.answer_check(project.next_checks(1)[0], True)
        project.models.search([2, 3], [0.1], folds=2, iterations=5)
        (folder / "pictures").mkdir()
        Image.new("RGB", (8, 8), "red").save(folder / "pictures" / "red.png")
        round = crowd.new_round(categories=["Red", "Blue"], pictures=folder / "pictures", count=1)
        crowd.judge(round, crowd.next_items(round)[0], [0.9, 0.1], "A")
        project.share(folder / "batch", people=["C"], count=5)
        project.remember("note", "kept")


if __name__ == "__main__":
    build(sys.argv[1])
