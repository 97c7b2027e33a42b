"""Short ways to set a season up and play its nights."""

from pathlib import Path

from tests.factories import knock_out, make_event
from tournaments.files.history.reading import with_spreadsheets
from tournaments.models import Player
from tournaments.rules.seasons.points import as_decimal
from tournaments.services.entries import registration, registration_window
from tournaments.services.events import lifecycle
from tournaments.services.imports import file_import, history_import
from tournaments.services.players import profiles
from tournaments.services.seasons import season_setup
from tournaments.services.seasons.standings import standings_of

FILES = Path(__file__).parent / "files"


def make_season(**settings):
    usual = {"name": "Lantern League"} | ({} if "points" in settings else {"formula": "n - r + 1"})
    return season_setup.create_season(None, **usual | settings)


def player(name):
    return Player.objects.known().filter(name=name).first() or profiles.create_player(
        None, name=name
    )


def start_night(season, names, **settings):
    event = make_event(season=season, **{"buy_in": 20} | settings)
    entries = [registration.register(None, event, player(name)) for name in names]
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    return event, entries


def play_night(season, names, **settings):
    """`names` are in finishing order. The winner knocks everyone out, if that is recorded."""
    event, entries = start_night(season, names, **settings)
    knock_out(event, *entries[:0:-1], by=entries[:1] if event.asks_knockouts else ())
    return event, entries


def table(season):
    """(rank, name, score, total) for each line. Also checks the copy that players' pages read."""
    season.refresh_from_db()
    standings = standings_of(season)
    kept = set(season.kept_standings.values_list("player", "rank", "score"))
    assert kept == {(line.player, line.rank, line.score) for line in standings.lines}
    return [
        (n.rank, str(standings.players[n.player]), as_decimal(n.score), as_decimal(n.total))
        for n in standings.lines
    ]


def sample(name):
    return name, (FILES / name).read_bytes()


def read_files(files, season):
    opened = history_import.open_history(files, season, "")
    past, sheets = with_spreadsheets(opened, file_import.options_for(None))
    sheets.checked()
    return past


def import_files(season, *files, **decisions):
    past = read_files(files, season)
    return history_import.import_history(None, past, history_import.Decisions(season, **decisions))


def import_sheet(season, text, **decisions):
    return import_files(season, ("league.csv", text.encode()), **decisions)
