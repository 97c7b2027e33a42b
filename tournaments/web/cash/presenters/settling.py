"""Settling up as a list to tick off, and as text for the players' chat."""

from dataclasses import dataclass

from django.db.models import Q

from tournaments.models import AuditLine, Player
from tournaments.rules.money import format_money
from tournaments.rules.transfers import Party, Transfer
from tournaments.rules.words import labelled, language_of, speaking, tr
from tournaments.services.cash.settling import (
    Plan,
    handle_of,
    public_name_of,
    recorded_transfers,
)


@dataclass(frozen=True)
class TransferLine:
    transfer: Transfer
    payer: Player | None  # None for a host who is not a player
    payee: Player | None
    recorded_by: AuditLine | None = None
    undoes_alone: bool = False  # it was recorded by a press of its own

    @property
    def handle(self) -> str:
        return handle_of(self.payee)

    @property
    def key(self) -> str:
        """What its button posts, which `TransferField` reads."""
        payer, payee, amount = self.transfer
        return f"{payer or 0}:{payee or 0}:{amount}"

    @property
    def order(self) -> tuple[str, ...]:
        """By name and not by state, so that recording a line moves no button."""
        return tuple(one.folded if one else "" for one in (self.payer, self.payee))


def open_lines(plan: Plan) -> list[TransferLine]:
    lines = [TransferLine(t, plan.player(t.payer), plan.player(t.payee)) for t in plan.transfers]
    return sorted(lines, key=lambda line: line.order)


def recorded_lines(plan: Plan) -> list[TransferLine]:
    recorded = recorded_transfers(plan.event)
    ids = {party for _, transfers in recorded for one in transfers for party in one[:2]}
    players: dict[Party, Player] = dict(Player.objects.in_bulk(ids - {None}).items())
    return [
        TransferLine(one, players.get(one.payer), players.get(one.payee), line, not transfers[1:])
        for line, transfers in recorded
        for one in transfers
    ]


def possible_hosts(plan: Plan) -> list[Player]:
    """Those who entered, and the host, who need not have."""
    wanted = Q(pk__in=plan.event.entries.values("player"))
    if plan.host:
        wanted |= Q(pk=plan.host.pk)
    return list(Player.objects.known().filter(wanted).only("name", "namesake"))


def chat_text(plan: Plan, locale: str) -> str:
    """The transfers still to make, under public names and in the venue's language."""
    lines, currency = open_lines(plan), plan.event.currency
    with speaking(language_of(locale), locale):
        title = labelled(tr("Settling up"), plan.event.name)
        sentences = [
            tr(
                "{payer} pays {payee} {amount}",
                payer=public_name_of(line.payer),
                payee=public_name_of(line.payee),
                amount=format_money(line.transfer.amount, currency, locale),
            )
            for line in lines
        ]
        handles = {labelled(public_name_of(n.payee), n.handle) for n in lines if n.handle}
        paragraphs = [[title], sentences or [tr("Nobody has anything to pay.")]]
        if handles:
            paragraphs.append([tr("Where to send it:"), *sorted(handles, key=str.casefold)])
    return "\n\n".join("\n".join(paragraph) for paragraph in paragraphs)
