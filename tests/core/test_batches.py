import csv
import html
import json
import zipfile
from collections import Counter

import pytest

from planted import THEMES, grouped_by_theme, planted_rows, read_csv, write_csv
from topicloom import Project, TopicloomError, aggregate


def is_same(a, b):
    return any({a.split()[0], b.split()[0]} <= set(words.split()) for words in THEMES.values())


def saved_from(page, target):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(target)
    return target


def test_three_people_answer_and_merging_twice_loses_and_doubles_nothing(
    project, browser, tmp_path
):
    project.fit("guided", topics=4)
    project.crowd.settle_pair("t1", "t5", True)
    small = project.share(
        tmp_path / "one", ["Ana", "Bo"], form="project", count=12, overlap=2
    ).files
    [page] = project.share(tmp_path / "two", ["Cy"], count=10).files
    said = []
    for path in small:
        with Project(path) as theirs:
            who = theirs.recall("annotator")
            for pair in theirs.next_pairs(100, annotator=who):
                theirs.label_pair(pair.a.id, pair.b.id, is_same(pair.a.text, pair.b.text), who)
                said.append((who, {pair.a.text, pair.b.text}))
    browser.goto(page.as_uri())
    browser.keyboard.type("3u")
    for done in range(11):
        if done == 4:
            browser.reload()
        shown = browser.locator(".text").all_inner_texts()
        browser.keyboard.press("s" if is_same(*shown) else "d")
        said.append(("Cy", set(shown)))
    assert browser.locator("#done").is_visible()
    files = [*small, saved_from(browser, tmp_path / "cy.json")]
    assert [project.collect(*files).added for _ in range(2)] == [37, 0]
    for answer in project.answers():
        a, b = (project.text(id).text for id in (answer.id_a, answer.id_b))
        said.remove((answer.annotator, {a, b}))
        assert answer.same == is_same(a, b)
    assert said == []
    assert [each.known_right for each in project.crowd.consensus("pairs").annotators] == [1] * 3
    assert project.needs_refit
    project.refit()
    assert grouped_by_theme(project)


@pytest.mark.parametrize("form", ["page", "project", "mturk", "toloka", "label-studio"])
def test_a_batch_holds_only_what_is_to_be_judged(empty, tmp_path, form):
    empty.import_data(
        [row | {"id": f"SECRET{row['id']}", "who": "SECRETNAME"} for row in planted_rows()]
    )
    empty.fit("lda", topics=8, iterations=50)
    made = empty.crowd.new_round(count=5)
    items = empty.crowd.next_items(made)
    empty.crowd.settle(made, items[0], [0.123457, 0.876543, 0, 0, 0])
    people = ["Ana"] * (form in ("page", "project"))
    content = b"".join(
        f.read_bytes() for f in empty.share(tmp_path / "out", people, made, form).files
    )
    assert [t.text.encode() in content for t in empty.texts()].count(True) == 5
    for secret in (b"SECRET", b"123457", b'"model"', str(tmp_path).encode()):
        assert secret not in content


def test_a_second_batch_asks_other_pairs(project, tmp_path):
    project.fit(topics=4)
    asked = set()
    for name in "ab":
        project.share(tmp_path / name, form="mturk", count=10)
        asked |= {(row["text_a"], row["text_b"]) for row in read_csv(tmp_path / name / "tasks.csv")}
    assert len(asked) == 20


def test_overlap_is_dealt_evenly(project, tmp_path):
    made, hands = project.crowd.new_round(categories=["a", "b"]), []
    for path in project.share(tmp_path / "out", list("ABCDE"), made, "project", overlap=3).files:
        with Project(path) as theirs:
            hands.append([item.key for item in theirs.crowd.next_items(None)])
    assert set(map(len, hands)) == {18}
    assert set(Counter(key for hand in hands for key in hand).values()) == {3}
    with pytest.raises(TopicloomError, match="in use"):
        project.share(tmp_path / "out", ["A"])


def test_the_page_takes_pies_by_key_and_drag_and_shows_markup_as_text(empty, browser, tmp_path):
    hostile = "</script><img src=x onerror=fail()> {{ 1 }}"
    empty.import_data([hostile, "plain"])
    made = empty.crowd.new_round("<i>r", ["a", "<b>b</b>", "c", "d"], ids=["1", "2"])
    browser.goto(empty.share(tmp_path / "out", ["Zoë/../x"], made).files[0].as_uri())
    assert browser.inner_text(".text") == hostile
    browser.keyboard.type("\nb70d\n")
    box = browser.locator("svg").bounding_box()
    x, y, reach = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, 80
    browser.mouse.move(x + reach, y)
    browser.mouse.down()
    browser.mouse.move(x + reach * 0.588, y + reach * 0.809, steps=4)
    browser.mouse.up()
    browser.keyboard.press("Enter")
    empty.collect(saved_from(browser, tmp_path / "a.json"))
    assert (100 * empty.crowd.consensus().shares).round().tolist() == [
        [0, 70, 0, 30],
        [40, 10, 25, 25],
    ]


def test_studies_go_by_page_and_by_project(project, browser, tmp_path):
    project.fit("lda", topics=4, iterations=100)
    made = project.crowd.new_study(count=4)
    [page] = project.share(tmp_path / "a", ["Ana"], made).files
    [small] = project.share(tmp_path / "b", ["Bo"], made, "project").files
    browser.goto(page.as_uri())
    browser.keyboard.type("3" * 7)
    with Project(small) as theirs:
        for item in theirs.crowd.next_items(None):
            theirs.crowd.judge(None, item, 2, "Bo")
    assert project.collect(saved_from(browser, tmp_path / "a.json"), small).added == 14
    assert set(project.crowd.consensus().labels) >= {"3"}
    assert project.crowd.consensus().disputed == []


