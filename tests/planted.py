"""Model-written texts with known topics."""

import csv
import random

import numpy as np

THEMES = {
    "fruit": "apple banana cherry grape lemon mango melon peach pear plum",
    "space": "rocket orbit planet comet galaxy asteroid moon telescope astronaut nebula",
    "music": "guitar piano violin drum melody chord singer concert trumpet rhythm",
    "weather": "rain snow thunder fog storm drizzle frost breeze hail sunshine",
}


def planted_rows(count=120, first_id=1):
    rng, rows = random.Random(first_id), []
    for index in range(count):
        theme = list(THEMES)[index % len(THEMES)]
        text = " ".join(rng.sample(THEMES[theme].split(), 6))
        date = f"2025-{index % 12 + 1:02}-{index % 28 + 1:02}"
        rows.append({"id": f"t{first_id + index}", "text": text, "theme": theme, "date": date})
    return rows


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def topic_of(project, id):
    run = project.run
    return int(run.assignments[run.row_of(project.text(id).number)])


def grouped_by_theme(project):
    """Whether topics and themes match one to one."""
    cells = [text.cells["theme"] for text in project.texts()]
    links = set(zip(cells, project.run.assignments.tolist(), strict=True))
    return len(links) == len(set(cells)) == len({topic for _, topic in links})


def planted_documents(count=48, first_id=1):
    """Texts of eight sentences, each on one theme."""
    rng, rows = random.Random(first_id), planted_rows(count, first_id)
    for row in rows:
        words = THEMES[row["theme"]].split()
        row["text"] = " ".join(f"{' '.join(rng.sample(words, 5)).capitalize()}." for _ in range(8))
    return rows


def planted_dialogues(count=12, first=1, labelled=True):
    """Each moves through two themes. Every third turn says nothing of its own."""
    rng, rows = random.Random(first), []
    for number in range(first, first + count):
        themes = rng.sample(list(THEMES), 2)
        for turn in range(12):
            theme = themes[turn // 6]
            words = " ".join(rng.sample(THEMES[theme].split(), 4))
            rows.append(
                {
                    "dialogue": f"d{number}",
                    "turn": turn,
                    "speaker": "AB"[turn % 2],
                    "text": "yes, go on" if turn % 3 == 2 else words,
                    "class": theme * labelled,
                    "article": theme.title() * labelled,
                }
            )
    return rows


def planted_articles():
    others = {"Law": "court judge jury verdict", "Chess": "pawn rook bishop checkmate"}
    found = {theme.title(): words for theme, words in THEMES.items()} | others
    return [{"title": title, "text": text} for title, text in found.items()]


def planted_pies(items=40, honest=6, spammers=0, copiers=0, seed=0):
    """Rows of judgments, and the true shares of a, b, c and d."""
    rng = np.random.default_rng(seed)
    truth, false = rng.dirichlet([0.6] * 4, (2, items))
    said = {f"honest{n}": [rng.dirichlet(25 * row + 0.1) for row in truth] for n in range(honest)}
    said |= {f"spam{n}": rng.dirichlet([1] * 4, items) for n in range(spammers)}
    said |= {f"copy{n}": false for n in range(copiers)}
    rows = [
        {"item": f"t{item + 1}", "annotator": name} | dict(zip("abcd", pie.tolist(), strict=True))
        for name, pies in said.items()
        for item, pie in enumerate(pies)
    ]
    return rows, truth


def planted_labels(skills, items=200, labels=3, seed=0):
    """Each person is right with their skill's chance, and otherwise guesses."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(labels, size=items).tolist()
    rows = [
        {
            "item": f"i{item}",
            "annotator": f"p{person}",
            "label": label if rng.random() < skill else int(rng.integers(labels)),
        }
        for person, skill in enumerate(skills)
        for item, label in enumerate(truth)
    ]
    return rows, list(map(str, truth))
