"""Pictures to be judged."""

import io
from pathlib import Path

from topicloom.errors import TopicloomError

SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff"}
_LONGEST_SIDE = 1600
_MOST_PIXELS = 85_000_000


def read(path: Path) -> bytes:
    """Upright, no larger than a screen, and without where and when it was taken."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            is_photo = opened.format in ("JPEG", "MPO")
            opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            image = ImageOps.exif_transpose(opened).convert("RGB" if is_photo else "RGBA")
    except Image.DecompressionBombError as error:
        raise TopicloomError(f"{path.name} is over 85 megapixels. Make it smaller.") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise TopicloomError(
            f"{path.name} cannot be read as a picture. Save it as PNG or JPEG, or take it out."
        ) from error
    image.info.clear()
    image.save(file := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=90)
    return file.getvalue()
