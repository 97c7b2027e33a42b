"""Creating an event and changing its settings."""

import json
from collections.abc import Mapping
from copy import copy
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from tournaments.models import (
    Clock,
    ExtraPrize,
    Price,
    Season,
    Tournament,
    Venue,
)
from tournaments.models.prices import PRICE_SETTINGS
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.games import GAME_PRESETS
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.money import check_currency, major_unit, to_major, to_minor
from tournaments.rules.names import clean_reason, counted, next_name
from tournaments.rules.payouts.wording import format_percent
from tournaments.services.cash.ticket_holds import ask_about_seats_paid, ask_about_ticket_places
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, lock
from tournaments.services.core.currencies import store_digits
from tournaments.services.core.row_locks import lock_seasons
from tournaments.services.entries import alternates
from tournaments.services.events.as_usual import USUAL_FLAGS
from tournaments.services.events.event_rules import (
    MONEY_LISTS,
    MONEY_SETTINGS,
    SETTINGS,
    put_setting,
    stored_value,
    tidy_and_check,
    with_implied,
)
from tournaments.services.events.first_levels import FITTED_TO, first_levels, refit_levels
from tournaments.services.events.fixed_by_play import (
    check_against_play,
    has_taken_money,
    is_played_for,
)
from tournaments.services.events.ignored_settings import (
    ignored_at_creation,
    prices_out_of_reach,
    refuse_if_ignored,
)
from tournaments.services.flights.flight_setup import copy_flights
from tournaments.services.floor.chip_case import chip_set_for
from tournaments.services.floor.levels import levels_of, store_levels, warnings_about_games
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_copy import (
    copy_notes,
    plan_to_copy,
    settings_before_settling,
)
from tournaments.services.payouts.payout_plan import PLAN_FIELDS, store_plan
from tournaments.services.payouts.season_fund import ask_if_still_owed, refuse_if_overdrawn

CREATE_EVENT = Action("create", Duty.DIRECT)
CHANGE_SETTINGS = Action("settings", Duty.DIRECT, undo_duty=Duty.DIRECT)
DELETE_EVENT = Action("delete", Duty.DIRECT)


GUARANTEE_LOWERED = "Guarantee lowered"
_PERCENTAGES = {"rake_percent", "staff_percent"}
_MOVES_PRIZES = (
    PLAN_FIELDS
    | _PERCENTAGES
    | {"guarantee", "added_money", "expenses", "weights", "grid", "from_fund"}
    | {"pay_every_bag", "surrendered_bag_prize"}
)


def draft_event(preset: str = "", **settings: Any) -> Tournament:
    """The event that these settings make, checked but not stored."""
    venue = Venue.objects.current()
    usual = stored_value("season", settings.get("season")) or venue
    currency = check_currency(settings.pop("currency", None) or usual.currency)
    defaults = {"rounding_unit": major_unit(currency), "notes": venue.house_notes}
    defaults |= dict.fromkeys(USUAL_FLAGS.values(), True)
    if preset in GAME_PRESETS:
        settings.setdefault("game", GAME_PRESETS[preset])
    settings = defaults | with_implied(Tournament(), settings)
    prices = {name: settings.pop(name) for name in PRICE_SETTINGS if name in settings}
    event = Tournament(currency=currency, **settings)
    event.price_settings |= prices
    tidy_and_check(event)
    event.has_prices = bool(event.price_list)
    event.chip_set = event.chip_set or chip_set_for(event, venue)
    return event


def create_event(actor: Actor, *, preset: str = "", **settings: Any) -> Tournament:
    """Needs `name`, `buy_in` and `starting_stack`. Money is in minor units.

    With no `preset`, the levels suit the players expected.
    """
    CREATE_EVENT.check(actor)
    event = draft_event(preset, **settings)
    with conversation.one_step():
        if event.season_id:
            lock_seasons()
        store_digits(event.currency)
        event.save()
        _add_prices(event)
        refuse_if_overdrawn(event.season_id)
        if event.from_fund:
            ask_if_still_owed(event.season)
        Clock.objects.create(tournament=event, flight=event.current_flight)
        store_levels(event, first_levels(event, preset))
        history.record(actor, event, CREATE_EVENT, "Created the event")
    conversation.warn(*ignored_at_creation(event), *prices_out_of_reach(event))
    return event


def _add_prices(event: Tournament) -> None:
    for row in event.price_list:
        row.tournament = event
    Price.objects.bulk_create(event.price_list)


