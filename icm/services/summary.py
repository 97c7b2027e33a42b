"""A stored deal, read back with its players' names."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from icm.engine.analysis import LABELS, MEANINGS, Analysis, Share, Terms
from icm.models import Deal
from icm.services.position import count_sentence, names_of
from tournaments.models import Entry, Tournament
from tournaments.rules.places import Finisher, award, rank_hand
from tournaments.rules.ticket_prizes import wins_ticket
from tournaments.rules.words import tr


def deals_of(event: Tournament) -> QuerySet[Deal]:
    """The event's deals, newest first."""
    return event.deals.select_related("agreement")


@dataclass(frozen=True)
class DealLine:
    entry: int
    share: Share
    amount: int
    secured: int
    bounty: int | None  # None with no bounties, or if it is a mystery envelope
    ticket: int  # the value of the ticket that is a part of their prize, or 0

    @property
    def with_bounty(self) -> int:
        return self.amount + (self.bounty or 0)


class DealSummary:
    def __init__(self, deal: Deal, locale: str) -> None:
        self.deal, self.locale = deal, locale

    @property
    def method(self) -> str:
        return tr(LABELS[self.deal.method])

    @property
    def meaning(self) -> str:
        return tr(MEANINGS[self.deal.method])

    @cached_property
    def analysis(self) -> Analysis:
        shares = self.deal.shares
        entries = Entry.objects.select_related("player").in_bulk([s["entry"] for s in shares])
        return Analysis(
            stacks=[share["chips"] if self.deal.is_counted else 1 for share in shares],
            prizes=self.deal.prizes,
            names=list(names_of([entries[share["entry"]] for share in shares]).values()),
            currency=self.deal.tournament.currency,
            locale=self.locale,
            secured=[share["secured"] for share in shares],
        )

    @cached_property
    def lines(self) -> list[DealLine]:
        return [
            DealLine(
                entry=stored["entry"],
                share=share,
                amount=stored["amount"],
                secured=stored["secured"],
                bounty=stored.get("bounty"),
                ticket=self._tickets.get(stored["entry"], 0),
            )
            for stored, share in zip(self.deal.shares, self.analysis.shares, strict=True)
        ]

    @cached_property
    def _tickets(self) -> dict[int, int]:
        """The value of each ticket by entry id. While play goes on, no place is known yet."""
        event, shares = self.deal.tournament, self.deal.shares
        value = event.prize_ticket_value
        if not (value and self.deal.ends_play):
            return {}
        prizes = {share["entry"]: share["amount"] + share["secured"] for share in shares}
        by_chips = rank_hand(Finisher(share["entry"], share["chips"]) for share in shares)
        return {
            placing.number: value
            for placing in award(by_chips, 1, ())
            if wins_ticket(placing, prizes[placing.number], event.ticket_places, value)
        }

    @cached_property
    def by_icm(self) -> list[int]:
        return self.analysis.by_icm(self.deal.left_to_play_for)

    @property
    def follows_a_deal(self) -> bool:
        return any(share["secured"] for share in self.deal.shares)

    @property
    def shows_bounties(self) -> bool:
        """False also for a deal from a release that did not record them."""
        return "bounty" in self.deal.shares[0]

    @property
    def adds_bounties(self) -> bool:
        """Whether each player is sure of their bounty, so that it can be added to the share."""
        return self.deal.ends_play and self.deal.shares[0].get("bounty") is not None

    @property
    def about_bounties(self) -> str:
        """What becomes of the bounties, so that nobody takes the share for all that they get."""
        if not self.deal.tournament.bounty:
            return ""
        if self.deal.ends_play:
            return tr(
                "Bounties are on top of the shares. Each player collects their own, and keeps any "
                "that they have won."
            )
        return tr(
            "Bounties are on top of the shares. Those shown are still played for, and each player "
            "keeps any that they have won."
        )

    @property
    def miscount(self) -> str:
        if not self.deal.chip_difference:
            return ""
        return count_sentence(int(self.analysis.chips), self.deal.chips_in_play, self.locale)

    @cached_property
    def warnings(self) -> list[str]:
        amounts = [share["amount"] for share in self.deal.shares]
        terms = Terms("custom", self.deal.left_to_play_for, amounts=amounts)
        return self.analysis.chop(terms).warnings

    @property
    def ending(self) -> str:
        if left := self.deal.left_to_play_for:
            amount = self.analysis.money(left)
            if self.deal.tournament.is_over:
                return tr("{amount} was left to play for.", amount=amount)
            return tr("Play goes on, and the winner also gets {amount}.", amount=amount)
        if self.deal.play_on:
            return tr("All the money is shared. Play goes on for the places.")
        if not self.deal.is_counted:
            return tr("Nothing is left to play for: the event ends, and these players tie.")
        return tr("Nothing is left to play for: the event ends, and places go by chips.")
