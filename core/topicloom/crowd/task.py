"""One aggregation: the judgments, the settings, and who can be trusted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicloom.arrays import Floats
from topicloom.crowd import honesty, skill
from topicloom.crowd.judgments import Judgments, Screening
from topicloom.crowd.settings import Settings
from topicloom.jobs import Job


@dataclass(frozen=True, eq=False)
class Task:
    judgments: Judgments
    settings: Settings
    job: Job

    @cached_property
    def screening(self) -> Screening:
        screen = skill.screen if self.judgments.are_labels else honesty.screen
        return screen(self.judgments, self.job)

    @cached_property
    def weights(self) -> Floats:
        """Each judgment has its person's."""
        return self.screening.weights.astype(np.float32)[self.judgments.people]

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.settings.seed)
