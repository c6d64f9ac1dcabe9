"""Ways to colour a map. Each comes with its legend, and has marks so that colour is not alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from topicloom.arrays import Array, Floats, Ints, largest, normalised
from topicloom.colours import channels, topic_colour
from topicloom.wording import counted, percent

_SLATE, _BLUE, _ORANGE = "#6b7a99", "#0072b2", "#e07b00"
_MOST_KEYS = 20
PATH_LENGTH = 30


@dataclass(frozen=True)
class Key:
    colour: str
    mark: str
    text: str


@dataclass(frozen=True)
class Scale:
    """A ramp of colours, each at a strength, with words for its two ends."""

    stops: tuple[tuple[str, float], ...]
    low: str
    high: str


@dataclass(frozen=True, eq=False)
class Layer:
    title: str
    note: str
    colours: list[str]  # For each node, as are the next three.
    strengths: Floats  # From 0, the background, to 1.
    marks: list[str]
    details: list[str]
    keys: list[Key] = field(default_factory=list)
    scale: Scale | None = None
    dots: Floats | None = None  # Areas up to 1, which stand in for marks that do not fit.
    path: list[int] = field(default_factory=list)  # Nodes by index.

    def blank(self, note: str) -> Layer:
        empty = [""] * len(self.marks)
        return Layer("Nothing to show", note, self.colours, 0 * self.strengths, empty, empty)

    def fills(self, background: str) -> Ints:
        return blend(self.colours, self.strengths, background)


def blend(colours: Sequence[str], strengths: Array, background: str) -> Ints:
    """Red, green and blue for each colour at its strength."""
    ground, full = np.array(channels(background)), np.array([channels(c) for c in colours])
    return np.asarray(ground + (full - ground) * strengths[:, None] + 0.5, np.uint8)


def _ramp(colour: str, low: str, high: str) -> Scale:
    return Scale(((colour, 0.05), (colour, 1)), low, high)


def _stretched(values: Floats, low: float, high: float) -> Floats:
    return np.asarray(0.05 + 0.95 * ((values - low) / max(high - low, 1e-9)).clip(0, 1))


def counts(sizes: Ints, distances: Floats) -> Layer:
    return Layer(
        "Likeness to neighbours",
        "A number is the node's count of sentences. Where numbers do not fit, a dot's area shows "
        f"it: the largest is {sizes.max():,}.",
        [_SLATE] * len(sizes),
        _stretched(distances, *np.quantile(distances, [0.02, 0.98])),
        [f"{size:,}" for size in sizes.tolist()],
        [""] * len(sizes),
        scale=_ramp(_SLATE, "Alike", "Unlike"),
        dots=sizes / sizes.max(initial=1),
    )


def groups(title: str, table: Ints, ids: list[int], names: list[str]) -> Layer:
    """`table` counts the sentences of each node (row) that come from each group's texts."""
    leaders, shares = table.argmax(axis=1), normalised(table).max(axis=1)
    led = np.bincount(leaders[shares > 0], minlength=len(ids))
    listed = np.sort(largest(led, min(_MOST_KEYS, int((led > 0).sum()))))
    unlisted = int((led > 0).sum()) - len(listed)
    each = list(zip(leaders.tolist(), shares.tolist(), strict=True))
    return Layer(
        title,
        "The commonest at each node, fainter where mixed."
        + f" Point at a node for {unlisted} more." * bool(unlisted),
        [topic_colour(ids[leader]) for leader, _ in each],
        np.where(shares > 0, 0.15 + 0.85 * shares, 0),
        [str(ids[leader]) if share and ids[leader] else "" for leader, share in each],
        [f"{names[leader]}: {percent(share)}" if share else "" for leader, share in each],
        [Key(topic_colour(ids[at]), str(ids[at] or ""), names[at]) for at in listed],
    )


def means(title: str, values: Floats, written: Callable[[float], str], marked: bool) -> Layer:
    """`values` is NaN for a node that has none."""
    known = ~np.isnan(values)
    low, high = np.quantile(values[known], [0.02, 0.98]) if known.any() else (1, 1)
    texts = [written(value) if value == value else "" for value in values.tolist()]
    return Layer(
        title,
        "The mean over each node's sentences.",
        [_BLUE] * len(values),
        np.where(known, _stretched(values, low, high), 0),
        texts if marked else [""] * len(values),
        [text and f"Mean: {text}" for text in texts],
        scale=_ramp(_BLUE, f"≤ {written(low)}", f"≥ {written(high)}"),
    )


def difference(first: Ints, second: Ints, names: tuple[str, str]) -> Layer:
    """Compares the shares of two groups' sentences that each node has."""
    total = first.sum() + second.sum()
    # Four sentences are added in the groups' proportion, so that a nearly empty node stays pale.
    ratios = np.log2((first / first.sum() + 4 / total) / (second / second.sum() + 4 / total))
    return Layer(
        f"{names[0]} (+) against {names[1]} (–)",
        "Which group gives a node more of its sentences. Full colour is four times as much.",
        [_ORANGE if ratio > 0 else _BLUE for ratio in ratios.tolist()],
        (np.abs(ratios) / 2).clip(0, 1),
        ["+" if ratio > 0.6 else "–" if ratio < -0.6 else "" for ratio in ratios.tolist()],
        [
            f"{names[0]}: {a:,} ({a / first.sum():.1%}) · "
            f"{names[1]}: {b:,} ({b / second.sum():.1%})"
            for a, b in zip(first.tolist(), second.tolist(), strict=True)
        ],
        scale=Scale(((_BLUE, 1), (_BLUE, 0), (_ORANGE, 1)), "–", "+"),
    )


def activation(title: str, shares: Floats, winners: Ints, around: int = 0) -> Layer:
    """Where some sentences lie, and the path through those around one of them."""
    first = max(0, min(around - PATH_LENGTH // 2, len(winners) - PATH_LENGTH))
    path = winners[first : first + PATH_LENGTH].tolist()
    note = "Colour shows how strongly each node is activated."
    if len(winners) > 1:
        part = f"sentences {first + 1:,} to {first + len(path):,} of {len(winners):,}"
        whole = f"its {counted(len(path), 'sentence')}"
        note += f" From the ring, the line follows {whole if len(path) == len(winners) else part}."
    texts = [percent(share) if share else "" for share in shares.tolist()]
    return Layer(
        title,
        note,
        [_ORANGE] * len(shares),
        np.sqrt(shares / shares.max()),
        [text * (share >= 0.02) for text, share in zip(texts, shares.tolist(), strict=True)],
        [text and f"Activation: {text}" for text in texts],
        scale=Scale(((_ORANGE, 0), (_ORANGE, 1)), "None", percent(float(shares.max()))),
        path=path,
    )
