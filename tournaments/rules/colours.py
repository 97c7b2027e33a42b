"""The venue's colour, and the colours of its chips."""

import re

from tournaments.rules.errors import invalid
from tournaments.rules.parsing import quoted

CHIP_COLOURS = {
    "white": "#f4f4f0",
    "red": "#d5342c",
    "blue": "#2c62d0",
    "green": "#1f9a50",
    "black": "#17191a",
    "purple": "#8745c4",
    "yellow": "#f2d22e",
    "orange": "#f08a24",
    "pink": "#f291bc",
    "grey": "#90969a",
    "brown": "#83552f",
    "light blue": "#86cdf0",
    "gold": "#cfa53a",
}
# The palest text on a TV has a contrast of 4.5 on a background of this luminance.
_BRIGHTEST = 0.06


def check_colour(colour: str) -> str:
    if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise invalid("colour", f"{quoted(colour)} is not a colour. Write it like #7a1f2b.")
    return colour.lower()


def backdrop(colour: str) -> str:
    """The colour, darkened until pale text can be read on it.

    >>> backdrop("#12402f"), backdrop("#ffffff")
    ('#12402f', '#444444')
    """
    channels = [float(byte) for byte in bytes.fromhex(colour[1:])]
    while luminance(channels) > _BRIGHTEST:
        channels = [channel * 0.98 for channel in channels]
    return "#" + bytes(map(int, channels)).hex()


def luminance(channels: list[float]) -> float:
    """The relative luminance of a colour, as WCAG 2 defines it."""
    parts = (channel / 255 for channel in channels)
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
