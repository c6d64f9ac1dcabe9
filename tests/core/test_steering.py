import numpy as np
import pytest

from planted import grouped_by_theme, planted_rows, topic_of, write_csv
from topicloom import Project, TopicloomError

pytestmark = pytest.mark.parametrize("model", ["clda", "guided"])


def carry_on(project):
    """Answers, added texts, a restart and refits: all that steering must survive."""
    for step in range(3):
        project.label_pair(f"t{3 + 4 * step}", f"t{7 + 4 * step}", same=True)
        project.refit()
    project.import_file(write_csv(project.path.with_name("new.csv"), planted_rows(40, 500)))
    with Project(project.path) as reopened:
        reopened.refit()
        reopened.label_pair("t4", "t8", same=True)
        return reopened.refit()


def test_a_name_follows_its_topic(project, model):
    project.fit(model, topics=4)
    project.rename_topic(topic_of(project, "t1"), "  Fruit  bowl ")
    assert carry_on(project).topic(topic_of(project, "t1")).name == "Fruit bowl"
    assert project.fit(model, topics=4, seed=9).topic(topic_of(project, "t1")).name == "Fruit bowl"
    with pytest.raises(TopicloomError, match="Another topic"):
        project.rename_topic(topic_of(project, "t2"), "fruit BOWL")


def test_a_merge_holds(project, model):
    project.fit(model, topics=4)
    fruit, space = topic_of(project, "t1"), topic_of(project, "t2")
    project.rename_topic(space, "Round things")
    merged = project.merge_topics([fruit, space])
    assert (merged.topic(fruit).size, merged.topic(fruit).name) == (60, "Round things")
    assert project.fit(model, topics=4).id == project.fit(model, topics=3).id == merged.id
    assert carry_on(project).topic(fruit).size == 80
    assert project.fit(model, topics=3, seed=5).topic(fruit).size == 80


def test_a_split_undoes_a_forced_merge_and_holds(project, model):
    largest = max(project.fit(model, topics=3).topics, key=lambda topic: topic.size)
    project.split_topic(largest.id)
    assert grouped_by_theme(project)
    assert len(carry_on(project).topics) == 4
    assert grouped_by_theme(project)


def test_a_moved_text_stays_and_moves_no_other(project, model):
    before = project.fit(model, topics=4)
    space = topic_of(project, "t2")
    after = project.move_texts(["t1"], space)
    assert np.flatnonzero(after.assignments != before.assignments).tolist() == [0]
    assert carry_on(project).topic(space).size == 41
    assert topic_of(project, "t1") == space


def test_each_is_one_undo_step(project, model):
    def state():
        return project.run.topics, project.run.proportions.tolist()

    project.fit(model, topics=4)
    states = [state()]
    for step in (
        lambda: project.rename_topic(1, "First"),
        lambda: project.merge_topics([2, 1]),
        lambda: project.move_texts(["t1", "t2"], 3),
        lambda: project.split_topic(2),
    ):
        step()
        states.append(state())
    for earlier in states[-2::-1]:
        project.undo()
        assert state() == earlier
    for later in states[1:]:
        project.redo()
        assert state() == later


def test_steering_that_cannot_be_kept_is_refused_until_released(project, model):
    project.fit(model, topics=4)
    for topic in (1, 2, 3):
        project.move_texts([f"t{topic}"], topic)
    with pytest.raises(TopicloomError, match="hold 3 topics"):
        project.fit(model, topics=2)
    with pytest.raises(TopicloomError, match="no topic 9"):
        project.split_topic(9)
    with pytest.raises(TopicloomError, match="leave at least one"):
        project.merge_topics([1, 2, 3, 4])
    project.release_steering()
    assert len(project.fit(model, topics=2).topics) == 2


def test_a_merge_takes_no_text_from_other_topics_and_its_number_is_not_reused(project, model):
    rows = [
        {"id": f"x{n}", "text": text}
        for n, text in enumerate(["apple pear plum rocket orbit piano drum"] * 2)
    ]
    project.import_file(write_csv(project.path.with_name("mixed.csv"), rows))
    before = project.fit(model, topics=4)
    kept, gone = topic_of(project, "t2"), topic_of(project, "t3")
    after = project.merge_topics([kept, gone])
    assert after.assignments.tolist() == [kept if t == gone else t for t in before.assignments]
    assert gone not in project.split_topic(kept).assignments
