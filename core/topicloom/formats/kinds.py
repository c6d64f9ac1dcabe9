"""What a file is, by its content. People rename files, and programs mislabel them."""

import zipfile
from pathlib import Path

from topicloom.errors import TopicloomError

MOST_BYTES = 1 << 30
MOST_UNPACKED = 2 << 30
MOST_MEMBERS = 200_000
DOCUMENTS = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}

_STARTS = {
    b"\x1f\x8b": "gzip",
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"\xd0\xcf\x11\xe0": "sheet",
    b"PAR1\x15": "parquet",
    b"SQLite format 3\0": "project",
    b"%PDF-": "pdf",
}
_MEMBERS = {"xl/workbook.xml": "sheet", "xl/workbook.bin": "sheet", "word/document.xml": "word"}


def kind_of(path: Path) -> str:
    if path.is_dir():
        return "folder"
    if path.stat().st_size > MOST_BYTES:
        raise TopicloomError(f"{path.name} is over 1 GB. Split it and import the parts.")
    with path.open("rb") as file:
        start = file.read(600)
    if start.startswith(b"{\\rtf"):
        raise TopicloomError(f"{path.name} is in Rich Text Format. Save it as .docx or plain text.")
    kind = next((kind for mark, kind in _STARTS.items() if start.startswith(mark)), None)
    if kind == "zip":
        return _kind_of_zip(path)
    opening = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    is_page = opening.startswith((b"<!doctype html", b"<html", b"<table"))
    return kind or ("html" if is_page else DOCUMENTS.get(path.suffix.lower(), "text"))


def _kind_of_zip(path: Path) -> str:
    """Workbooks and Word files are archives too, and have the same limits."""
    try:
        with zipfile.ZipFile(path) as archive:
            members, names = archive.infolist(), set(archive.namelist())
            require_small(path, sum(member.file_size for member in members), len(members))
            if "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(200):
                return "sheet"
    except zipfile.BadZipFile as error:
        raise damaged(path) from error
    if names & {"mimetype", "[Content_Types].xml"} and not names & _MEMBERS.keys():
        raise TopicloomError(
            f"{path.name} is of a kind that cannot be read. Save it as .docx, .xlsx or PDF."
        )
    return next((kind for name, kind in _MEMBERS.items() if name in names), "zip")


def require_small(path: Path, size: int, members: int) -> None:
    if size > MOST_UNPACKED or members > MOST_MEMBERS:
        raise TopicloomError(
            f"{path.name} unpacks to over 2 GB or {MOST_MEMBERS:,} files. Import it in parts."
        )


def damaged(path: Path) -> TopicloomError:
    return TopicloomError(
        f"{path.name} is damaged, or locked with a password. Open it and save it again without one."
    )
