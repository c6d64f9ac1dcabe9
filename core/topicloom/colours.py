"""Colours that mean the same in the window and in exported pictures."""

# Okabe and Ito's colours for colour-blind readers, then Paul Tol's. A number always goes with them.
_TOPIC_COLOURS = (
    "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #ddcc77 #7a68c9 #44aa99 #aa4499 "
    "#999933 #cc6677 #77aadd #ee8866 #117733 #ffaabb #99ddff #bbcc33 #a5365f #44bb99"
)


def topic_colour(topic_id: int) -> str:
    """Grey for no topic, and for one that is still forming."""
    colours = _TOPIC_COLOURS.split()
    return colours[(topic_id - 1) % len(colours)] if topic_id > 0 else "#8d95a6"


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def ink_on(red: float, green: float, blue: float) -> str:
    return "#10141d" if 0.3 * red + 0.59 * green + 0.11 * blue > 122 else "#ffffff"
