"""HTML pages that need nothing beside them."""

import base64
from functools import cache
from typing import TYPE_CHECKING, Any

from topicloom.colours import topic_colour
from topicloom.formats.tasks import TOKEN, Work
from topicloom.records import SLICE_KEYS, VOTES
from topicloom.text.scripts import is_right_to_left, with_isolated_quotes

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _templates() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("topicloom_resources", "pages")
    found = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    found.filters["direction"] = lambda text: "rtl" if is_right_to_left(text) else "ltr"
    found.filters["quotes"] = with_isolated_quotes
    return found


def render(name: str, **values: Any) -> str:
    return _templates().get_template(name).render(values)


def data_address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def batch(work: Work, person: str) -> str:
    tasks = [
        {
            "token": task.token,
            "texts": task.texts,
            "image": task.image
            and data_address(task.image, "png" if task.image[1:4] == b"PNG" else "jpeg"),
            "choices": [
                [
                    each.name,
                    each.hint,
                    topic_colour(n if each.topic is None else each.topic),
                    each.topic,
                ]
                for n, each in enumerate(task.choices, 1)
            ],
        }
        for task in work.tasks
    ]
    fixed = {"column": TOKEN, "letters": SLICE_KEYS, "votes": VOTES, "person": person}
    return render(
        "batch.html",
        work=work,
        batch=fixed | {"kind": work.kind, "title": work.title, "tasks": tasks},
    )
