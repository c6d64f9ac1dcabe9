import csv

import numpy as np

# Model-written, one for each of MultiWOZ's services.
ARTICLES = {
    "HOTEL": "Where to stay: guesthouses and hotels by stars, parking and wifi. Book a room.",
    "RESTAURANT": "Eating out: restaurants by type of food and price. Reserve a table.",
    "TAXI": "Cabs: a taxi picks you up. You get the car's make and a contact number.",
    "TRAIN": "Rail travel: trains by day, departure and arrival time. Buy tickets ahead.",
    "ATTRACTION": "Sights: museums, colleges, parks and other attractions, with entrance fees.",
}  # fmt: skip


def test_each_of_five_help_articles_gets_most_of_its_turns(empty, public_data):
    with (public_data / "dialogues/multiwoz/test.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))[:1500]
    titles = {name: text.partition(":")[0] for name, text in ARTICLES.items()}
    truth = np.array([titles.get(row.pop("class"), "") for row in rows])
    empty.import_data(rows, kind="dialogues")
    empty.import_data([{"title": titles[n], "text": ARTICLES[n]} for n in titles], kind="articles")
    empty.fit("tracker")
    found = np.array(empty.table("turns")["predicted_article"])
    assert min(np.mean(found[truth == title] == title) for title in titles.values()) > 0.6
