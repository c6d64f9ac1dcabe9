"""Label Studio's JSON."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from topicloom.formats.platforms.common import answer, as_json, one_label, read_me
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import Work

TAKES_PROPORTIONS = True


def files(work: Work) -> dict[str, str]:
    rows = [work.fields(task) | {"question": work.question} for task in work.tasks]
    view, texts = Element("View"), [name for name in rows[0] if name.startswith("text")]
    SubElement(view, "Header", value="$question")
    for name in texts:
        SubElement(view, "Text", name=name, value=f"${name}")
    for number in [] if work.has_fixed_choices else work.answers:
        SubElement(view, "Header", value=f"{number}.", size="5")
        SubElement(view, "Text", name=f"option_{number}", value=f"$option_{number}")
        if work.kind == "proportions":
            SubElement(view, "Number", name=f"share_{number}", toName=texts[0], min="0", max="100")
    if work.kind != "proportions":
        kind = "multiple" if work.kind == "codes" else "single"
        choices = SubElement(
            view, "Choices", name="answer", toName=texts[0], choice=kind, required="true"
        )
        for each in work.answers:
            SubElement(choices, "Choice", value=each)
    indent(view)
    steps = (
        "Create a project, and paste interface.xml into Labeling Setup > Custom template.",
        "Import tasks.json. When the work is done, export it as JSON.",
    )
    return {
        "tasks.json": as_json([{"data": row} for row in rows]),
        "interface.xml": tostring(view, "unicode") + "\n",
        "README.txt": read_me(work, *steps),
    }


def recognises(table: Table) -> bool:
    return {"data", "annotations"} <= set(table.columns) and not table.rows.names


def _objects(value: Any) -> list[Row]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def answers(table: Table, row: Row) -> Iterator[Row | str]:
    for each in _objects(row.get("annotations")):
        who, said = each.get("completed_by"), {}
        for result in _objects(each.get("result")):
            for value in _objects([result.get("value")]):
                given = next(
                    (value[k] for k in ("choices", "number", "rating") if k in value), None
                )
                if given is not None:
                    said[str(result.get("from_name"))] = one_label(given)
        if each.get("was_cancelled") or not said:
            yield "cancelled" if each.get("was_cancelled") else "not answered"
        else:
            who = who.get("email") or who.get("id") if isinstance(who, dict) else who
            who = f"user {who}" if str(who).isdecimal() else who
            shown = next(iter(_objects([row.get("data")])), {})
            yield answer(shown, row.get("id"), who, each.get("lead_time"), said)
