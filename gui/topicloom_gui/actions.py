"""Every action, declared once. Menus, buttons, keys and the shortcut sheet come from this table."""

from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from topicloom.records import VOTES


@dataclass(frozen=True)
class Spec:
    name: str
    menu: str
    text: str
    keys: tuple[str, ...] = ()
    divided: bool = False  # A line comes before it in its menu.
    submenu: str = ""


PANELS = {
    "texts": "Ctrl+1",
    "topics": "Ctrl+2",
    "pairs": "Ctrl+3",
    "proportions": "Ctrl+4",
    "coding": "Ctrl+5",
    "map": "Ctrl+6",
    "dialogues": "Ctrl+7",
    "annotators": "Ctrl+8",
    "models": "Ctrl+9",
    "studies": "Ctrl+Shift+S",
}
# The commands that need no project.
STARTERS = (
    "import", "import_folder", "import_answers", "import_dialogues", "import_articles",
    "import_article_folder", "import_codebook", "paste", "open", "sample", "cluster",
)  # fmt: skip
CLASS_KEYS = 9
SPECS = [
    Spec("import", "File", "Import a file…", ("Ctrl+I",)),
    Spec("import_folder", "File", "Import a folder…"),
    Spec("paste", "File", "Import from the clipboard…", ("Ctrl+V",)),
    Spec("import_answers", "File", "Import answers…"),
    Spec("open", "File", "Open project…", ("Ctrl+O",), True),
    Spec("sample", "File", "Open the sample"),
    Spec("save_copy", "File", "Save a copy…"),
    Spec("back_up", "File", "Back up now"),
    Spec("restore", "File", "Restore a backup…"),
    Spec("export_texts", "File", "Export texts…", ("Ctrl+E",), True),
    Spec("export_topics", "File", "Export topics…"),
    Spec("export_shares", "File", "Export shares…"),
    Spec("export_pairs", "File", "Export answers…"),
    Spec("export_respondents", "File", "Export a row for each respondent…"),
    Spec("export_checks", "File", "Export quality checks…"),
    Spec("export_report", "File", "Write the report…", ("Ctrl+P",), True),
    Spec("save_chart", "File", "Save this chart…"),
    Spec("close", "File", "Close project", ("Ctrl+W",), True),
    Spec("quit", "File", "Quit", ("Ctrl+Q",)),
    Spec("undo", "Edit", "Undo", ("Ctrl+Z",)),
    Spec("redo", "Edit", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y")),
    Spec("rename", "Edit", "Rename…", ("F2",), True),
    Spec("delete", "Edit", "Delete…", ("Del",)),
    Spec("search", "Edit", "Search", ("Ctrl+F",), True),
    Spec("stop_words", "Edit", "Stop words…"),
    Spec("cleaning", "Edit", "Non-answers and signatures…"),
    *(Spec(name, "View", name.title(), (key,)) for name, key in PANELS.items()),
    Spec("system", "View", "System colours", (), True),
    Spec("light", "View", "Light"),
    Spec("dark", "View", "Dark"),
    Spec("fit", "Topics", "Find topics…", ("Ctrl+T",)),
    Spec("fit_part", "Topics", "Find topics in this selection…"),
    Spec("cancel", "Topics", "Cancel the running job", ("Ctrl+.",)),
    Spec("merge", "Topics", "Merge…", ("Ctrl+J",), True),
    Spec("split", "Topics", "Split", ("Ctrl+K",)),
    Spec("move", "Topics", "Move to topic…", ("Ctrl+Shift+M",)),
    Spec("release", "Topics", "Release merges, splits and moves"),
    Spec("predict", "Topics", "Give topics to another file…", (), True),
    Spec("measure", "Topics", "Measure all", (), submenu="Runs"),
    Spec("use_run", "Topics", "Make current", submenu="Runs"),
    Spec("show_part", "Topics", "Show its topics", submenu="Runs"),
    Spec("rename_run", "Topics", "Name…", submenu="Runs"),
    Spec("repeat_run", "Topics", "Repeat exactly", submenu="Runs"),
    Spec("delete_run", "Topics", "Delete…", submenu="Runs"),
    Spec("save_figures", "Topics", "Export these figures…", submenu="Runs"),
    Spec("cluster", "Topics", "Use a cluster…"),
    Spec("same", "Pairs", "Same topic", ("S",)),
    Spec("different", "Pairs", "Different", ("D",)),
    Spec("skip", "Pairs", "Skip", ("K",)),
    Spec("take_back", "Pairs", "Undo", ("U",)),
    Spec("remove", "Pairs", "Remove answer"),
    *(
        Spec(f"votes_{n}", "Pairs", f"{n} of {VOTES} votes for same", (str(n),), n == 0)
        for n in range(VOTES + 1)
    ),
    Spec("new_coding", "Codes", "Start coding…", ("Ctrl+Shift+N",)),
    Spec("fit_guided", "Codes", "Let the model code the rest…"),
    Spec("give_code", "Codes", "Change the codes…"),
    Spec("keep_as_code", "Codes", "Keep this topic as a code"),
    Spec("new_code", "Codes", "New code…", (), True),
    Spec("code_texts", "Codes", "Show its texts"),
    Spec("edit_code", "Codes", "Edit…"),
    Spec("merge_codes", "Codes", "Merge…"),
    Spec("remove_code", "Codes", "Remove…"),
    Spec("import_codebook", "Codes", "Import a codebook…", (), True),
    Spec("export_codebook", "Codes", "Export the codebook…"),
    Spec("export_counts", "Codes", "Export counts…"),
    Spec("new_round", "Rounds", "New round…", ("Ctrl+N",)),
    Spec("new_study", "Rounds", "New study…"),
    Spec("rename_round", "Rounds", "Rename this round…"),
    Spec("delete_round", "Rounds", "Delete this round…"),
    Spec("share", "Rounds", "Share a batch…", ("Ctrl+B",), True),
    Spec("collect", "Rounds", "Collect answers…", ("Ctrl+Shift+B",)),
    Spec("settle", "Rounds", "Set the answer…", (), True),
    Spec("unsettle", "Rounds", "Reopen"),
    Spec("leave_out", "Rounds", "Leave out"),
    Spec("count_again", "Rounds", "Count again"),
    Spec("export_judgments", "Rounds", "Export judgments…", (), True),
    Spec("export_consensus", "Rounds", "Export the consensus…"),
    Spec("export_annotators", "Rounds", "Export annotators…"),
    Spec("export_study", "Rounds", "Export the study’s results…"),
    Spec("make_map", "Map", "Make a map…", ("Ctrl+Shift+T",)),
    Spec("zoom_in", "Map", "Zoom in", ("Ctrl++", "Ctrl+="), True),
    Spec("zoom_out", "Map", "Zoom out", ("Ctrl+-",)),
    Spec("whole", "Map", "Whole map", ("Ctrl+0",)),
    Spec("find_sentence", "Map", "Find a sentence", ("Ctrl+L",), True),
    Spec("on_map", "Map", "Trace on the map", ("Ctrl+M",)),
    Spec("choose_region", "Map", "Select the whole region", ("Ctrl+R",)),
    Spec("to_texts", "Map", "Show in Texts", ("Ctrl+Return",)),
    Spec("export_map", "Map", "Export the picture…", (), True),
    Spec("export_nodes", "Map", "Export nodes…"),
    Spec("export_sentences", "Map", "Export sentences…"),
    Spec("export_documents", "Map", "Export documents…"),
    Spec("place", "Map", "Place another file's texts…"),
    Spec("import_dialogues", "Dialogues", "Import dialogues…"),
    Spec("import_articles", "Dialogues", "Import articles…"),
    Spec("import_article_folder", "Dialogues", "Import a folder of articles…"),
    Spec("train", "Dialogues", "Train the tracker…", ("Ctrl+D",)),
    Spec("classes", "Dialogues", "Edit classes…", ("E",)),
    Spec("overview", "Dialogues", "Overview or replay", ("O",)),
    Spec("play", "Dialogues", "Play or pause", ("P",), True),
    Spec("previous_turn", "Dialogues", "Previous turn", (",",), submenu="Move"),
    Spec("next_turn", "Dialogues", "Next turn", (".",), submenu="Move"),
    Spec("previous_dialogue", "Dialogues", "Previous dialogue", ("Alt+Up",), submenu="Move"),
    Spec("next_dialogue", "Dialogues", "Next dialogue", ("Alt+Down",), submenu="Move"),
    Spec("find_next", "Dialogues", "Next match", ("F3",), submenu="Move"),
    Spec("slower", "Dialogues", "Slower", ("-",), submenu="Move"),
    Spec("faster", "Dialogues", "Faster", ("+", "="), submenu="Move"),
    Spec("try_turn", "Dialogues", "Type a new turn", ("T",)),
    Spec("next_to_label", "Dialogues", "Next to label", ("N",), True),
    *(
        Spec(f"class_{n}", "Dialogues", f"Class {n}", (str(n),), submenu="Label as")
        for n in range(1, CLASS_KEYS + 1)
    ),
    Spec("label_class", "Dialogues", "Any class, or a new one…", ("C",), submenu="Label as"),
    Spec("class_0", "Dialogues", "No class", ("0",), submenu="Label as"),
    Spec("label_article", "Dialogues", "Correct the article…", ("A",)),
    Spec("export_turns", "Dialogues", "Export turns…", (), True),
    Spec("export_segments", "Dialogues", "Export segments…"),
    Spec("export_transitions", "Dialogues", "Export transitions…"),
    Spec("export_timeline", "Dialogues", "Export this timeline…"),
    Spec("track", "Dialogues", "Track another file's dialogues…"),
    Spec("shortcuts", "Help", "Keyboard shortcuts", ("F1",)),
]

Actions = dict[str, QAction]


def build(window: QMainWindow) -> Actions:
    actions, menus = {}, dict[str, QMenu]()
    for spec in SPECS:
        if spec.menu not in menus:
            menus[spec.menu] = window.menuBar().addMenu(f"&{spec.menu}")
        if spec.submenu and spec.submenu not in menus:
            menus[spec.submenu] = menus[spec.menu].addMenu(spec.submenu)
        if spec.divided:
            menus[spec.menu].addSeparator()
        actions[spec.name] = action = QAction(spec.text, window)
        action.setShortcuts([QKeySequence(key) for key in spec.keys])
        # A key held down must not answer a run of pairs unread.
        action.setAutoRepeat(False)
        menus[spec.submenu or spec.menu].addAction(action)
    return actions


def key_of(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
