"""A share card as a PNG."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tournaments.printing.fonts import FONTS, Fonts
from tournaments.web.seasons.presenters.share_card import ShareCard

WIDTH, MARGIN, HEAD, LINE = 1080, 64, 230, 70
MOST_LINES = 20
_FELT, _STRIPE, _BRASS, _WHITE, _MUTED = "#10281f", "#17362a", "#e3bd5f", "#f1f5f1", "#a9c0b4"


def picture(card: ShareCard, venue: str = "", fallback_fonts: Sequence[Path] = ()) -> bytes:
    lines, fonts = card.lines[:MOST_LINES], Fonts(map(str, fallback_fonts))
    others = card.others + len(card.lines) - len(lines)
    image = Image.new("RGB", (WIDTH, HEAD + LINE * len(lines) + 110), _FELT)
    draw, right = ImageDraw.Draw(image), WIDTH - MARGIN

    def write(
        text: str, x: float, y: float, size: int, colour: str, room: float, style: str = "lm"
    ) -> float:
        """Shrinks the text, and then cuts it, to fit. Returns its width."""
        path = fonts.file_for(text, FONTS / f"DejaVuSans{'-Bold' * ('b' in style)}.ttf")
        font = ImageFont.truetype(path, size)
        if (wide := font.getlength(text)) > room:
            font = ImageFont.truetype(path, max(int(size * room / wide), size * 2 // 3))
        while font.getlength(text) > room and len(text) > 1:
            text = f"{text[:-2]}…"
        draw.text((x, y), text, colour, font, style[:2])
        return font.getlength(text)

    write(card.title, MARGIN, 90, 56, _WHITE, right - MARGIN, "lmb")
    write(card.subtitle, MARGIN, 156, 32, _MUTED, right - MARGIN)
    draw.line([MARGIN, HEAD - 24, right, HEAD - 24], _BRASS, 3)
    for index, (rank, name, figures) in enumerate(lines):
        top = HEAD + LINE * index
        if index % 2 == 0:
            draw.rounded_rectangle([MARGIN - 16, top, right + 16, top + LINE], 10, _STRIPE)
        leads = rank == lines[0][0]
        colour, y, bold = _BRASS if leads else _WHITE, top + LINE / 2, "b" * leads
        write(rank, MARGIN + 90, y, 32, _BRASS if leads else _MUTED, 100, f"rm{bold}")
        taken = write(figures, right, y, 32, colour, 430, f"rm{bold}")
        write(name, MARGIN + 120, y, 36, colour, right - MARGIN - 150 - taken, f"lm{bold}")
    foot = image.height - 55
    write(card.and_more(others) if others else "", MARGIN, foot, 26, _MUTED, 300)
    write(venue, right, foot, 26, _MUTED, 620, "rm")
    content = BytesIO()
    image.save(content, "PNG")
    return content.getvalue()
