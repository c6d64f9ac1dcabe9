"""Who gets which tasks."""

import numpy as np


def deal(tasks: int, people: int, overlap: int, rng: np.random.Generator) -> list[list[int]]:
    """Each task goes to those who have fewest, drawn at random so that everyone meets everyone."""
    hands: list[list[int]] = [[] for _ in range(people)]
    for task in range(tasks):
        loads = np.array(list(map(len, hands))) + rng.random(people)
        for person in np.argsort(loads)[:overlap]:
            hands[person].append(task)
    return hands
