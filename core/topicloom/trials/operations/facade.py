"""`Project.models`: comparing runs, and choosing settings. See docs/comparing.md."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from topicloom.formats.operations import export
from topicloom.formats.reading import File, full_path
from topicloom.jobs import Job
from topicloom.store import fits
from topicloom.topics.operations import catalogue
from topicloom.topics.operations.catalogue import Which
from topicloom.topics.operations.shelf import Shelf
from topicloom.topics.run import Run
from topicloom.trials.results import ALPHAS, ARMS, Curves, Scored

if TYPE_CHECKING:
    from topicloom.trials.relations import Difference


class Models:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._store = shelf, shelf.store

    def run(self, which: Which = None) -> Run:
        return catalogue.run_of(self._shelf, catalogue.find(self._shelf, which))

    def use(self, which: Which) -> None:
        """Make it the current run, with the topic names and steering that it last had."""
        catalogue.use(self._shelf, which)

    def rename(self, which: Which, name: str) -> None:
        catalogue.rename(self._shelf, which, name)

    def delete(self, which: Which) -> None:
        fits.hide(self._store, catalogue.find(self._shelf, which).number)

    def repeat(self, which: Which = None, job: Job | None = None) -> float:
        return catalogue.repeat(self._shelf, which, job or Job())

    def difference(self, first: Which, second: Which = None) -> Difference:
        from topicloom.trials.relations import between

        return between(self.run(first), self.run(second))

    def compare(
        self,
        models: Sequence[str] = (),
        topics: Sequence[int] = (),
        against: str | None = None,
        quick: bool = False,
        job: Job | None = None,
    ) -> list[Scored]:
        """Every run, or else a run for each of these models and counts."""
        from topicloom.trials.operations import measuring, running

        shelf, job, found = self._shelf, job or Job(), []
        if against:
            running.labels_in(shelf, against, job)
        for each in (
            measuring.fitted(shelf, models, topics, job)
            if models or topics
            else fits.listed(self._store)
        ):
            found.append(measuring.scored(shelf, each, against, not quick, job))
        return found

    def search(
        self,
        topics: Sequence[int] | None = None,
        alphas: Sequence[float] = ALPHAS,
        folds: int = 10,
        iterations: int = 300,
        job: Job | None = None,
    ) -> Curves:
        from topicloom.trials.operations import curves

        return curves.search(self._shelf, topics, alphas, folds, iterations, job or Job())

    def simulate(
        self,
        column: str,
        arms: Sequence[tuple[str, str]] = ARMS,
        answers: int = 200,
        error: float = 0,
        repeats: int = 3,
        job: Job | None = None,
    ) -> Curves:
        from topicloom.trials.operations import curves

        return curves.simulate(self._shelf, column, arms, answers, error, repeats, job or Job())

    def experiments(
        self,
        column: str,
        pairs: int = 50,
        repeats: int = 10,
        iterations: int = 1000,
        job: Job | None = None,
    ) -> list[dict[str, Any]]:
        from topicloom.trials.operations import curves

        return curves.experiments(self._shelf, column, pairs, repeats, iterations, job or Job())

    def write(self, rows: Sequence[dict[str, Any]], path: File) -> None:
        columns = list(rows[0]) if rows else []
        export.write(self._store, full_path(path), columns, [list(row.values()) for row in rows])
