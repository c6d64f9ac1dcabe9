"""A question as it leaves the project: nothing but what is to be judged."""

from dataclasses import dataclass

from topicloom.records import Category

TOKEN = "topicloom_task"  # The column by which an answer finds its way back.


@dataclass(frozen=True)
class Task:
    token: str  # Random, so that it tells nothing, not even the text's id.
    texts: list[str]
    choices: list[Category]
    image: bytes | None = None


@dataclass(frozen=True)
class Work:
    title: str
    kind: str  # Of the round.
    question: str
    instructions: str
    tasks: list[Task]

    @property
    def width(self) -> int:
        return len(self.tasks[0].choices)

    @property
    def has_fixed_choices(self) -> bool:
        return self.kind not in ("study", "proportions")

    @property
    def answers(self) -> list[str]:
        """What can be chosen. Where each task has its own options, they go by number."""
        if self.has_fixed_choices:
            return [each.name for each in self.tasks[0].choices]
        return [str(n) for n in range(1, self.width + 1)]

    def fields(self, task: Task) -> dict[str, str]:
        names = ["text_a", "text_b"] if len(task.texts) == 2 else ["text"]
        found = {TOKEN: task.token} | dict(zip(names, task.texts, strict=True))
        for number, each in enumerate([] if self.has_fixed_choices else task.choices, 1):
            found[f"option_{number}"] = each.name + f" ({each.hint})" * bool(each.hint)
        return found

    def as_text(self, task: Task) -> str:
        """For tools that show one text and nothing else."""
        options = [] if self.has_fixed_choices else task.choices
        texts = [f"{mark}: {text}" for mark, text in zip("AB", task.texts, strict=False)]
        parts = texts if len(texts) == 2 else task.texts
        return "\n\n".join(
            filter(None, [*parts, *(f"{n}. {c.name}" for n, c in enumerate(options, 1))])
        )
