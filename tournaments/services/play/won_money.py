"""What a correction does to winnings that players have already drawn or been paid."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from tournaments.models import Entry
from tournaments.services.core.change import Change
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.mystery import claims_of


def ask_if_paid(change: Change, losers: Iterable[Entry], kinds: list[str]) -> None:
    """Asks before a correction lowers winnings of these kinds that have been handed over."""
    event = change.tournament
    for player in dict.fromkeys(entry.player for entry in losers):
        theirs = event.payments.in_force().filter(entry__player=player, kind__in=kinds)
        sums = dict(theirs.order_by().values_list("incoming").annotate(Sum("amount")))
        paid = sums.get(False, 0) - sums.get(True, 0)
        if paid > 0:
            change.ask(
                f"{player} has already been paid {Figures(event).money(paid)}, and wins less "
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
