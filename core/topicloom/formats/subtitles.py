"""WebVTT and SRT: a turn for each cue, or for each voice in it."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from topicloom.errors import TopicloomError
from topicloom.formats.table import Table
from topicloom.formats.transcripts import split_speaker
from topicloom.jobs import Job

_CLOCK = r"(?:\d+:)?\d\d?:\d\d?(?:[.,]\d{1,3})?"
TIMING = re.compile(rf"(?:^|\r)[ \t]*({_CLOCK})[ \t]*-->[ \t]*({_CLOCK})", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?[ \t]+([^>]*)>")
_MARKUP = re.compile(
    rf"</?(?:[biuvc]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<{_CLOCK}>|\{{\\[^{{}}]*\}}", re.IGNORECASE
)
_NEW_VOICE = re.compile(r"(?:-|>>)\s+|-(?=[^\W\d])")


def read(path: Path, content: str, job: Job) -> Table:
    table, speaker = Table(path, ["speaker", "text", "time", "end"]), ""
    lines = re.split(r"\r\n?|\n", content)
    cues = [at for at, line in enumerate(lines) if TIMING.match(line)]
    _require_timings(path, lines, set(cues))
    for at, following in zip(cues, [*cues[1:], len(lines)], strict=False):
        job.check()
        timing, body = TIMING.findall(lines[at])[0], _body(lines, at, following)
        times = dict(zip(("time", "end"), (t.replace(",", ".") for t in timing), strict=True))
        for name, text in list(_voices(body)) or [(None, "")]:
            speaker = speaker if name is None else name
            table.add(f"line {at + 1}", {"speaker": speaker, "text": text} | times)
    return table


def _require_timings(path: Path, lines: list[str], cues: set[int]) -> None:
    for at, line in enumerate(lines):
        if at not in cues and re.match(r"\s*\d[\d:.,\w]*\s*-+>", line):
            raise TopicloomError(
                f"The times at line {at + 1} of {path.name} cannot be read. Write them as "
                "00:01:02.500 --> 00:01:04.000."
            )


def _body(lines: list[str], at: int, following: int) -> list[str]:
    """The lines of a cue, without the notes and the next cue's name that come after them."""
    body = [line.strip() for line in lines[at + 1 : following]]
    if following < len(lines) and body and (body[-1].isdecimal() or body[-2:-1] == [""]):
        body.pop()
    blocks = "\n".join(body).split("\n\n")
    later = [each for each in blocks[1:] if not re.match(r"\s*(NOTE|STYLE|REGION)\b", each)]
    return [line for block in blocks[:1] + later for line in block.split("\n") if line]


def _voices(body: list[str]) -> Iterator[tuple[str | None, str]]:
    """Each speaker and their words. None is whoever spoke last, and "" is someone else."""
    name: str | None = None
    words: list[str] = []
    for line in body:
        pieces = _VOICE.split(line)
        for voice, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            text = html.unescape(_MARKUP.sub("", piece)).strip()
            if voice is None:
                dash = _NEW_VOICE.match(text)
                text = text[dash.end() :] if dash else text
                named = split_speaker(text, strict=True) if dash or not words else None
                voice, text = named or ("" if dash else None, text)
            if voice is not None:
                if words:
                    yield name, " ".join(words)
                name, words = html.unescape(voice).strip(), []
            words += [text] * bool(text)
    if words:
        yield name, " ".join(words)
