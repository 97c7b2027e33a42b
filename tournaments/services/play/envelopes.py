"""Mystery bounties: sealing the envelopes, drawing them, and putting one back."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone
from django.utils.crypto import salted_hmac

from tournaments.models import AuditLine, Entry, Envelope, Tournament
from tournaments.models.entries import STILL_IN
from tournaments.rules.bounties import fit_envelopes, usual_envelopes
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_AMOUNT, MAX_PLACES
from tournaments.rules.names import counted
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import duties_of
from tournaments.services.payouts.bounties import claims_of
from tournaments.services.payouts.figures import Figures

DRAW_ENVELOPE = Action("draw_envelope", None, undo_duty=Duty.DIRECT)
TYPE_ENVELOPES = Action("type_envelopes", Duty.DIRECT, undo_duty=Duty.DIRECT)
SEAL_ENVELOPES = Action("seal_envelopes", None)
RETURN_ENVELOPE = Action("return_envelope", None)


def draws_begin_at(figures: Figures) -> int:
    """How many players are left when the mystery draws begin. With Day 2, it is all who play it."""
    event = figures.tournament
    if event.mystery_on_day_two and event.has_flights:
        day_two = next(flight for flight in event.flight_list if flight.day == 2)
        return figures.field.left if day_two.drawn_at else figures.field_of(day_two).left
    return event.mystery_from or len(figures.table.prizes)


def planned_amounts(figures: Figures, count: int | None = None) -> list[int]:
    """What the envelopes would hold if they were sealed with `count` players left."""
    event, pool = figures.tournament, figures.pool.bounties
    count = min(draws_begin_at(figures), figures.field.left) if count is None else count
    typed = fit_envelopes(event.typed_envelopes, pool, count)
    return typed or usual_envelopes(pool, count, event.rounding_unit)


def envelopes_of(figures: Figures) -> list[Envelope]:
    """The envelopes, largest first. Until they are sealed, they are an unsaved projection."""
    event = figures.tournament
    if not event.mystery or event.cancelled:
        return []
    if event.envelopes_sealed:
        return list(event.envelopes.all())
    return [Envelope(tournament=event, amount=amount) for amount in planned_amounts(figures)]


def draws_due(event: Tournament) -> dict[int, list[int]]:
    """Who has won each head whose envelope is not yet drawn. Keys and values are entry ids."""
    drawn = set(event.envelopes.exclude(drawn_at=None).values_list("head", flat=True))
    return {head: by for head, by in claims_of(event).items() if head not in drawn}


def draw_envelope(
    actor: Actor, entry: Entry, amount: int | None = None, *, head: int | None = None
) -> Envelope:
    """Draws an envelope that is due to this player. `amount` records a draw made on paper.

    `head` is the entry whose envelope the screen offered, so that a second press draws no other.
    """
    duty = Duty.DESK if Duty.DESK in duties_of(actor) else Duty.FLOOR
    with changing(actor, entry.tournament, duty) as change:
        event = change.tournament
        theirs = set(event.entries.filter(player=entry.player_id).values_list("pk", flat=True))
        due = [one for one in draws_due(event).items() if theirs & set(one[1])]
        due = [one for one in due if head in {None, one[0]}]
        if not due:
            which = "That envelope is no longer" if head else "No envelope is"
            raise RuleError("no_envelope_due", f"{which} due to {entry.player}.")
        head, by = due[0]
        before = _drawn_before(event, head)
        envelope, figures = _pick(event, head, amount, before), Figures(event)
        again = " again" if envelope.amount == before else ""
        envelope.head_id, envelope.drawn_by, envelope.drawn_at = head, by, timezone.now()
        whose = "their own" if by == [head] else f"for {_names(event, [head])}"
        summary = (
            f"{_names(event, by)} drew {figures.money(envelope.amount)}{again}"
            f"{'' if amount is None else ' on paper'}, {whose}"
        )
        undo = {"envelope": envelope.pk, "head": head, "amount": envelope.amount}
        envelope.line = change.log(DRAW_ENVELOPE, summary, undo=undo).pk
        envelope.save()
        winners = event.entries.filter(pk__in=by).select_related("player")
        names = " and ".join(str(winner.player) for winner in winners)
        change.tell(f"{names} drew {figures.money(envelope.amount)}.")
        return envelope


def _drawn_before(event: Tournament, head: int) -> int | None:
    """The amount last drawn for this head, read from the history, which survives resealing."""
    draws = event.history.filter(kind=DRAW_ENVELOPE.kind, undo__head=head).order_by("pk")
    return (draws.values_list("undo", flat=True).last() or {}).get("amount")


def _pick(event: Tournament, head: int, amount: int | None, before: int | None) -> Envelope:
    envelopes = list(event.envelopes.all())
    undrawn = [envelope for envelope in envelopes if not envelope.drawn]
    if amount is not None:
        undrawn = [envelope for envelope in undrawn if envelope.amount == amount]
        if not undrawn:
            raise invalid("amount", f"No envelope of {Figures(event).money(amount)} is left.")
    if had := [envelope for envelope in undrawn if envelope.amount == before]:
        return had[0]

    # The server's secret fixes each head's envelope, so undoing a draw gives no second chance.
    def luck(entry: int) -> int:
        digest = salted_hmac("envelope", f"{event.public_key} {entry}", algorithm="sha256")
        return int(digest.hexdigest(), 16)

    heads = sorted(event.entries.filter(has_envelope=True).values_list("pk", flat=True), key=luck)
    own = envelopes[heads.index(head) % len(envelopes)]
    return own if own in undrawn else undrawn[luck(head) % len(undrawn)]


def _names(event: Tournament, entry_ids: list[int]) -> str:
    players = event.entries.filter(pk__in=entry_ids).values_list("player", flat=True)
    return " and ".join(map(mention, players))


def type_envelopes(actor: Actor, tournament: Tournament, amounts: Sequence[int]) -> None:
    """Stores amounts to use instead of the usual ones. An empty list goes back to the usual."""
    if len(amounts) > MAX_PLACES or not all(0 < amount <= MAX_AMOUNT for amount in amounts):
        raise invalid("amounts", f"Give up to {MAX_PLACES:,} amounts, each above zero.")
    with changing(actor, tournament, TYPE_ENVELOPES) as change:
        if not tournament.mystery:
            raise RuleError("no_mystery", "This event has no mystery bounties.")
        figures = Figures(tournament)
        count, pool = len(envelopes_of(figures)), figures.pool.bounties
        if amounts and sum(amounts) != pool:
            raise invalid(
                "amounts",
                f"The envelopes add up to {figures.money(sum(amounts))}, but the bounty pool is "
                f"{figures.money(pool)}.",
            )
        if amounts and len(amounts) != count:
            raise invalid("amounts", f"Give {counted(count, 'amount')}, not {len(amounts):,}.")
        undo = {"before": tournament.typed_envelopes, "after": sorted(amounts, reverse=True)}
        _retype(change, undo["after"])
        summary = "Typed the envelopes" if amounts else "Went back to the usual envelopes"
        change.log(TYPE_ENVELOPES, summary, undo=undo)


def _retype(change: Change, amounts: list[int]) -> None:
    event = change.tournament
    if event.envelopes.exclude(line=None).exists():
        raise RuleError("envelopes_drawn", "An envelope has been drawn, so the amounts are fixed.")
    change.set(typed_envelopes=amounts)
    if event.envelopes_sealed:
        _fill(Figures(event), event.envelopes.count())


def _fill(figures: Figures, count: int) -> None:
    event = figures.tournament
    event.envelopes.all().delete()
    amounts = planned_amounts(figures, count)
    Envelope.objects.bulk_create(Envelope(tournament=event, amount=amount) for amount in amounts)


def follow_play(event: Tournament, was: Tournament) -> None:
    """Ends every change: returns envelopes that are no longer won, and seals or unseals them."""
    if event.cancelled or not (event.mystery or event.envelopes_sealed):
        return
    change, figures = Change(None, event), Figures(event)
    if event.envelopes_sealed:
        _return_unclaimed(change, figures, claims_of(event))
        _check_seal(change, figures)
    if not event.envelopes_sealed and _should_be_sealed(figures):
        count = event.entries.still_in().update(has_envelope=True)
        _fill(figures, count)
        change.set(envelopes_sealed=True)
        summary = f"Mystery draws begin: {counted(count, 'envelope')}"
        if event.typed_envelopes and not fit_envelopes(
            event.typed_envelopes, figures.pool.bounties, count
        ):
            summary += ", in the usual amounts, as the typed ones no longer fit"
        change.log(SEAL_ENVELOPES, summary)


def _should_be_sealed(figures: Figures) -> bool:
    event = figures.tournament
    if not (event.mystery and event.started_at and figures.field.left):
        return False
    if event.registration_open or event.places_pending or figures.field.waiting:
        return event.is_over
    if event.mystery_on_day_two and event.has_flights:
        reached = event.current_day > 1
    else:
        reached = figures.field.left <= draws_begin_at(figures)
    # Everyone who goes out in one hand-for-hand hand has an envelope, or none of them has.
    return event.is_over or (reached and not event.hands.half_recorded().exists())


def _return_unclaimed(change: Change, figures: Figures, claims: dict[int, list[int]]) -> None:
    for envelope in change.tournament.envelopes.exclude(drawn_at=None):
        if claims.get(envelope.head_id or 0) != envelope.drawn_by:
            AuditLine.objects.filter(pk=envelope.line or 0).update(undone_at=timezone.now())
            change.log(RETURN_ENVELOPE, _put_back(envelope, figures))


def _put_back(envelope: Envelope, figures: Figures) -> str:
    envelope.drawn_at = None
    envelope.save()
    who = _names(figures.tournament, envelope.drawn_by)
    return f"The envelope of {figures.money(envelope.amount)} that {who} drew went back in"


def _check_seal(change: Change, figures: Figures) -> None:
    """Unseals the envelopes if play is back before the draws. Refuses if some have been won."""
    event = change.tournament
    heads = list(event.entries.filter(has_envelope=True).values_list("status", flat=True))
    left = sum(status in STILL_IN for status in heads)
    fits = (
        event.mystery
        and not (event.registration_open or event.places_pending)
        and left == figures.field.left
        and left + heads.count(Entry.Status.OUT) == len(heads)
        and sum(event.envelopes.values_list("amount", flat=True)) == figures.pool.bounties
    )
    if Entry.Status.OUT in heads:
        if not fits:
            raise RuleError(
                "envelopes_won",
                "Mystery envelopes have been won on the field and the pool as they stand. Undo "
                "the knockouts since the draws began first.",
            )
    elif not (fits and _should_be_sealed(figures)):
        _return_unclaimed(change, figures, {})
        event.envelopes.all().delete()
        event.entries.filter(has_envelope=True).update(has_envelope=False)
        change.set(envelopes_sealed=False)
        change.log(SEAL_ENVELOPES, "Mystery draws have not begun after all")


@DRAW_ENVELOPE.undone_by
def _undo_draw(change: Change, data: dict[str, Any]) -> str:
    envelope = change.tournament.envelopes.get(pk=data["envelope"])
    return _put_back(envelope, Figures(change.tournament))


@TYPE_ENVELOPES.undone_by
def _undo_typing(change: Change, data: dict[str, Any]) -> None:
    if change.tournament.typed_envelopes != data["after"]:
        raise RuleError("changed_since", "The envelopes have changed again since. Undo that first.")
    _retype(change, data["before"])
