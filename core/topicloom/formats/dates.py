"""Reading a column of dates, however they are spelled."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from topicloom.errors import AmbiguousDates
from topicloom.jobs import Job

_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|\d\d)\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_SPREADSHEET = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # Days, as Excel counts them.
_UNIX = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")


def read_dates(cells: Sequence[str], day_first: bool | None, job: Job) -> list[date | None]:
    """Each cell's calendar day as written, or None where it has none."""
    spellings = dict.fromkeys(cell.strip() for cell in cells)
    if day_first is None:
        day_first = _is_day_first(list(spellings))
    days = {}
    for spelling in spellings:
        job.check()
        days[spelling] = _day(spelling, day_first)
    return [days[cell.strip()] for cell in cells]


def _is_day_first(spellings: list[str]) -> bool:
    found = [match for match in map(_DAY_AND_MONTH.match, spellings) if match]
    days_first = any(int(match[1]) > 12 for match in found)
    months_first = any(int(match[3]) > 12 for match in found)
    unclear = [match[0] for match in found if 12 >= int(match[1]) != int(match[3]) <= 12]
    if unclear and days_first == months_first:
        raise AmbiguousDates(
            f"A date such as {unclear[0]} could have the day or the month first. Say which "
            "(--day-first or --month-first)."
        )
    return days_first


def _day(spelling: str, day_first: bool) -> date | None:
    try:
        if _ISO.match(spelling):
            return date.fromisoformat(spelling[:10])
        if seconds := _UNIX.fullmatch(spelling):
            return datetime.fromtimestamp(int(seconds[1]), UTC).date()
        if serial := _SPREADSHEET.fullmatch(spelling):
            return date(1899, 12, 30) + timedelta(int(serial[1]))
        day_first = day_first and bool(_DAY_AND_MONTH.match(spelling))
        # The parser fills in what is missing, so year 1 means that no year was given.
        found: datetime = parser.parse(
            spelling, default=datetime.min, dayfirst=day_first, ignoretz=True
        )
    except ValueError, OverflowError:
        return None
    return found.date() if found.year > 1000 else None
