import tomllib
from pathlib import Path
from random import Random
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from icm.services.deals import accept_deal, propose_deal
from tournaments.models import Player, Tournament, Venue
from tournaments.services import demo
from tournaments.web.accounts.forms import computer_time_zone


class Command(BaseCommand):
    help = "Fill an empty database with the demo's events. `serve --demo` does this by itself."

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        if Tournament.objects.exists() or Player.objects.exists():
            raise CommandError("This database is in use. Try `finaltable serve --demo` instead.")
        chips = [[25, "green"], [100, "black"], [500, "purple"], [1000, "yellow"], [5000, "orange"]]
        venue = Venue(pk=1, name="Sample Card Room", chips=chips, has_public_page=True)
        venue.time_zone = computer_time_zone()
        venue.save()
        fixtures: Path = settings.ASSETS / "fixtures"
        known = demo.invent_players(_read(fixtures / "names.toml"), 80)
        for script in map(_read, sorted(fixtures.glob("[0-9]-*.toml"))):
            _play(script, known)


def _play(script: dict[str, Any], known: list[Player]) -> None:
    rng = Random(script["settings"]["name"])
    if "season" in script:
        demo.play_season(script, known, rng)
    elif "series" in script:
        demo.play_series(script, known, rng)
    elif "flights" in script:
        demo.play_flights(script, known, rng)
    else:
        event = demo.play(script, known, rng)
        if method := script.get("deal"):
            accept_deal(None, propose_deal(None, event, method=method))


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
