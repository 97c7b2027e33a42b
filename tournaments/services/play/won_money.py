"""What a correction does to winnings that players have already drawn or been paid."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.utils import timezone

from tournaments.models import Entry, Payment
from tournaments.services.core.change import Change
from tournaments.services.payouts.bounties import claims_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import result_of_player


def ask_if_paid(change: Change, losers: Iterable[Entry], kinds: list[str]) -> None:
    """Asks before a correction leaves winnings of these kinds below what has been handed over."""
    event, figures = change.tournament, Figures(change.tournament)
    for player in dict.fromkeys(entry.player for entry in losers):
        paid: Counter[str] = Counter()
        for payment in event.payments.filter(entry__player=player, kind__in=kinds):
            paid[payment.kind] += payment.paid_out
        if not paid:
            continue
        entries = list(event.entries.counted().filter(player=player))
        won: dict[str, int] = {
            Payment.Kind.PRIZE: result_of_player(figures, entries)[2],
            Payment.Kind.BOUNTY: sum(figures.bounties.won[entry.pk] for entry in entries),
        }
        if any(paid[kind] > won[kind] for kind in paid):
            change.ask(
                f"{player} has already been paid {figures.money(paid.total())}, and wins less "
                "after this correction."
            )


def ask_about_lost_envelopes(change: Change) -> list[dict[str, Any]]:
    """Asks before drawn envelopes go back in. Returns those draws, for `restore_draws`."""
    event = change.tournament
    claims, lost = claims_of(event), []
    for envelope in event.envelopes.exclude(drawn_at=None):
        if claims.get(envelope.head_id or 0) == envelope.drawn_by:
            continue
        drawers = event.entries.filter(pk__in=envelope.drawn_by).select_related("player")
        names = " and ".join(str(entry.player) for entry in drawers)
        change.ask(
            f"The envelope of {Figures(event).money(envelope.amount)} that {names} drew goes "
            "back in, to be drawn by whoever has now won it."
        )
        lost.append(
            {
                "envelope": envelope.pk,
                "head": envelope.head_id,
                "by": envelope.drawn_by,
                "line": envelope.line,
            }
        )
    return lost


def restore_draws(change: Change, draws: list[dict[str, Any]]) -> None:
    """Undoing a correction hands back the envelopes that it returned, unless drawn since."""
    event = change.tournament
    for draw in draws:
        if event.envelopes.filter(head=draw["head"]).exclude(drawn_at=None).exists():
            continue
        undrawn = event.envelopes.filter(pk=draw["envelope"], drawn_at=None)
        if undrawn.update(
            head=draw["head"], drawn_by=draw["by"], line=draw["line"], drawn_at=timezone.now()
        ):
            event.history.filter(pk=draw["line"]).update(undone_at=None)
