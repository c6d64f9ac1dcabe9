"""A PDF's paragraphs, without running heads, and joined again across pages and columns."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from topicloom.errors import TopicloomError
from topicloom.formats import kinds
from topicloom.jobs import Job

_MARGIN = 0.08  # Of a page's height.


def _boxes(path: Path, job: Job) -> Iterator[tuple[int, str, bool]]:
    """Each block's page and text, and whether it lies in a margin."""
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTTextContainer

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    pages = extract_pages(path, laparams=LAParams(line_margin=0.6))
    while True:
        job.check()
        try:
            page = next(pages, None)
        except Exception as error:  # Its parsers raise many kinds.
            raise kinds.damaged(path) from error
        if page is None:
            return
        for box in page:
            lines = box.get_text() if isinstance(box, LTTextContainer) else ""
            text = " ".join(re.sub(r"(?<=[^\W\d])-\n(?=[a-zà-ÿа-я])", "", lines).split())
            text = re.sub("[\ufb00-\ufb06]", lambda ligature: normalize("NFKC", ligature[0]), text)
            if any(map(str.isalpha, text)):
                yield page.pageid, text, min(box.y1, page.height - box.y0) < _MARGIN * page.height


def paragraphs(path: Path, job: Job) -> list[tuple[str, str]]:
    boxes, found = list(_boxes(path, job)), list[tuple[str, str]]()
    heads = Counter(re.sub(r"\d+", "", text) for _, text, is_outer in boxes if is_outer)
    for page, text, is_outer in boxes:
        if is_outer and heads[re.sub(r"\d+", "", text)] > 1:
            continue
        if (
            found
            and text[0].islower()
            and re.search(r"[\w,;]$", found[-1][1])
            and len(found[-1][1]) > 40
        ):
            found[-1] = found[-1][0], f"{found[-1][1]} {text}"
        else:
            found.append((str(page), text))
    if not found:
        raise TopicloomError(
            f"{path.name} has only pictures of text, if any. Run it through text recognition first."
        )
    return found
