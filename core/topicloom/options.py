"""Settings that describe themselves. Forms, commands and a run's record all come from them."""

from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Self

from topicloom.errors import TopicloomError, require_choice


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    kind: type
    label: str
    help: str
    least: float = 0
    most: float = 0
    choices: tuple[str, ...] = ()

    def checked(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        if self.kind is str:
            spelled = {choice.casefold(): choice for choice in self.choices}
            value = spelled.get(str(value).casefold(), str(value))
            if self.choices:
                require_choice(self.name, value, self.choices)
            return value
        whole = self.kind is int
        given: Any = value
        if (
            not isinstance(value, Integral if whole else Real)
            or not self.least <= given <= self.most
        ):
            raise TopicloomError(
                f"“{self.name}” must be a {'whole ' * whole}number from {self.least:,} to "
                f"{self.most:,}, not {value!r}."
            )
        return self.kind(value)


SEED = Option("seed", 0, int, "Seed", "The same seed gives the same topics.", 0, 2**31 - 1)


def option(default: Any, *description: Any, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"description": description, "choices": choices})


@dataclass(frozen=True)
class Options:
    @classmethod
    def options(cls) -> list[Option]:
        return [
            replace(
                Option(f.name, f.default, *f.metadata["description"]), choices=f.metadata["choices"]
            )
            for f in fields(cls)
        ]

    @classmethod
    def checked(cls, model: str, given: dict[str, Any]) -> Self:
        options = {option.name: option for option in cls.options()}
        for name in given:
            require_choice(f"{model} setting", name, options)
        return cls(**{name: options[name].checked(given[name]) for name in given})
