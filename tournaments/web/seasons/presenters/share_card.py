"""Results or standings in a few short lines, to paste into a chat or to draw as a picture."""

from dataclasses import dataclass

from tournaments.models import Night
from tournaments.rules.money import format_money
from tournaments.rules.words import (
    grouped,
    language_of,
    speaking,
    tr,
    tr_count,
)
from tournaments.services.seasons.standings import Standings
from tournaments.web.core.times import short_date
from tournaments.web.seasons.presenters.night_table import night_table
from tournaments.web.seasons.presenters.standings_table import shown_points, standings_title

MOST_LINES = 60


@dataclass(frozen=True)
class ShareCard:
    """It holds no link, so it is as good once the server is off."""

    title: str
    subtitle: str
    lines: list[tuple[str, str, str]]  # rank, name and figures
    others: int = 0  # who did not fit
    locale: str = "en"

    def and_more(self, others: int) -> str:
        with speaking(language_of(self.locale), self.locale):
            return tr("and {others} more", others=grouped(others))

    @property
    def text(self) -> str:
        lines = (f"{rank} {name}{f' – {more}' * bool(more)}" for rank, name, more in self.lines)
        rest = [self.and_more(self.others)] if self.others else []
        return "\n".join([self.title, self.subtitle, "", *lines, *rest])


def standings_card(standings: Standings, locale: str) -> ShareCard:
    season, lines = standings.season, []
    with speaking(language_of(locale), locale):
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
    with speaking(language_of(locale), locale):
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
