"""Amazon Mechanical Turk's batch files."""

import csv
import html
import io
import re
from collections.abc import Iterator

from topicloom.formats.platforms.common import answer, prefixed, read_me
from topicloom.formats.table import Row, Table
from topicloom.formats.tasks import TOKEN, Work

TAKES_PROPORTIONS = True


def _escaped(text: str) -> str:
    """Cells go into the page as they are, and a file with emoji is refused."""
    text = html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
    text = re.sub(r"\r\n?|\n", "<br>", text)
    # Nor may a cell look like a formula, or like another variable of the template.
    return re.sub(r"\A\s*[-+=@]|\$", lambda found: f"&#{ord(found[0][-1])};", text)


def files(work: Work) -> dict[str, str]:
    rows = [work.fields(task) for task in work.tasks]
    writer = csv.writer(sheet := io.StringIO())
    writer.writerows([list(rows[0]), *(map(_escaped, row.values()) for row in rows)])
    lines = [
        '<script src="https://assets.crowd.aws/crowd-html-elements.js"></script>',
        '<crowd-form answer-format="flatten-objects">',
        f"<h3>{_escaped(work.question)}</h3><p>{_escaped(work.instructions)}</p>",
        f'<input type="hidden" name="{TOKEN}" value="${{{TOKEN}}}">',
        *(f'<blockquote dir="auto">${{{n}}}</blockquote>' for n in rows[0] if n.startswith("text")),
    ]
    options = [_escaped(a) if work.has_fixed_choices else f"${{option_{a}}}" for a in work.answers]
    if work.kind == "proportions":
        field = '<input type="number" name="share_{}" min="0" max="100">'
        lines += [f"<p><label>{field.format(n)}% {o}</label></p>" for n, o in enumerate(options, 1)]
    else:
        several = " multiple" * (work.kind == "codes")
        pairs = zip(map(_escaped, work.answers), options, strict=True)
        choices = "".join(f'<option value="{value}">{shown}</option>' for value, shown in pairs)
        lines.append(
            f'<select name="answer" required{several}><option value=""></option>{choices}</select>'
        )
        lines += [
            f"<p>{a}. {o}</p>" for a, o in zip(work.answers, options, strict=True) if "${" in o
        ]
    steps = (
        "Create a project, and paste template.html into Design Layout.",
        "Ask for about three assignments for each task, and publish a batch with tasks.csv.",
        "When the work is done, download the batch's results as CSV.",
    )
    return {
        "tasks.csv": sheet.getvalue(),
        "template.html": "\n".join([*lines, "</crowd-form>", ""]),
        "README.txt": read_me(work, *steps),
    }


def recognises(table: Table) -> bool:
    return "WorkerId" in table.columns and any(n.startswith("Answer.") for n in table.columns)


def answers(table: Table, row: Row) -> Iterator[Row | str]:
    if row.get("AssignmentStatus", "").casefold() == "rejected":
        yield "rejected"
        return
    said = {name: v for name, v in prefixed(row, "Answer.").items() if name != TOKEN}
    yield answer(
        prefixed(row, "Input."),
        row.get("HITId"),
        row["WorkerId"],
        row.get("WorkTimeInSeconds"),
        said,
    )
