"""Run each model once on made-up data, so that numba has compiled it before anyone waits."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from topicloom.jobs import Job
from topicloom.project import Project
from topicloom.topics import guided
from topicloom.topics.fitting import Evidence
from topicloom_resources import SAMPLES

with tempfile.TemporaryDirectory() as folder, Project(Path(folder, "sample")) as project:
    project.import_file(SAMPLES["texts"])
    first, second = project.texts([1, 2])
    project.label_pair(first.id, second.id, same=True)
    for model in ("lda", "rtm", "clda"):
        project.fit(model, topics=3, iterations=4)
    project.predict([first.text])
    project.models.search([2], [0.1], folds=2, iterations=4)

# Random vectors stand in for the encoder, which is downloaded only when it is asked for.
rng = np.random.default_rng(0)
vectors, counts = rng.standard_normal((300, 64), np.float32), rng.poisson(0.1, (300, 50))
space = guided.prepare(vectors, csr_array(counts.astype(np.float32)), None, 0, Job())
guided.fit(space, None, Evidence(), None, rng, Job())
