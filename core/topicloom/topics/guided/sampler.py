"""Heat-bath sampling of a topic for each node. A node is a neighbourhood or a group of them.

With W the weight of a topic and s the weighted sum of its centres, the log-probability is

    sum over topics of  tightness * |s|^2 / W  +  unevenness * W ln W
    + coupling, for each two nodes in one topic  +  field, for each node and its topic.
"""

import numpy as np
from numba import njit

from topicloom.arrays import Floats, Ints


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def sweep(
    labels: Ints,
    weights: Floats,
    gram: Floats,
    coupling: Floats,
    field: Floats,
    tightness: np.float32,
    unevenness: np.float32,
    temperatures: Floats,
    draws: Floats,
) -> None:
    """Visit every node once per temperature, and change `labels` in place.

    `gram` holds the products of the weighted centres, `field` has a row per topic, and `draws` a
    uniform number per visit. A topic's last node stays in it.
    """
    topics, nodes = field.shape
    zero, two, tiny = np.float32(0), np.float32(2), np.float32(1e-6)
    products = np.zeros((topics, nodes), np.float32)
    pull = field.copy()
    mass = np.zeros(topics, np.float32)
    norm = np.zeros(topics, np.float32)
    log_mass = np.zeros(topics, np.float32)
    scores = np.zeros(topics, np.float32)
    members = np.zeros(topics, np.int64)
    for node in range(nodes):
        topic = labels[node]
        mass[topic] += weights[node]
        members[topic] += 1
        for other in range(nodes):
            products[topic, other] += gram[node, other]
        for other in range(nodes):
            pull[topic, other] += coupling[node, other]
    for node in range(nodes):
        norm[labels[node]] += products[labels[node], node]
    for topic in range(topics):
        log_mass[topic] = np.log(mass[topic] + tiny)

    for step in range(len(temperatures)):
        coldness = np.float32(1 / temperatures[step])
        for node in range(nodes):
            old = labels[node]
            if members[old] == 1:
                continue
            own, weight = gram[node, node], weights[node]
            # The growth of W ln W is taken at the midpoint, which saves a logarithm per topic.
            for topic in range(topics):
                total = mass[topic] + tiny
                gain = two * products[topic, node] + own - weight * norm[topic] / total
                growth = log_mass[topic] + weight / (total + np.float32(0.5) * weight) / two
                scores[topic] = (
                    tightness * gain / (total + weight)
                    + unevenness * weight * growth
                    + pull[topic, node]
                )
            norm_left = norm[old] - two * products[old, node] + own
            left = max(mass[old] - weight, tiny)
            log_left = np.log(left)
            scores[old] = (
                tightness * (norm[old] / mass[old] - norm_left / left)
                + unevenness * weight * (log_left + weight / (two * left + weight))
                + pull[old, node]
                - coupling[node, node]
            )

            top = scores[old]
            for topic in range(topics):
                top = max(top, scores[topic])
            running = zero
            for topic in range(topics):
                behind = (scores[topic] - top) * coldness
                if behind > -7:
                    running += np.exp(behind)
                scores[topic] = running
            target = draws[step, node] * running
            new = 0
            while new < topics - 1 and scores[new] <= target:
                new += 1
            if new == old:
                continue

            labels[node] = new
            norm[old], mass[old], log_mass[old] = norm_left, left, log_left
            norm[new] += two * products[new, node] + own
            mass[new] += weight
            log_mass[new] = np.log(mass[new])
            members[old] -= 1
            members[new] += 1
            for other in range(nodes):
                products[old, other] -= gram[node, other]
            for other in range(nodes):
                products[new, other] += gram[node, other]
            for other in range(nodes):
                pull[old, other] -= coupling[node, other]
            for other in range(nodes):
                pull[new, other] += coupling[node, other]
