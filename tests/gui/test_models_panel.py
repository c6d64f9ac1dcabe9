def test_runs_are_measured_named_and_chosen(fitted):
    fitted.desk.workspace.fit("lda", {"topics": 2, "iterations": 50})
    fitted.settle()
    fitted.press("Ctrl+9")
    runs = fitted.desk.current.runs
    assert runs.table.cells()[0][3] == "–"
    fitted.window.acts["measure"].trigger()
    fitted.settle()
    coarse, fine = (float(row[3]) for row in runs.table.cells())
    assert fine < coarse
    fitted.press("Down", "F2")
    fitted.type("Best")
    fitted.press("Return", "Return")
    assert runs.table.cells()[1][0] == "Run 1: Best (current)"
    assert len(fitted.desk.workspace.run.topics) == 4
    fitted.press("Ctrl+Tab")
    assert "Merge" in [row[0] for row in fitted.desk.current.sides.table.cells()]


def test_a_search_ends_in_a_fit_and_a_simulation_in_curves(fitted):
    fitted.press("Ctrl+9", "Ctrl+Tab", "Ctrl+Tab")
    panel = fitted.desk.current
    panel.search.topics.setText("2, 3")
    panel.search.folds.setValue(2)
    fitted.press("Space")
    fitted.click(panel.search.use)
    assert len(fitted.project.run.topics) == 3
    panel.tabs.setCurrentIndex(3)
    panel.simulation.answers.setValue(10)
    fitted.press("Space")
    assert len(panel.simulation.chart.curves.lines) == 6
    assert not panel.simulation.chart.grab().isNull()
