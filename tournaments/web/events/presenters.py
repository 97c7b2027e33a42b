"""What New event says of the night that is being typed."""

from typing import Any

from tournaments.rules.blinds_generator import hours_and_minutes
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import counted
from tournaments.rules.parsing import typed_amount
from tournaments.services.accounts.venue import current_venue
from tournaments.services.events.outlook import Outlook, outlook_of
from tournaments.web.core.times import time_of_day
from tournaments.web.events.forms.event import EventForm

_PRIZES_NAMED = 5


def outlook_shown(form: EventForm) -> dict[str, Any]:
    """The outlook in words, or else what stands in its way. It needs no name and no buy-in."""
    has_buy_in = bool(form.typed("buy_in"))
    for name, errors in form.errors.items():
        if name != "name" and (name != "buy_in" or has_buy_in):
            return {"waits_for": f"{form[name].label}: {errors[0]}"}
    try:
        settings = {"buy_in": 0} | form.settings() | {"name": "New event"}
        outlook = outlook_of(form.cleaned_data["preset"], **settings)
    except RuleError as error:
        return {"waits_for": error.detail}
    event, venue = outlook.event, current_venue()
    shown = {
        "outlook": outlook,
        "tables": _tables(outlook),
        "length": hours_and_minutes(outlook.minutes),
        "ends_at": outlook.ends_at and time_of_day(outlook.ends_at, venue),
        "levels": _levels(outlook, venue.locale),
    }
    if has_buy_in:
        shown["unit"] = typed_amount(event.rounding_unit, event.currency, venue.locale)
        shown["prizes"], shown["of_prizes"] = _prizes(outlook, venue.locale)
    return shown


def _tables(outlook: Outlook) -> str:
    seated = min(outlook.players, outlook.event.capacity or outlook.players)
    if outlook.tables == 1:
        return f"One table of {seated}"
    fewest, spare = divmod(seated, outlook.tables)
    sizes = f"{fewest} or {fewest + 1}" if spare else str(fewest)
    return f"{counted(outlook.tables, 'table')} of {sizes}"


def _prizes(outlook: Outlook, locale: str) -> tuple[str, str]:
    """The top prizes, and a line to go under them."""
    event, table = outlook.event, outlook.payouts

    def money(amount: int) -> str:
        return format_money(amount, event.currency, locale)

    if not table.prizes:
        return "No prize money", ""
    pool = f"pool of {money(sum(table.prizes))}"
    if event.price_list or event.max_reentries != 0:
        pool += ", before further purchases"
    if table.seats:
        return f"{counted(table.seats, 'seat')} worth {money(event.seat_value)}", f"From a {pool}."
    top = " / ".join(map(money, table.prizes[:_PRIZES_NAMED]))
    if len(table.prizes) > _PRIZES_NAMED:
        top += " …"
    places = counted(len(table.prizes), "place")
    return top, f"{places} from a {pool}, rounded to {money(event.rounding_unit)}."


def _levels(outlook: Outlook, locale: str) -> str:
    first = outlook.levels[0]
    text = f"{first.minutes}-minute levels"
    if first.big_bet:
        bets = (format_count(bet, locale) for bet in (first.small_bet, first.big_bet))
        return f"{text}, from limits of {'/'.join(bets)}."
    blinds = (format_count(blind, locale) for blind in (first.small_blind, first.big_blind))
    antes = f"antes from level {outlook.antes_from}" if outlook.antes_from else "no antes"
    return f"{text} from {'/'.join(blinds)}, with {antes}."
