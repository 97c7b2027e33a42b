"""Players as the desk sees them: where each stands, and what they can do next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery

from tournaments.models import Entry, Player
from tournaments.rules.errors import RuleError
from tournaments.rules.names import fold
from tournaments.rules.places import Placing
from tournaments.services.cash.payments import Debt, debts_elsewhere
from tournaments.services.entries.registration import entry_refusal
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import agreed_prizes
from tournaments.services.play.results import last_eliminations, placings_of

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


def rows_for(
    figures: Figures, players: Sequence[Player], *, with_debts: bool = False
) -> list[RosterRow]:
    event = figures.tournament
    debts = debts_elsewhere(event, [player.pk for player in players]) if with_debts else {}
    agreed = {} if event.registration_open else agreed_prizes(event)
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
            agreed=agreed.get(chain[-1].pk) if chain else None,
        )

    return [roster_row(player) for player in players]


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
