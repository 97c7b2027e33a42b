"""Creating a season, changing its rules, adjusting points and paying from its fund."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import F

from tournaments.models import (
    FundPayment,
    Night,
    Player,
    PointsAdjustment,
    Season,
    Tournament,
    Venue,
)
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_AMOUNT
from tournaments.rules.money import check_currency, format_money, to_major, to_minor
from tournaments.rules.names import clean_reason, clean_text, counted
from tournaments.rules.seasons import points as scoring
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.currencies import store_digits
from tournaments.services.core.roles import Actor, Duty, account_of
from tournaments.services.core.row_locks import lock_rows, lock_seasons
from tournaments.services.events.event_setup import copy_event
from tournaments.services.payouts.season_fund import ask_if_still_owed, refuse_if_overdrawn
from tournaments.services.players.player_records import refuse_if_gone
from tournaments.services.seasons.bonuses import WHOLE_SEASON, night_for_bonus
from tournaments.services.seasons.finalists import final_notices
from tournaments.services.seasons.same_night import counted_copy_of
from tournaments.services.seasons.standings import keep_standings

SAVE_SEASON = Action("season_saved", Duty.DIRECT)
DELETE_SEASON = Action("season_deleted", Duty.DIRECT)
ADJUST_POINTS = Action("points_adjusted", Duty.DIRECT)
PAY_FROM_FUND = Action("fund_payment", Duty.DIRECT)
RESCORE_NIGHT = Action("night_rescored", Duty.DIRECT)

SETTINGS = ("name", "currency", "formula", "points", "best", "average", "min_played", "dues")
MAX_NIGHTS = 1_000


@contextmanager
def changing_season(actor: Actor, season: Season, action: Action) -> Iterator[None]:
    """Reloads the season under its lock, and keeps the fund and the standings right after."""
    action.check(actor)
    with conversation.one_step():
        if season.pk:
            lock_seasons()
            season.refresh_from_db()
        yield
        refuse_if_overdrawn(season.pk)
        keep_standings([season.pk])
        conversation.warn(*final_notices(season.pk))


def create_season(actor: Actor, **settings: Any) -> Season:
    """Creates a season. It needs `name`, and `formula` or `points`, a list of Decimals by place."""
    season = Season(currency=Venue.objects.current().currency)
    update_season(actor, season, settings)
    return season


@transaction.atomic
def update_season(actor: Actor, season: Season, settings: dict[str, Any]) -> None:
    """Changes a season and scores every night again. A formula replaces a table, and vice versa.

    With `rescore_imported`, imported nights give up their files' own formulas.
    """
    if season.pk:
        # The open events' settings may change below, and events are locked before seasons.
        lock_rows(season.events.filter(status="open"))
    with changing_season(actor, season, SAVE_SEASON):
        currency, did = season.currency, "Changed" if season.pk else "Created"
        if settings.get("formula") and settings.get("points"):
            raise invalid("formula", "Give a formula or a table of points, not both.")
        for name in settings.keys() & set(SETTINGS):
            setattr(season, name, settings[name])
        if "points" in settings:
            season.points = scoring.check_table(settings["points"])
        if settings.get("points"):
            season.formula = ""
        if settings.get("formula"):
            season.points = []
        _tidy_and_check(season)
        if season.pk and season.currency != currency:
            if season.events.exists() or season.nights.exists():
                raise invalid("currency", "The currency cannot change once the season has nights.")
            if season.dues_payments.exists():
                raise invalid("currency", "The currency cannot change once dues have been taken.")
            if "dues" not in settings:
                # The figure stays, although the new currency may have other decimals.
                season.dues = to_minor(to_major(season.dues, currency), season.currency, "dues")
        store_digits(season.currency)
        season.save()
        if settings.get("rescore_imported"):
            season.nights.filter(tournament=None).update(formula="")
        history.record(actor, None, SAVE_SEASON, f"{did} the season {season}")
        _ask_for_knockouts(season)


def warnings_of(season: Season) -> list[str]:
    warnings = scoring.check_formula(season.formula) if season.formula else []
    played = season.events.exclude(status="open").filter(points_formula="", bounty=0)
    if scoring.counts_knockouts(season.formula) and played.filter(record_knockouts=False).exists():
        warnings.append("The formula counts knockouts, which some nights did not record.")
    if own := season.nights.exclude(formula="").count():
        warnings.append(f"A formula of their own still scores {counted(own, 'night')}.")
    return warnings


def _tidy_and_check(season: Season) -> None:
    season.name = clean_text(season.name, "name", required=True)
    season.currency = check_currency(season.currency)
    season.formula = season.formula.replace("\r\n", "\n").strip()
    if season.formula:
        scoring.check_formula(season.formula)
    elif not season.points:
        raise invalid("formula", "Give a formula, or the points for each place.")
    if season.best is not None and not 1 <= season.best <= MAX_NIGHTS:
        raise invalid("best", f"Count from 1 to {MAX_NIGHTS:,} nights, or leave it empty for all.")
    season.dues = season.dues or 0
    if not 0 <= season.dues <= MAX_AMOUNT:
        raise invalid("dues", "Give the dues as an amount, or leave them empty for none.")
    season.min_played = season.min_played or 0
    if not 0 <= season.min_played <= MAX_NIGHTS:
        raise invalid("min_played", f"The least number of nights is from 0 to {MAX_NIGHTS:,}.")


def _ask_for_knockouts(season: Season) -> None:
    if scoring.counts_knockouts(season.formula):
        waiting = season.events.filter(status="open", points_formula="", record_knockouts=False)
        waiting.update(record_knockouts=True, revision=F("revision") + 1)


def delete_season(actor: Actor, season: Season) -> None:
    with changing_season(actor, season, DELETE_SEASON):
        has_money = season.fund_payments.exists() or season.dues_payments.exists()
        if season.events.exists() or season.nights.exists() or has_money:
            raise RuleError(
                "has_nights",
                f"{season} has nights or payments, so it is kept. Take them out first.",
            )
        history.record(actor, None, DELETE_SEASON, f"Deleted the season {season}")
        season.delete()


def last_night(season: Season) -> Tournament | None:
    return season.events.filter(is_season_final=False).first()


def add_night(actor: Actor, season: Season, *, after: int | None = None) -> Tournament:
    """Copies the last night. `after` is the id of the night that the screen showed as the last."""
    with changing_season(actor, season, SAVE_SEASON):
        if (last := last_night(season)) is None:
            raise RuleError("no_nights", "There is no night to copy. Set up the first as an event.")
        if after not in {None, last.pk}:
            raise RuleError("stale", f"{last} has just been added. Open that, or press again.")
        return copy_event(actor, last)


def adjust_points(
    actor: Actor,
    season: Season,
    player: Player,
    points: Decimal,
    reason: str,
    *,
    night: Night | Tournament | None = None,
    seen: int | None = None,
) -> PointsAdjustment:
    """Adds or takes off points. With a `night`, they are dropped or averaged with that night.

    `seen` is the id of the screen's latest adjustment, or 0.
    """
    with changing_season(actor, season, ADJUST_POINTS):
        if seen is not None and season.adjustments.filter(player=player, pk__gt=seen).exists():
            raise RuleError(
                "stale", f"{player} has just been given an adjustment. Look at it first."
            )
        reason, thousandths = clean_reason(reason), scoring.to_thousandths(points)
        if not thousandths:
            raise invalid("points", "Give the points to add, or to take off with a minus sign.")
        refuse_if_gone(player)
        event, imported = night_for_bonus(season, player, night) if night else WHOLE_SEASON
        summary = f"{points:+f} points for {history.mention(player.pk)} in {season}"
        if night:
            summary += f", as part of {night}"
        history.record(actor, None, ADJUST_POINTS, summary, reason=reason)
        return season.adjustments.create(
            player=player,
            points=thousandths,
            reason=reason,
            tournament_id=event,
            imported_night_id=imported,
        )


def remove_adjustment(actor: Actor, season: Season, adjustment_id: int) -> None:
    with changing_season(actor, season, ADJUST_POINTS):
        if not (row := season.adjustments.filter(pk=adjustment_id).first()):
            raise RuleError("already_undone", "That adjustment has already been removed.")
        points, player = scoring.as_decimal(row.points), history.mention(row.player_id)
        summary = f"Removed {points:+f} points for {player} in {season}"
        history.record(actor, None, ADJUST_POINTS, summary)
        row.delete()


def pay_from_fund(
    actor: Actor, season: Season, player: Player, amount: int, *, seen: int | None = None
) -> FundPayment:
    """Pays a prize. `seen`, the screen's count of payments, stops two devices both paying."""
    with changing_season(actor, season, PAY_FROM_FUND):
        if not 0 < amount <= MAX_AMOUNT:
            raise invalid("amount", "Give an amount above zero.")
        if seen not in {None, season.fund_payments.count()}:
            raise RuleError("stale", "The fund’s payments have just changed. Look at them again.")
        refuse_if_gone(player)
        paid = _write_payment(actor, FundPayment(season=season, player=player, amount=amount))
        ask_if_still_owed(season)
        return paid