def test_conflicts_and_changed_texts_are_reported(project, tmp_path):
    made = project.crowd.new_round(categories=["a", "b"], ids=["t1"])
    project.share(tmp_path / "out", round=made, form="toloka")
    [task] = json.loads((tmp_path / "out" / "tasks.json").read_text())

    def collect(share, time):
        row = {"topicloom_task": task["input_values"]["topicloom_task"], "annotator": "Ana"}
        row |= {"share_1": share, "share_2": 1 - share, "time": f"2027-01-0{time}T00:00:00Z"}
        return " ".join(project.collect(write_csv(tmp_path / "a.csv", [row])).details())

    project.import_data([{"id": "t1", "text": project.text("t1").text + " too"}])
    assert "changed since it was sent: t1" in collect(0.5, 2)
    assert "conflicts" in collect(0, 1)
    assert "replaced" in collect(1, 3)
    assert project.crowd.consensus().shares.tolist() == [[1, 0]]
    with (
        Project(tmp_path / "other") as other,
        pytest.raises(TopicloomError, match="another project"),
    ):
        other.collect(tmp_path / "a.csv")


def lines(rows):
    return "\n".join(map(json.dumps, rows))


def from_mturk(folder, out):
    tasks = read_csv(folder / "tasks.csv")
    header = ["HITId", "WorkerId", "AssignmentStatus", "WorkTimeInSeconds"]
    header += [f"Input.{name}" for name in tasks[0]] + ["Answer.answer", "Approve", "Reject"]
    people = ("w1", "Approved"), ("w2", "Submitted"), ("w3", "Rejected")
    with (out := out / "batch.csv").open("w", newline="") as file:
        rows = (
            [n, *who, 4, *task.values(), "Same"] for n, task in enumerate(tasks) for who in people
        )
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header, *rows])
    return out


def from_toloka(folder, out):
    tasks = [each["input_values"] for each in json.loads((folder / "tasks.json").read_text())]
    header = [f"INPUT:{name}" for name in tasks[0]]
    header += ["OUTPUT:answer", "GOLDEN:answer", "ASSIGNMENT:worker_id", "ASSIGNMENT:status"]
    people = ("w1", "APPROVED"), ("w2", "SUBMITTED"), ("w3", "REJECTED")
    rows = [header, *([*task.values(), "Same", "", *who] for task in tasks for who in people)]
    (out := out / "results.tsv").write_text("\n\t\t\n".join(map("\t".join, rows)))
    return out


def from_label_studio(folder, out):
    result = [{"from_name": "answer", "type": "choices", "value": {"choices": ["Same"]}}]
    notes = [
        {"completed_by": who, "result": result, "was_cancelled": who == 3, "lead_time": 2.5}
        for who in ("w1", {"id": 2, "email": "w2"}, 3)
    ]
    tasks = json.loads((folder / "tasks.json").read_text())
    (out := out / "export.json").write_text(
        json.dumps([t | {"id": n, "annotations": notes} for n, t in enumerate(tasks)])
    )
    return out


def from_doccano(folder, out):
    tasks = list(map(json.loads, (folder / "tasks.jsonl").read_text().splitlines()))
    with zipfile.ZipFile(out := out / "export.zip", "w") as archive:
        for who, label in (("w1", ["Same"]), ("w2", ["Same"]), ("admin", [])):
            archive.writestr(
                f"{who}.jsonl", lines(t | {"id": n, "label": label} for n, t in enumerate(tasks))
            )
    return out


def from_prodigy(folder, out):
    tasks = list(map(json.loads, (folder / "tasks.jsonl").read_text().splitlines()))
    said = [
        {"_annotator_id": "w1", "answer": "accept"},
        {"_annotator_id": None, "_session_id": "w2", "answer": "accept"},
        {"_annotator_id": "w3", "answer": "ignore"},
    ]
    (out := out / "db.jsonl").write_text(
        lines(t | s | {"accept": ["Same"]} for t in tasks for s in said)
    )
    return out


@pytest.mark.parametrize(
    "export", [from_mturk, from_toloka, from_label_studio, from_doccano, from_prodigy]
)
def test_each_platform_gets_tasks_and_gives_answers(project, tmp_path, export):
    form = export.__name__.removeprefix("from_").replace("_", "-")
    project.share(tmp_path / "out", form=form, count=4)
    file = export(tmp_path / "out", tmp_path)
    assert [project.collect(file).added, project.import_file(file, kind="answers").added] == [8, 0]
    assert Counter((a.annotator, a.same) for a in project.answers()) == {
        ("w1", True): 4,
        ("w2", True): 4,
    }
    assert aggregate(file).labels == ["Same"] * 4


def test_prodigy_rejecting_a_yes_or_no_task_means_no(tmp_path):
    rows = [
        {"text": "a", "_task_hash": n, "answer": said}
        for n, said in enumerate(["accept", "reject"], 1)
    ]
    (tmp_path / "ana.jsonl").write_text(lines(rows))
    assert aggregate(tmp_path / "ana.jsonl").labels == ["yes", "no"]


def test_mturk_cells_stay_text(empty, tmp_path):
    empty.import_data(["=<b>${x} 🙂", "other"])
    empty.share(tmp_path / "out", form="mturk")
    [row] = read_csv(tmp_path / "out" / "tasks.csv")
    cell = max(row["text_a"], row["text_b"], key=len)
    assert (html.unescape(cell), cell.isascii(), set(cell) & set("=<$")) == (
        "=<b>${x} 🙂",
        True,
        set(),
    )
