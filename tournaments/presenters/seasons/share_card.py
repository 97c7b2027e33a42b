"""Results or standings in a few short lines, to paste into a chat or to draw as a picture."""

from dataclasses import dataclass

from django.utils.timezone import localtime

from tournaments.models import Night
from tournaments.presenters.seasons.night_table import night_table
from tournaments.presenters.seasons.standings_table import shown_points
from tournaments.rules.money import format_money
from tournaments.rules.names import counted
from tournaments.services.seasons.standings import Standings

MOST_LINES = 60


@dataclass(frozen=True)
class ShareCard:
    """It holds no link, so it is as good once the server is off."""

    title: str
    subtitle: str
    lines: list[tuple[str, str, str]]  # rank, name and figures
    others: int = 0  # who did not fit

    @property
    def text(self) -> str:
        lines = (f"{rank} {name}{f' – {more}' * bool(more)}" for rank, name, more in self.lines)
        rest = [f"and {self.others:,} more"] if self.others else []
        return "\n".join([self.title, self.subtitle, "", *lines, *rest])


def standings_card(standings: Standings, locale: str) -> ShareCard:
    season, shown = standings.season, standings.lines[:MOST_LINES]
    subtitle = f"Standings after {counted(len(standings.nights), 'night')}"
    subtitle += f" (best {season.best})" if season.best else ""
    lines = [
        (
            f"{line.rank}." if line.rank else "–",
            standings.players[line.player].public_name,
            shown_points(line.score, locale)
            + ("" if line.rank else f" ({line.played} of {season.min_played} nights)"),
        )
        for line in shown
    ]
    return ShareCard(season.name, subtitle, lines, len(standings.lines) - len(shown))


def night_card(night: Night, locale: str) -> ShareCard:
    lines, day = [], localtime(night.played_at)
    for row in night_table(night, locale, best=MOST_LINES).rows[:MOST_LINES]:
        figures = [
            format_money(row.won, night.currency, locale) if row.won else "",
            f"{row.points} pts" if row.points else "",
            f"{row.knockouts} KO" if row.knockouts else "",
        ]
        lines.append((row.place, row.name, ", ".join(filter(None, figures))))
    subtitle = f"{day.day} {day:%b %Y}, {counted(night.players, 'player')}"
    return ShareCard(night.name, subtitle, lines, night.players - len(lines))
