"""Setting up a new event from a file of The Tournament Director."""

from dataclasses import replace

from django.db import transaction

from tournaments.files.history.reading import naming
from tournaments.files.history.tdt_setup import read_setup
from tournaments.models import Tournament, Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.money import check_currency
from tournaments.rules.names import one_line
from tournaments.rules.payouts import check_plan
from tournaments.rules.stakes import under_one_game
from tournaments.services.core.roles import Actor
from tournaments.services.events.event_setup import CREATE_EVENT, create_event
from tournaments.services.floor.levels import store_levels
from tournaments.services.payouts.payout_plan import plan_of, store_plan


def event_from_tdt(
    actor: Actor, name: str, content: bytes, currency: str = ""
) -> tuple[Tournament, list[str]]:
    """With no players. Also gives sentences on what could not be carried over."""
    CREATE_EVENT.check(actor)
    currency = check_currency(currency or Venue.objects.current().currency)
    with naming(one_line(name)[-200:]):
        setup = read_setup(content, currency)
        levels, game = under_one_game(setup.levels, setup.game)
        with transaction.atomic():
            event = create_event(actor, currency=currency, game=game, **setup.settings)
            try:
                store_levels(event, levels)
            except RuleError as error:
                setup.notes.append(f"Its levels are left out. {error.detail}")
            try:
                plan = replace(plan_of(event), **setup.plan)
                check_plan(plan)
                store_plan(event, plan)
            except RuleError as error:
                setup.notes.append(f"Its payouts are left out. {error.detail}")
    return event, setup.notes
