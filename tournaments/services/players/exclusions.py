"""Who may not enter: by their own wish, or by the house's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from tournaments.models import Entry, Exclusion, Flight, Player, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import clean_reason, fold
from tournaments.rules.resemblance import abbreviates, nearly_spells
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.history import mention
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_events_and_seasons
from tournaments.services.core.shown import refuse_unless_as_shown
from tournaments.services.players.player_records import changing_players, refresh_screens_of

EXCLUDE = Action("exclude", Duty.DIRECT)
LIFT_EXCLUSION = Action("lift_exclusion", Duty.DIRECT)
# For so long, one that was put on the wrong person can be taken off, whatever its kind.
TIME_TO_CORRECT = timedelta(minutes=15)
NOTED = r"exclu|banned|barred"
_FEW_NAMES, _MOST_LOOKALIKES = 100, 20


def today() -> date:
    return timezone.localdate(timezone=ZoneInfo(current_venue().time_zone))


def in_force() -> QuerySet[Exclusion]:
    """Today's, and those that are still to begin."""
    return Exclusion.objects.between(today(), date.max)


def excluded_today() -> QuerySet[Exclusion]:
    day = today()
    return Exclusion.objects.between(day, day)


def exclusions_of(player_ids: Iterable[int], flight: Flight | None = None) -> dict[int, Exclusion]:
    """By player id: one that holds today, or by the day on which the flight starts."""
    last = today()
    if flight and flight.start:
        last = max(last, timezone.localdate(flight.start, ZoneInfo(current_venue().time_zone)))
    return {one.player_id: one for one in _between(today(), last, list(player_ids))}


@prepared
def _between(first: date, last: date, player_ids: list[int]) -> QuerySet[Exclusion]:
    theirs = Exclusion.objects.between(first, last).filter(player__in=player_ids)
    return theirs.select_related("player").order_by("kind")


def may_be_excluded_in(event: Tournament) -> list[int]:
    """The ids of its players whose exclusion has not ended, whatever the venue's time zone."""
    return _excluded_entrants(event, timezone.now().date() - timedelta(days=1))


@prepared
def _excluded_entrants(event_id: int, since: date) -> QuerySet[Exclusion, Any]:
    entered = Exists(Entry.objects.filter(tournament=event_id, player=OuterRef("player")))
    theirs = Exclusion.objects.between(since, date.max).filter(entered)
    return theirs.order_by().values_list("player", flat=True)


def term_of(exclusion: Exclusion) -> str:
    """Such as "is self-excluded until 04 Mar 2027"."""
    how = "is self-excluded" if exclusion.kind == Exclusion.Kind.SELF else "is banned by the house"
    return f"{how} until {exclusion.until:%d %b %Y}" if exclusion.until else how


def refusal_for(exclusion: Exclusion) -> RuleError:
    return RuleError("excluded", f"{exclusion.player} {term_of(exclusion)}, so cannot play.")


def refuse_if_excluded(player_ids: Iterable[int], flight: Flight | None = None) -> None:
    for exclusion in exclusions_of(player_ids, flight).values():
        raise refusal_for(exclusion)


def lookalike_warnings(*names: str) -> list[str]:
    """For people who are new to the desk. Of many, only those who share a word are compared."""
    typed, found = {fold(name): name for name in names}, []
    by_word: dict[str, set[str]] = defaultdict(set)
    for folded in typed:
        for word in folded.split():
            by_word[word].add(folded)
    for player in Player.objects.filter(erased_at=None, exclusions__in=in_force()).distinct():
        known = [fold(name) for name in player.names]
        sharing = {one for word in " ".join(known).split() for one in by_word[word]}
        found += [
            f"“{typed[folded]}” is close to the name of {player}, who is excluded. "
            "Check who they are."
            for folded in (sorted(sharing) if len(typed) > _FEW_NAMES else typed)
            if any(_resembles(folded, other) for other in known)
        ]
    return found[:_MOST_LOOKALIKES]


def note_warnings(players: Iterable[Player]) -> list[str]:
    noted = filter(is_only_noted, players)
    return [f"Read the note on {one}: it speaks of an exclusion." for one in noted]


def _resembles(typed: str, known: str) -> bool:
    return bool(typed) and (
        abbreviates(typed, known) or abbreviates(known, typed) or nearly_spells(typed, known)
    )


def is_only_noted(player: Player) -> bool:
    """A note that speaks of an exclusion blocks nothing, so the desk has to read it."""
    return bool(re.search(NOTED, player.note, re.IGNORECASE))


def exclude(
    actor: Actor,
    player: Player,
    kind: str,
    *,
    starts: date | None = None,
    until: date | None = None,
    reason: str = "",
) -> Exclusion:
    EXCLUDE.check(actor)
    if kind not in Exclusion.Kind.values:
        raise invalid("kind", "Choose a self-exclusion (self) or the house’s ban (house).")
    starts = starts or min(today(), until or date.max)
    if until and until < starts:
        raise invalid("until", "The last day is before the first.")
    reason = clean_reason(reason, required=False)
    with changing_players(player):
        refuse_unless_as_shown(actor)
        exclusion = player.exclusions.create(kind=kind, starts=starts, until=until, reason=reason)
        history.record(actor, None, EXCLUDE, f"{exclusion} for {mention(player.pk)}")
    return exclusion


def exclusion_warnings(exclusion: Exclusion) -> list[str]:
    """What a new exclusion leaves for the director to deal with."""
    player = exclusion.player
    if exclusion.until and exclusion.until < today():
        return ["Its last day has passed, so it blocks nothing."]
    live = [Entry.Status.ACTIVE, Entry.Status.WAITING, Entry.Status.BAGGED]
    events = Tournament.objects.filter(
        entries__in=player.entries.filter(status__in=live),
        status__in=[Tournament.Status.OPEN, Tournament.Status.RUNNING],
    )
    return [
        *(f"{player} is still entered in {event}." for event in events.distinct()),
        *(f"{player} holds {str(ticket).lower()}." for ticket in player.tickets.outstanding()),
    ]


def may_lift(exclusion: Exclusion) -> bool:
    just_made = timedelta(0) <= timezone.now() - exclusion.created_at < TIME_TO_CORRECT
    return not exclusion.lifted_at and (exclusion.kind == Exclusion.Kind.HOUSE or just_made)


@transaction.atomic
def lift(actor: Actor, exclusion: Exclusion, reason: str, *, mistake: bool = False) -> None:
    """A self-exclusion goes only as a `mistake`, just after it was recorded."""
    LIFT_EXCLUSION.check(actor)
    reason = clean_reason(reason)
    lock_events_and_seasons()
    exclusion.refresh_from_db()
    if exclusion.lifted_at:
        raise RuleError("already_lifted", "That exclusion has already been lifted.")
    if exclusion.kind == Exclusion.Kind.SELF and not (mistake and may_lift(exclusion)):
        raise RuleError("self_exclusion", "A self-exclusion cannot be lifted. It runs to its end.")
    exclusion.lifted_at, exclusion.lifted_because = timezone.now(), reason
    exclusion.salt = exclusion.digests = ""  # An erased person need no longer be recognised.
    exclusion.save()
    refresh_screens_of(exclusion.player)
    summary = f"Lifted the {str(exclusion).lower()} of {mention(exclusion.player_id)}"
    history.record(actor, None, LIFT_EXCLUSION, summary, reason=reason)
