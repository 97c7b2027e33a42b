"""Players as the desk sees them: where each stands, and what they can do next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery

from tournaments.models import Entry, Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import fold
from tournaments.rules.places import Placing
from tournaments.services.cash.payments import Debt, debts_elsewhere
from tournaments.services.entries.offers import Offer
from tournaments.services.entries.registration import entry_refusal
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import deal_prizes
from tournaments.services.play.rebuys import rebuys_for
from tournaments.services.play.results import last_eliminations, place_and_prize, placings_of

_ALPHABETICAL_UP_TO = 60


@dataclass(frozen=True)
class RosterRow:
    player: Player
    entry: Entry | None  # their latest that is not void
    entries: int
    placing: Placing | None
    refusal: RuleError | None  # why they cannot enter now
    last_event: str
    has_namesake: bool
    debts: Sequence[Debt] = ()  # from other events
    agreed: int | None = None  # what the deals in force give them
    rebuy: Offer | None = None  # that would bring them back in, if they have just gone out


def rows_for(
    figures: Figures, players: Sequence[Player], *, with_debts: bool = False
) -> list[RosterRow]:
    event = figures.tournament
    debts = debts_elsewhere(event, [player.pk for player in players]) if with_debts else {}
    agreed = {} if event.registration_open else deal_prizes(event)
    entries = defaultdict(list)
    theirs = Entry.objects.filter(player__in=players, tournament=event).order_by()
    for entry in theirs.exclude(status=Entry.Status.VOID).select_related("elimination"):
        entries[entry.player_id].append(entry)
    for chain in entries.values():
        chain.sort(key=lambda entry: entry.number)
    placings = placings_of(figures, [chain[-1] for chain in entries.values()])
    elsewhere = Entry.objects.counted().filter(player=OuterRef("pk")).exclude(tournament=event)
    latest = Subquery(elsewhere.order_by("-id").values("tournament__name")[:1])
    known = Player.objects.filter(pk__in=[player.pk for player in players]).order_by()
    last_events = dict(known.values_list("pk", latest))
    namesakes = Counter(fold(player.name) for player in players)

    if agreed and event.is_over:  # The winner also has what was left to play for.
        for entry in event.entries.active().filter(pk__in=agreed, player__in=players):
            agreed[entry.pk] = place_and_prize(figures, entry)[1]
    just_out = _just_out(event, [chain[-1] for chain in entries.values()])

    def roster_row(player: Player) -> RosterRow:
        chain = entries[player.pk]
        return RosterRow(
            player=player,
            entry=chain[-1] if chain else None,
            entries=len(chain),
            placing=placings.get(chain[-1].pk) if chain else None,
            refusal=entry_refusal(event, player, chain),
            last_event=last_events[player.pk] or "",
            has_namesake=player.namesake > 1 or namesakes[fold(player.name)] > 1,
            debts=debts.get(player.pk, ()),
            rebuy=just_out.get(player.pk),
            agreed=agreed.get(chain[-1].pk) if chain else None,
        )

    return [roster_row(player) for player in players]


def _just_out(event: Tournament, entries: list[Entry]) -> dict[int, Offer]:
    """By player id, the rebuy for whichever of these went out last."""
    out = [entry for entry in entries if entry.status == Entry.Status.OUT]
    if not (out and event.rebuy_chips):
        return {}
    last = max(out, key=lambda entry: entry.elimination.pk)
    offers = rebuys_for(event, last)
    return {last.player_id: offers[0]} if offers else {}


def players_with(figures: Figures, status: str, rows: slice) -> list[Player]:
    """A page of those who are playing, out or waiting, in the order that the desk wants."""
    event = figures.tournament
    if status == Entry.Status.OUT:
        out = last_eliminations(event).select_related("entry__player")
        return [elimination.entry.player for elimination in out[rows]]
    entries = event.entries.filter(status=status).select_related("player")
    if status == Entry.Status.ACTIVE:
        by_name = event.started_at and figures.field.left <= _ALPHABETICAL_UP_TO
        entries = entries.order_by("player__folded" if by_name else "-number")
    return [entry.player for entry in entries[rows]]
