"""Every method behind one call."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from topicloom.crowd.judgments import Estimate
from topicloom.crowd.methods import confusion, mbcc, pools, robust, votes
from topicloom.crowd.settings import LABELS, METHODS, PROPORTIONS
from topicloom.crowd.task import Task
from topicloom.errors import require_choice

_CALLS: dict[str, dict[str, Callable[[Task], Estimate]]] = {
    LABELS: {
        "ibcc": confusion.variational,
        "ibcc-gibbs": confusion.gibbs,
        "dawid-skene": confusion.dawid_skene,
        "weighted": votes.weighted,
        "plurality": votes.plurality,
        "threshold": votes.threshold,
    },
    PROPORTIONS: {
        "robust": robust.robust,
        "mbcc": mbcc.mbcc,
        "ibcc": mbcc.ibcc,
        "linear": pools.linear,
        "logarithmic": pools.logarithmic,
        "median": pools.median,
        "sum": pools.sum_rule,
        "product": pools.product_rule,
        "uniform": pools.uniform,
    },
}


def method_for(task: Task, name: str | None) -> str:
    kind = LABELS if task.judgments.are_labels else PROPORTIONS
    name = (name or next(iter(METHODS[kind]))).casefold()
    require_choice(f"method for {kind} called", name, METHODS[kind])
    return name


def estimate(task: Task, method: str | None = None) -> Estimate:
    """An item with a known answer has that answer, and one that nobody judged has zeros."""
    judgments, method = task.judgments, method_for(task, method)
    found = Estimate(np.zeros_like(judgments.known))
    if len(judgments.items):
        found = _CALLS[LABELS if judgments.are_labels else PROPORTIONS][method](task)
    unjudged = judgments.coverage == 0
    undecided = unjudged | found.undecided if len(found.undecided) else unjudged
    shares = judgments.anchored(np.where(unjudged[:, None], 0, found.shares))
    return replace(found, shares=shares, undecided=undecided & ~judgments.is_known)
