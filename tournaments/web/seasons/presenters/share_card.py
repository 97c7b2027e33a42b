"""A night's results or the standings as a card to share, in words and as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tournaments.models import Night
from tournaments.printing.fonts import FONTS, Fonts
from tournaments.rules.money import format_money
from tournaments.rules.words import grouped, speaking_to_players, tr, tr_count
from tournaments.services.seasons.standings import Standings
from tournaments.web.core.times import short_date
from tournaments.web.seasons.presenters.standings_page import night_table
from tournaments.web.seasons.presenters.standings_table import shown_points, standings_title

MOST_LINES = 60
WIDTH, MARGIN, HEAD, LINE = 1080, 64, 230, 70
MOST_PICTURED = 20
_FELT, _STRIPE, _BRASS, _WHITE, _MUTED = "#10281f", "#17362a", "#e3bd5f", "#f1f5f1", "#a9c0b4"


@dataclass(frozen=True)
class ShareCard:
    """The card contains no link, so it stays useful after the server is switched off."""

    title: str
    subtitle: str
    lines: list[tuple[str, str, str]]  # rank, name and figures
    others: int = 0  # who did not fit
    locale: str = "en"

    def and_more(self, others: int) -> str:
        with speaking_to_players(self.locale):
            return tr("and {others} more", others=grouped(others))

    @property
    def text(self) -> str:
        lines = (f"{rank} {name}{f' – {more}' * bool(more)}" for rank, name, more in self.lines)
        rest = [self.and_more(self.others)] if self.others else []
        return "\n".join([self.title, self.subtitle, "", *lines, *rest])


def standings_card(standings: Standings, locale: str) -> ShareCard:
    season, lines = standings.season, []
    with speaking_to_players(locale):
        subtitle = standings_title(standings)
        if season.best:
            subtitle += " " + tr("(best {nights})", nights=season.best)
        for line in standings.lines[:MOST_LINES]:
            score = shown_points(line.score, locale)
            if not line.rank:
                score += " " + tr(
                    "({played} of {least} nights)", played=line.played, least=season.min_played
                )
            name = standings.players[line.player].public_name
            lines.append((f"{line.rank}." if line.rank else "–", name, score))
        return ShareCard(season.name, subtitle, lines, len(standings.lines) - len(lines), locale)


def night_card(night: Night, locale: str) -> ShareCard:
    lines = []
    with speaking_to_players(locale):
        for row in night_table(night, locale, best=MOST_LINES).rows[:MOST_LINES]:
            figures = [
                format_money(row.won, night.currency, locale) if row.won else "",
                tr("{points} pts", points=row.points) if row.points else "",
                f"{row.knockouts} KO" if row.knockouts else "",
            ]
            lines.append((row.place, row.name, ", ".join(filter(None, figures))))
        players = tr_count("{count} player", "{count} players", night.players)
        subtitle = f"{short_date(night.played_at, 'year')}, {players}"
        return ShareCard(night.name, subtitle, lines, night.players - len(lines), locale)


def picture(card: ShareCard, venue: str = "", fallback_fonts: Sequence[Path] = ()) -> bytes:
    lines, fonts = card.lines[:MOST_PICTURED], Fonts(map(str, fallback_fonts))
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
