import csv
import random

import pytest
from click.testing import CliRunner

from topicloom import Project, TopicloomError
from topicloom.cli import main
from topicloom.text.cleaning import masked, trimmed

THEMES = {
    "Pets": ["dog", "cat", "puppy", "kitten", "leash", "vet"],
    "Money": ["bank", "loan", "interest", "mortgage", "credit", "savings"],
    "Weather": ["rain", "snow", "storm", "wind", "forecast", "cloud"],
}


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def imported(project, tmp_path, rows, **choices):
    with (path := tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return project.import_file(path, **choices)


@pytest.fixture
def coded(empty, tmp_path):
    """Three themes. Two have three coded texts each, and one text has the wrong code."""
    rows = [["id", "text", "truth", "code"]]
    for name, words in THEMES.items():
        for n in range(36):
            text = f"{words[n % 6]} and {words[n // 6]}, {words[(n + n // 6 + 1) % 6]}"
            rows.append([f"{name}{n}", text, name, name * (n < 3 and name != "Weather")])
    rows[10][3] = "money"
    imported(empty, tmp_path, [*rows, ["na", "N/A", "", ""]])
    return empty


def test_a_column_seeds_topics_and_a_missing_code_shows(coded, tmp_path):
    run = coded.fit(topics=3, codes="code")
    coded.export("texts", out := tmp_path / "out.csv")
    rows = {row["id"]: row for row in rows_of(out)}
    assert {"Pets", "Money"} < {topic.name for topic in run.topics}
    assert (rows["Pets9"]["codes"], rows["Pets9"]["coded_by"]) == ("Money", "person")
    assert (rows["Pets20"]["codes"], rows["Pets20"]["coded_by"]) == ("Pets", "model")
    assert sum(row["truth"] == "Weather" and not row["codes"] for row in rows.values()) > 32
    money = next(each for each in coded.codebook.counts() if each.name == "Money")
    assert money.by_people == 4
    assert money.low <= money.by_people + money.by_model <= money.high
    assert run.unread == 1


def test_names_alone_make_topics(coded):
    for name in THEMES:
        coded.codebook.add(name)
    coded.fit(topics=3)
    assert [each.by_model for each in coded.codebook.counts()] == [36, 36, 36]


def test_a_codebook_survives_export_and_import(coded, tmp_path):
    coded.codebook.add("=Pets", "Animals at home", ["my dog", "a cat, a kitten"])
    before = coded.codebook.codes()
    coded.export("codebook", out := tmp_path / "book.xlsx")
    coded.codebook.remove("=pets")
    assert coded.import_file(out, kind="codebook").added == 1
    assert coded.codebook.codes() == before
    with pytest.raises(TopicloomError, match="needs a name"):
        coded.codebook.add()


def test_coders_share_a_sample_and_agree_by_code(coded):
    for name in THEMES:
        coded.codebook.add(name)
    round, crowd = coded.codebook.new_round(count=12, overlap=2), coded.crowd
    for who in ("A", "B"):
        for n, item in enumerate(crowd.next_items(round, annotator=who)):
            extra = ["Weather"] * (who == "B" and n < 6)
            crowd.judge(round, item, ["Pets" if n % 2 else "Money", *extra], who)
    assert crowd.next_items(round, annotator="C") == []
    alphas = crowd.review(round).consensus.alphas
    assert alphas["Pets"] == (1, 12)
    assert alphas["Weather"][0] < 0


def test_an_open_round_serves_each_text_once(coded):
    coded.codebook.add("Pets")
    coded.fit(topics=3)
    round, seen = coded.codebook.new_round(), []
    for _ in range(5):
        seen.append(coded.crowd.next_items(round, 1)[0].key)
        coded.crowd.judge(round, seen[-1], "Pets")
    assert len(set(seen) - {"na"}) == 5
    coded.refit()
    assert coded.codebook.counts()[0].by_people == 5


def test_a_part_leaves_the_main_run(coded, tmp_path):
    main_run = coded.fit("lda", topics=3)
    part = coded.fit("lda", topics=2, within={"where": {"truth": "Pets"}})
    assert (len(part.numbers), coded.run.id) == (36, main_run.id)
    coded.export("texts", out := tmp_path / "part.csv", run=2)
    assert {row["truth"] for row in rows_of(out)} == {"Pets"}
    with pytest.raises(TopicloomError, match="No text matches"):
        coded.fit("lda", topics=2, within={"search": "zebra"})


def test_a_survey_goes_back_to_a_row_for_each_respondent(empty, tmp_path):
    rows = [["ResponseId", "Q1", "Q2"], ["Response ID", "What is good?", "What is bad?"]]
    rows.append([f'{{"ImportId":"{name}"}}' for name in ("_recordId", "QID1_TEXT", "QID2_TEXT")])
    rows += [[f"R{n}", f"dog cat vet {n}", "none" if n % 2 else "bank loan"] for n in range(20)]
    assert imported(empty, tmp_path, rows, questions=["Q1", "Q2"]).added == 40
    assert empty.fit("lda", topics=2).unread == 10
    empty.export("respondents", out := tmp_path / "out.csv")
    back = rows_of(out)
    assert [(row["Q1"], row["Q2"]) for row in back] == [tuple(row[1:]) for row in rows[3:]]
    empty.cleaning.edit(keep=["None"], set_aside=["bank loan"])
    assert [(t, n) for t, n, aside in empty.cleaning.short_answers() if aside] == [
        ("bank loan", 10)
    ]


def test_columns_are_joined(empty, tmp_path):
    rows = [["subject", "body"], ["Printer", "It jams"], ["", "No subject here"]]
    imported(empty, tmp_path, rows, join=["subject", "body"])
    assert [each.text.split() for each in empty.texts(empty.find())] == [
        ["Printer", "It", "jams"],
        ["No", "subject", "here"],
    ]


@pytest.mark.parametrize(
    "rest",
    ["\n\nBest regards,\nSupport desk", "\n\nOn 3 May 2026, Desk <a@example.org> wrote:\n> Hello"],
)
def test_trimming_keeps_the_message_and_its_lists(rest):
    assert trimmed("It jams.\nEvery day." + rest) == "It jams.\nEvery day."
    assert trimmed("Problems:\n- jams\n- noise" + rest).endswith("noise")
    assert "Error 42" in trimmed("It says:\n> Error 42\nWhat now?" + rest)


def test_tasks_for_a_platform_are_masked(empty, tmp_path):
    assert masked("On 2026-03-04 call +44 20 7946 0000") == "On 2026-03-04 call [phone]"
    imported(empty, tmp_path, [["text"], *([f"write to a{n}@example.org"] for n in range(9))])
    empty.codebook.add("Contact")
    round = empty.codebook.new_round(count=5)
    shared = empty.share(tmp_path / "out", round=round.name, form="mturk")
    written = "".join(each.read_text("utf-8") for each in shared.files)
    assert "[e-mail]" in written
    assert "example.org" not in written


def test_the_command_line_codes(coded):
    def run(command, *rest):
        result = CliRunner().invoke(main, [command, str(coded.path), *rest])
        assert result.exit_code == 0, result.output
        return result.output

    run("fit", "--topics", "3", "--codes", "code")
    assert "Weather" in run("codes", "--add", "Weather")
    assert "Coding 1" in run("new-coding", "--count", "5")
    assert "1 text set aside" in run("clean")
    run("fit", "--model", "lda", "--topics", "2", "--where", "truth=Pets")
    assert "within truth = Pets" in " ".join(run("runs").split())


def test_a_correction_wins_and_a_removed_code_stays_away(coded):
    coded.fit(topics=3, codes="code")
    coded.codebook.assign("Pets9", ["pets"])
    assert {each.name: each.by_people for each in coded.codebook.counts()} == {
        "Pets": 4,
        "Money": 3,
    }
    coded.codebook.remove("Money")
    coded.fit(topics=3, codes="code")
    assert [each.name for each in coded.codebook.codes()] == ["Pets"]


def test_a_batch_takes_no_new_codes(coded, tmp_path):
    coded.codebook.add("Pets")
    round = coded.codebook.new_round(count=4)
    shared = coded.share(tmp_path / "out", ["A"], round=round.name, form="project")
    with Project(shared.files[0]) as theirs:
        with pytest.raises(TopicloomError, match="fixed codes"):
            theirs.codebook.add("Mine")
        (own,) = theirs.crowd.rounds()
        theirs.crowd.judge(own, theirs.crowd.next_items(own, annotator="A")[0], "Pets", "A")
    assert coded.collect(shared.files[0]).added == 1
    assert coded.codebook.counts()[0].by_people == 1


def test_a_page_codes_by_one_key(coded, tmp_path, browser):
    for name in THEMES:
        coded.codebook.add(name)
    round = coded.codebook.new_round(count=2)
    shared = coded.share(tmp_path / "out", ["A"], round=round.name, known=0)
    browser.goto(shared.files[0].as_uri())
    for key in "22":
        browser.keyboard.press(key)
    with browser.expect_download() as download:
        browser.click("#download")
    download.value.save_as(tmp_path / "answers.json")
    coded.collect(tmp_path / "answers.json")
    assert [each.by_people for each in coded.codebook.counts()] == [0, 2, 0]


def test_merged_codes_keep_every_text_and_part_again(coded):
    book = coded.codebook
    coded.fit(topics=3, codes="code")
    book.add("Weather", "rain", ["a storm"])
    round = book.new_round()
    coded.crowd.judge(round, "Weather9", ["Weather", "Pets"], "Ana")
    book.assign(["Weather10", "Weather11"], ["Weather"])
    before = {each.name: each.by_people for each in book.counts()}
    book.merge("Pets", "Weather")
    merged = book.merge("Money", "pets")
    assert (merged.definition, merged.examples) == ("rain", ["a storm"])
    assert [(c.name, c.by_people) for c in book.counts()] == [("Money", sum(before.values()) - 1)]
    assert "Pets" not in [topic.name for topic in coded.refit().topics]
    for _ in range(2):
        coded.undo()
    assert {each.name: each.by_people for each in book.counts()} == before
    book.merge("Pets", "Weather")
    assert book.add("weather").definition == "rain"
    assert book.counts()[-1].by_people == before["Weather"]
    with pytest.raises(TopicloomError, match="two different"):
        book.merge("Pets", "pets")


def test_a_split_vote_is_exported_as_tied_until_it_is_settled(coded, tmp_path):
    for name in THEMES:
        coded.codebook.add(name)
    round = coded.codebook.new_round(count=1)
    [item] = coded.crowd.next_items(round)
    for who, code in (("Ana", "Pets"), ("Bo", "Money")):
        coded.crowd.judge(round, item, code, who)

    def states():
        coded.export("texts", texts := tmp_path / "texts.csv")
        coded.crowd.export("consensus", agreed := tmp_path / "agreed.csv", round)
        [text], [row] = [r for r in rows_of(texts) if r["coded_by"]], rows_of(agreed)
        assert text["codes"] == row["codes"]
        return row["codes"], text["coded_by"], row["state"]

    assert states() == ("Pets; Money", "tied", "tied")
    coded.crowd.settle(round, item, ["Weather"])
    assert states() == ("Weather", "person", "settled")


def test_codes_that_fit_every_served_text_leave_few_other_topics(empty, tmp_path):
    """Each of two broad codes covers six themes, which are topics of their own without them."""
    rng = random.Random(1)
    words = [["".join(rng.choices("abcdefgiklmnoprt", k=7)) for _ in range(8)] for _ in range(12)]
    rows = [[f"t{n}", " ".join(rng.sample(words[n % 12], 5))] for n in range(480)]
    imported(empty, tmp_path, [["id", "text"], *rows])
    assert len(empty.fit(encoder="english").topics) > 8
    names = [empty.codebook.add(name).name for name in ("Even", "Odd")]
    round = empty.codebook.new_round()
    for n in range(36):
        empty.crowd.judge(round, f"t{n}", names[n % 2])
    assert len(empty.refit().topics) == 4
    covered = sum(each.share for each in empty.codebook.counts())
    empty.fit(topics=12, encoder="english")
    assert covered > 1.5 * sum(each.share for each in empty.codebook.counts())


def test_a_text_that_no_code_fits_leaves_its_codes_topic(coded):
    coded.fit(topics=3, codes="code")
    coded.codebook.assign("Pets20", [])
    run = coded.refit()
    topic = run.topic(run.assignments[run.row_of(coded.text("Pets20").number)])
    assert topic.name not in ("Pets", "Money")
    sizes = {topic.name: topic.size for topic in run.topics}
    assert all(sizes[c.name] == c.by_people + c.by_model for c in coded.codebook.counts())
    with pytest.raises(TopicloomError, match="has coded"):
        coded.move_texts(["Pets20"], coded.codebook.codes()[0].topic)


@pytest.mark.parametrize("careful", [(), ("Ana", "Bo")])
def test_careless_coders_count_only_if_nobody_is_better(coded, careful):
    rng, names = random.Random(0), [coded.codebook.add(name).name for name in THEMES]
    round = coded.codebook.new_round(count=60)
    for item in coded.crowd.next_items(round):
        for who in ("Cy", "Di"):
            coded.crowd.judge(round, item, rng.choice(names), who)
        for who in careful:
            coded.crowd.judge(round, item, item.key.rstrip("0123456789"), who)
    assert sum(each.flagged for each in coded.crowd.consensus(round).annotators) == 2
    found = coded.codebook.given()
    assert len(found.given) == 60
    assert bool(found.tied) == (not careful)
