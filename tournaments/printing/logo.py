"""Turns an uploaded picture into a small PNG that is safe to store and print."""

from io import BytesIO

from PIL import Image, ImageOps

from tournaments.files.capped import OverCapError, in_a_child
from tournaments.rules.errors import invalid

MAX_LOGO_BYTES = 1024 * 1024
MAX_LOGO_SIDE = 4_000
STORED_SIDE = 600
FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
TOO_WIDE = f"The logo can be at most {MAX_LOGO_SIDE:,} pixels each way. Save a smaller copy."


def clean_logo(upload: bytes) -> bytes:
    if len(upload) > MAX_LOGO_BYTES:
        raise invalid("logo", "The logo can be at most 1 MB. Save a smaller copy.")
    try:
        return in_a_child(_shrunk, upload=upload)
    except OverCapError:
        cause = "The logo takes too much memory or time to open. Save a smaller copy."
        raise invalid("logo", cause) from None


def _shrunk(upload: bytes) -> bytes:
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as image:
            # Checked before decoding: a small file can unpack to gigabytes.
            if max(image.size) > MAX_LOGO_SIDE:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            picture = image.convert("RGBA")
            image.close()  # frees a full-size copy before shrinking makes another
    except Image.DecompressionBombError:
        raise invalid("logo", TOO_WIDE) from None
    except (OSError, SyntaxError, ValueError):
        raise invalid("logo", "The logo must be a whole PNG, JPEG, GIF or WebP picture.") from None
    picture.thumbnail((STORED_SIDE, STORED_SIDE))
    picture.info.clear()
    stored = BytesIO()
    picture.save(stored, "PNG")
    return stored.getvalue()
