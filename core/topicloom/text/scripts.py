"""Scripts that put no spaces between words."""

import re

# Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]"
)


def spaced_out(text: str, joiner: str = " ") -> str:
    """Set each unspaced character apart, so that a search finds any run of them."""
    return text if text.isascii() else UNSPACED.sub(f"{joiner}\\g<0>{joiner}", text)
