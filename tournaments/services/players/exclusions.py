"""Who may not enter: by their own wish, or by the house's.

An excluded person is recognised in a new record, also after their own record has been erased.
"""

import hmac
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from tournaments.models import Entry, Exclusion, Flight, Player, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import abbreviates, clean_reason, fold, nearly_spells
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_events_and_seasons
from tournaments.services.core.shown import refuse_unless_as_shown
from tournaments.services.players.player_records import (
    changing_players,
    records_of,
    refresh_screens_of,
)
from tournaments.services.players.search import phone_ending

EXCLUDE = Action("exclude", Duty.DIRECT)
LIFT_EXCLUSION = Action("lift_exclusion", Duty.DIRECT)
# For this long, an exclusion of either kind can be lifted if it was put on the wrong person.
TIME_TO_CORRECT = timedelta(minutes=15)
NOTED = r"exclu|banned|barred"
_FEW_NAMES, _MOST_LOOKALIKES = 100, 20
NAME, EMAIL, PHONE = "name", "email address", "phone number"
_SHORTEST_PHONE = 7
_MOST_QUESTIONS = 20

# What kind of detail it is, and its text in a form that ignores how it was typed.
Detail = tuple[str, str]
# Called with the player, under the locks, when an exclusion has been recorded.
after_exclusion: list[Callable[[Player], None]] = []


def today() -> date:
    return timezone.localdate(timezone=ZoneInfo(current_venue().time_zone))


def in_force() -> QuerySet[Exclusion]:
    """The exclusions that hold today, or are still to begin."""
    return Exclusion.objects.between(today(), date.max)


def excluded_today() -> QuerySet[Exclusion]:
    day = today()
    return Exclusion.objects.between(day, day)


def exclusions_of(player_ids: Iterable[int], flight: Flight | None = None) -> dict[int, Exclusion]:
    """Exclusions by player id that hold today, or by the day on which the flight starts."""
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
    """Warns of new names like an excluded player's. A long list is compared by shared words."""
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
    """Whether the player's note speaks of an exclusion. A note blocks nothing by itself."""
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
        history.record(actor, None, EXCLUDE, f"{exclusion} for {history.mention(player.pk)}")
        for follow in after_exclusion:
            follow(player)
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
    """Lifts an exclusion. A self-exclusion is lifted only as a `mistake`, just after it is made."""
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
    summary = f"Lifted the {str(exclusion).lower()} of {history.mention(exclusion.player_id)}"
    history.record(actor, None, LIFT_EXCLUSION, summary, reason=reason)


def details_of(player: Player) -> set[Detail]:
    """The details by which a person is recognised. Nicknames are too often shared to be one."""
    names = [player.name, *player.other_names.splitlines()]
    if player.first_name and player.last_name:
        names.append(player.full_name)
    details = {(NAME, " ".join(sorted(re.findall(r"\w+", fold(name))))) for name in names}
    details.add((EMAIL, player.email.strip().casefold()))
    if len(digits := phone_ending(player.phone)) >= _SHORTEST_PHONE:
        details.add((PHONE, digits))
    return {detail for detail in details if detail[1]}


def ask_about(players: Iterable[Player], *, unchanged: Iterable[Detail] = ()) -> None:
    """Asks about new or changed details that match an excluded person. Families can share them."""
    if Exclusion.objects.exists():
        _forget_ended_blocks()
        conversation.ask(*_questions_about(players, set(unchanged)))


def _questions_about(players: Iterable[Player], passed_over: set[Detail]) -> list[str]:
    exclusions = list(in_force().select_related("player").prefetch_related("player__merged"))
    by_detail = {
        detail: exclusion
        for exclusion in exclusions
        for record in (exclusion.player, *exclusion.player.merged.all())
        for detail in details_of(record)
        # A living record with the same name is found by a search, and gets its own warning.
        if detail[0] != NAME
    }
    kept = [(one, set(one.digests.split())) for one in exclusions if one.digests]
    questions = []
    for player in players:
        for detail in sorted(details_of(player) - passed_over):
            erased = (one for one, digests in kept if _digest(one.salt, detail) in digests)
            exclusion = by_detail.get(detail) or next(erased, None)
            if exclusion and exclusion.player_id != player.pk:
                questions.append(_question(player, detail, exclusion))
                break
    return questions[:_MOST_QUESTIONS]


def blocks_to_keep(player: Player) -> list[Exclusion]:
    """Unsaved copies of their exclusions, with digests in place of anything personal."""
    details = {detail for record in records_of(player) for detail in details_of(record)}
    blocks = list(in_force().filter(player=player))
    for block in blocks:
        block.reason, block.salt = "", secrets.token_hex(16)
        block.digests = "\n".join(sorted(_digest(block.salt, detail) for detail in details))
    return blocks


def _forget_ended_blocks() -> None:
    """An erased person's digests are kept for the exclusion's term, and no longer."""
    Exclusion.objects.exclude(digests="").exclude(pk__in=in_force()).delete()


def _digest(salt: str, detail: Detail) -> str:
    return hmac.new(salt.encode(), "\n".join(detail).encode(), "sha256").hexdigest()


def _question(player: Player, detail: Detail, exclusion: Exclusion) -> str:
    who = "someone whose record was erased" if exclusion.digests else exclusion.player
    return (
        f"{player.name} has the same {detail[0]} as {who}, who {term_of(exclusion)}. "
        "Go on only if this is another person."
    )
