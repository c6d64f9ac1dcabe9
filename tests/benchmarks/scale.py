"""Start-up, and each interface on recombined texts: scale.py FILE COUNT... [guided]"""

import os
import sys
import tempfile
from pathlib import Path

from common import COMMAND, read, recombined, run, write

WINDOW = """
import sys, time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from topicloom_gui import actions, app

app.prepare(qt := QApplication([]))
window = app.Window()
window.show()
qt.processEvents()

def timed(title, call):
    start = time.perf_counter()
    call()
    for _ in range(2):
        qt.processEvents()
        while window.runner.tasks or not window.desk.is_ready:
            time.sleep(0.001)
            qt.processEvents()
    print(f"  window, {title}: {time.perf_counter() - start:.3f} s", flush=True)

if sys.argv[1:]:
    window.commands
    timed("open", lambda: window.commands.open_path(Path(sys.argv[1])))
    texts = window.desk.texts
    for word in ("s", sys.argv[2], ""):
        timed(f"search for '{word}'", lambda: texts.search.setText(word))
    timed("filter by topic", lambda: texts.topic.setCurrentIndex(1))
    for name in list(actions.PANELS)[1:]:
        timed(f"first visit to {name}", lambda: window.desk.go_to(name))
    project = window.desk.workspace.project
    project.codebook.add("Any")
    project.codebook.new_round()
    timed("start coding", lambda: window.desk.go_to("coding"))
    waits = []
    for _ in range(40):
        start = time.perf_counter()
        QTest.keyClicks(window.desk.current.coding.typing, "1")
        qt.processEvents()
        waits.append(time.perf_counter() - start)
        QTest.qWait(100)
    print(f"  window, key to next text: {sorted(waits)[20]:.3f} s, at worst {max(waits):.3f} s")
window.close()
"""
LIBRARY = """
import sys, time, topicloom
with topicloom.Project(sys.argv[1]) as project:
    calls = {"load the run": lambda: project.run, "search": lambda: project.find(sys.argv[2])}
    for title, call in calls.items():
        start = time.perf_counter()
        call()
        print(f"  API, {title}: {time.perf_counter() - start:.3f} s")
"""


def measured(title, *command, shows=False):
    seconds, memory, said = run(command)
    print(f"{said * shows}{title}: {seconds:.2f} s, {memory:,} MB", flush=True)


def main(file, *wanted):
    measured("--help", COMMAND, "--help")
    measured("window, up and closed again", sys.executable, "-c", WINDOW)
    texts, labels = read(Path(file))
    word = max(texts[0].split(), key=len)
    for count in (int(each) for each in wanted if each.isdigit()):
        with tempfile.TemporaryDirectory() as folder:
            source, project = Path(folder, "texts.csv"), Path(folder, "p.topicloom")
            if not os.fork():  # A child starts with its parent's peak memory, so keep that low.
                write(source, recombined(texts, labels, count)[0])
                os._exit(0)
            os.wait()
            print(f"{count:,} texts", flush=True)
            measured("import", COMMAND, "import", project, source)
            for model in ["lda", *["guided"] * ("guided" in wanted)]:
                measured(model, COMMAND, "fit", project, "--model", model, "--topics", "20")
            measured("API", sys.executable, "-c", LIBRARY, project, word, shows=True)
            measured("window", sys.executable, "-c", WINDOW, project, word, shows=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