def undo_fund_payment(actor: Actor, season: Season, payment_id: int) -> FundPayment:
    with changing_season(actor, season, PAY_FROM_FUND):
        paid = season.fund_payments.filter(pk=payment_id, reverses=None, reversal=None).first()
        if paid is None:
            raise RuleError("already_undone", "That payment has already been undone.")
        back = FundPayment(season=season, player=paid.player, amount=paid.amount, reverses=paid)
        return _write_payment(actor, back)


def _write_payment(actor: Actor, payment: FundPayment) -> FundPayment:
    payment.cashier = account_of(actor)
    payment.save()
    amount = format_money(payment.amount, payment.season.currency, Venue.objects.current().locale)
    did = "Undid paying" if payment.reverses_id else "Paid"
    summary = f"{did} {amount} to {history.mention(payment.player_id)} from {payment.season}"
    history.record(actor, None, PAY_FROM_FUND, summary)
    return payment


def rescore_night(actor: Actor, night: Night, multiplier: Decimal, formula: str) -> None:
    """Sets an imported night's multiplier and formula. An event has these as settings."""
    RESCORE_NIGHT.check(actor)
    if night.tournament_id or night.season is None:
        raise RuleError("not_imported", "Only an imported night of a season is scored here.")
    with changing_season(actor, night.season, RESCORE_NIGHT):
        scoring.check_multiplier(multiplier, "multiplier")
        if formula := formula.replace("\r\n", "\n").strip():
            scoring.check_formula(formula)
        if multiplier and not night.multiplier and (copy := counted_copy_of(night)):
            conversation.ask(f"{night} looks like {copy}, so those results would score twice.")
        Night.objects.filter(pk=night.pk).update(multiplier=multiplier, formula=formula)
        history.record(actor, None, RESCORE_NIGHT, f"Changed how {night} is scored")
    night.refresh_from_db()
