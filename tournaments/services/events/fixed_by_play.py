"""The settings that can no longer change once entries are sold or players are out."""

from dataclasses import fields
from typing import Any

from tournaments.models import (
    Knockout,
    Purchase,
    Tournament,
)
from tournaments.rules.errors import RuleError
from tournaments.rules.pool import Split, check_split
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.bounties import rebought_knockouts

_HOW_HEADS_ARE_PAID = {"progressive", "bounty_cash_percent", "bounty_for_anyone"}


def has_taken_money(event: Tournament) -> bool:
    return event.purchases.exists() or event.donations.exists()


def is_played_for(event: Tournament) -> bool:
    return event.satellites.exists() or event.tickets.exists()


def check_against_play(event: Tournament, before: dict[str, Any]) -> None:
    if "currency" in before and (has_taken_money(event) or event.payout_lines.exclude(amount=None)):
        raise RuleError("has_sales", "The currency cannot change once money is recorded in it.")
    if "currency" in before and is_played_for(event):
        raise RuleError("has_satellites", "A satellite gives tickets for it in the old currency.")
    rebought = before.keys() & {"mystery", *_HOW_HEADS_ARE_PAID} and rebought_knockouts(event)
    if "mystery" in before and event.bounty and (rebought or event.eliminations.exists()):
        raise RuleError("has_knockouts", "Players have gone out, so how bounties are won is fixed.")
    if "ticket_places" in before:
        prize_table.refuse_after_deal(event)
    if "surrendered_take_no_place" in before:
        prize_table.refuse_after_deal(event)
    keeps_fund = event.season and event.season.currency == event.currency
    if before.get("season") and not keeps_fund and event.purchases.filter(fund__gt=0).exists():
        raise RuleError(
            "has_sales",
            f"Entries have paid into the fund of {before['season']}, so this night can only "
            f"move to another season in {event.currency}.",
        )
    if event.purchases.not_voided().exists():
        if "rake_percent" in before:
            parts = [part.name for part in fields(Split)]
            raked = event.purchases.not_voided().exclude(kind=Purchase.Kind.LATE_BOUNTY)
            for sold in raked.order_by().values_list(*parts).distinct():
                check_split(
                    Split(*sold), event.rake_percent, "rake_percent", "price of an earlier sale"
                )
        if "bounty" in before and not (before["bounty"] and event.bounty):
            raise RuleError(
                "has_sales", "Bounties cannot be added or removed once entries are sold."
            )
    knockouts = Knockout.objects.filter(elimination__tournament=event)
    if before.keys() & _HOW_HEADS_ARE_PAID and (rebought or knockouts.exists()):
        raise RuleError("has_knockouts", "Bounties have been won, so how they are paid is fixed.")
    if event.seats_per_table < before.get("seats_per_table", 0) and (
        event.entries.filter(seat__gt=event.seats_per_table).exists()
    ):
        raise RuleError(
            "seats_taken", f"Players sit in seats above {event.seats_per_table}. Move them first."
        )