def settings_to_copy(source: Tournament) -> dict[str, Any]:
    """The settings that hold for another night too."""
    settings = {name: getattr(source, name) for name in SETTINGS}
    # These were for that one night. A copy of a final is no night of its season.
    settings |= {"points_multiplier": 1, "points_formula": "", "from_fund": 0}
    settings |= settings_before_settling(source)
    if not source.is_milestone:
        settings["milestone_chips"] = None
    if source.is_season_final:
        settings |= {"season": None, "season_fund": 0, "season_fund_percent": 0}
    if settings["ticket_for"] and settings["ticket_for"].is_over:
        settings |= {"ticket_for": None, "ticket_places": 0}
    return settings


@transaction.atomic
def copy_event(actor: Actor, source: Tournament, **changes: Any) -> Tournament:
    """The same settings, levels, flights and payouts with no players, on the next such weekday."""
    settings = settings_to_copy(source)
    settings["name"] = next_name(source.name)[:MAX_NAME]
    if source.starts_at:
        # In the venue's zone, so that 19:00 stays 19:00 when the clocks change.
        with timezone.override(Venue.objects.current().time_zone):
            starts_at = timezone.localtime(source.starts_at)
        weeks = max((timezone.now() - starts_at) // timedelta(weeks=1), 0) + 1
        settings["starts_at"] = starts_at + timedelta(weeks=weeks)
    settings |= changes | {"payout_mode": Tournament.PayoutMode.CURVE}
    # The copy takes the source's levels, so it is created with no finish time to fit them to.
    finish_by = settings.pop("finish_by")
    event = create_event(actor, **settings)
    event.finish_by = finish_by
    store_levels(event, levels_of(source))
    event.chip_set = list(source.chip_set)
    event.save(update_fields=["chip_set", "finish_by"])
    store_plan(event, plan_to_copy(source))
    copy_flights(source, event)
    conversation.warn(*copy_notes(source, event))
    ExtraPrize.objects.bulk_create(
        ExtraPrize(tournament=event, place=extra.place, description=extra.description)
        for extra in source.extra_prizes.all()
    )
    return event


def update_event(
    actor: Actor,
    tournament: Tournament,
    settings: Mapping[str, Any],
    *,
    reason: str = "",
    seen: int | None = None,
) -> list[str]:
    """Changes settings, and returns warnings. A new price applies only to later sales."""
    reason = clean_reason(reason, required=False)
    with changing(actor, tournament, CHANGE_SETTINGS) as change:
        change.setup_changed(seen)
        settings = with_implied(tournament, settings)
        before = _apply(change, _in_new_currency(tournament, settings), reason)
        # This check is not in `_apply`, since an undo may put back a setting that is now ignored.
        refuse_if_ignored(tournament, before.keys() & settings.keys())
        if before:
            implied = {flag for name, flag in USUAL_FLAGS.items() if name in before}
            labels = ", ".join(str(SETTINGS[n].verbose_name) for n in before if n not in implied)
            if "currency" in before:
                # The same minor units are another amount now, so the undo must name them too.
                before = {
                    name: getattr(tournament, name) for name in [*MONEY_SETTINGS, *MONEY_LISTS]
                } | before
                before = {n: v for n, v in before.items() if v or v != getattr(tournament, n)}
            after = {name: getattr(tournament, name) for name in before}
            undo = json.loads(json.dumps({"before": before, "after": after}, default=_as_json))
            change.log(CHANGE_SETTINGS, f"Changed: {labels}", reason=reason, undo=undo)
        if before.keys() & {"game", "seats_per_table"}:
            conversation.warn(*warnings_about_games(tournament, levels_of(tournament)))
        if before.keys() & {"rebuy_sizes", "addon_sizes", "max_rebuys", "max_addons", "max_extras"}:
            conversation.warn(*prices_out_of_reach(tournament))
        return _stranded_tickets(tournament, before)


def _as_json(value: Any) -> Any:
    return value.pk if isinstance(value, Season | Tournament) else str(value)


def _guarantee_lowered(was: Tournament, event: Tournament) -> str:
    """A sentence on the lowered guarantee if players were ever shown the old one, or else ""."""
    old, new = (to_major(one.guarantee, one.currency) for one in (was, event))
    if new >= old or not event.was_ever_published:
        return ""
    old_text, new_text = (Figures(one).money(one.guarantee) for one in (was, event))
    return f"{GUARANTEE_LOWERED} from {old_text} to {new_text}"


def _require_reason(
    change: Change, before: Mapping[str, Any], lowered: str, reason: str | None
) -> None:
    """Requires a reason for a sensitive change. An undo has no box for one, so it asks instead."""
    event, facts = change.tournament, []
    if lowered:
        facts.append(f"{lowered}, after players have seen it.")
    for name in sorted(before.keys() & _PERCENTAGES):
        if event.purchases.not_voided().exists():
            locale = Figures(event).locale
            old, new = (format_percent(one, locale) for one in (before[name], getattr(event, name)))
            label = SETTINGS[name].verbose_name
            facts.append(f"The {label} goes from {old} to {new}, also on entries already sold.")
    if reason is None:
        change.ask(*facts)
    elif facts and not reason:
        raise invalid("reason", f"{' '.join(facts)} That needs a reason.")


def delete_event(actor: Actor, tournament: Tournament) -> None:
    """Deletes an event. Refuses if it ever took money, or a satellite gives tickets for it."""
    DELETE_EVENT.check(actor)
    with transaction.atomic():
        lock(tournament)
        if has_taken_money(tournament):
            raise RuleError("has_sales", f"{tournament} has taken money, so its books are kept.")
        if is_played_for(tournament):
            raise RuleError("has_satellites", f"A satellite gives tickets for {tournament}.")
        tournament.history.update(tournament=None, undo=None)
        tournament.payout_versions.all().delete()
        history.record(actor, None, DELETE_EVENT, f"Deleted the event {tournament}")
        tournament.delete()


def _in_new_currency(event: Tournament, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Amounts that were not given keep their figure: 100 dollars become 100 yen, not 10,000."""
    currency = check_currency(settings.get("currency", event.currency))

    def convert(amount: int, name: str) -> int:
        return to_minor(to_major(amount, event.currency), currency, name)

    kept: dict[str, Any] = {
        name: convert(amount, name)
        for name in MONEY_SETTINGS
        if name not in settings and (amount := getattr(event, name))
    }
    for name, money in MONEY_LISTS.items():
        if name not in settings:
            kept[name] = [row | {money: convert(row[money], name)} for row in getattr(event, name)]
    return kept | dict(settings)


def _apply(change: Change, settings: Mapping[str, Any], reason: str | None) -> dict[str, Any]:
    """Returns the old value of each setting that changed. An undo has None for its reason."""
    before = _store(change, settings, reason)
    change.ask(*_stranded_tickets(change.tournament, before))
    if "ticket_places" in before:
        ask_about_ticket_places(change, before)
    if "ticket_for" in before:
        ask_about_seats_paid(change)
    return before


def _stranded_tickets(event: Tournament, before: Mapping[str, Any]) -> list[str]:
    """Warns of tickets worth more than a lowered buy-in. A ticket gives no change."""
    if before.get("buy_in", 0) <= event.buy_in:
        return []
    stranded = event.tickets.unspent().filter(value__gt=event.buy_in).count()
    if not stranded:
        return []
    return [
        f"At a buy-in of {Figures(event).money(event.buy_in)}, the desk cannot take "
        f"{counted(stranded, 'unspent ticket')} worth more than that. Buy back each one."
    ]


def _store(change: Change, settings: Mapping[str, Any], reason: str | None) -> dict[str, Any]:
    event = change.tournament
    old = {name: getattr(event, name) for name in SETTINGS}
    was = copy(event)  # After the line above, so that it holds the old price list.
    vars(was).pop("flight_list", None)  # Those flights lead to `event`, with the new settings.
    for name, value in settings.items():
        put_setting(event, name, value)
    tidy_and_check(event)
    before = {name: value for name, value in old.items() if getattr(event, name) != value}
    if not before:
        return {}
    if "season" in before:
        # Taken now, because seating an alternate below takes a later lock in the order.
        lock_seasons()
    lowered = _guarantee_lowered(was, event)
    check_against_play(event, before)
    _require_reason(change, before, lowered, reason)
    why = "Change of settings undone" if reason is None else reason or "Settings changed"
    if lowered:
        why = f"{lowered}: {reason or why.lower()}"[:MAX_REASON]
    if "currency" in before:
        store_digits(event.currency)
    columns = {name: getattr(event, name) for name in before if name not in PRICE_SETTINGS}
    change.set(**columns, has_prices=bool(event.price_list))
    if before.keys() & PRICE_SETTINGS:
        event.prices.all().delete()
        _add_prices(event)
    if before.keys() & FITTED_TO and not event.started_at:
        refit_levels(was, event)
    moves_bags = "surrendered_take_no_place" in before and event.pay_every_bag
    if (
        moves_bags
        or before.keys() & _MOVES_PRIZES
        or ("buy_in" in before and event.min_cash_multiple)
    ):
        prize_table.plan_changed(change, why)
    elif before.keys() & prize_table.MOVES_PROJECTION:
        prize_table.projection_changed(change, why)
    if "capacity" in before:
        for flight in event.flight_list:
            alternates.fill_seats(change.of(flight))
    return before


@CHANGE_SETTINGS.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    for name, value in data["after"].items():
        if getattr(change.tournament, name) != stored_value(name, value):
            raise RuleError(
                "changed_since", "That setting has changed again since. Undo that first."
            )
    change.setup_changed()
    before = {name: stored_value(name, value) for name, value in data["before"].items()}
    _apply(change, _in_new_currency(change.tournament, before), reason=None)
