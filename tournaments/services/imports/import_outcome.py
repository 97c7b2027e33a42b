"""What importing a player list would do, in figures and in a sentence."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from tournaments.files.matching import Match, Verdict
from tournaments.models import Tournament, Venue
from tournaments.rules.money import format_count, format_money
from tournaments.services.entries.waiting_list import keeps_places, would_wait

_FULL_NAME = ("first_name", "last_name")
FILLED_IN = ("email", "nickname", "phone", "note", "country", "payment_handle", *_FULL_NAME)


@dataclass(frozen=True)
class Outcome:
    summary: str
    created: int
    updated: int
    registered: int
    alternates: int  # of those registered
    left_out: int
    total: int  # the price of the entries, in minor units
    fingerprint: str  # changes whenever a row's fate or the price does


def missing_details(match: Match) -> dict[str, str]:
    """What the row can add to its known player. Nothing that is already there is overwritten."""
    if not (known := match.player):
        return {}
    lacking = [name for name in FILLED_IN if not getattr(known, name)]
    if known.first_name or known.last_name:
        lacking = [name for name in lacking if name not in _FULL_NAME]
    return {name: getattr(match.row, name) for name in lacking if getattr(match.row, name)}


def outcome_of(matches: Sequence[Match], entered: set[int], event: Tournament | None) -> Outcome:
    """`entered` holds the ids of the players whom the event already has."""
    created = sum(not match.player and not match.skipped for match in matches)
    updated = len({match.choice for match in matches if missing_details(match)})
    left_out = sum(match.skipped for match in matches)
    joining = {match.player.id for match in matches if match.player} - entered
    registered = created + len(joining) if event else 0
    alternates = _alternates(event, registered, joining) if event else 0
    locale = Venue.objects.current().locale

    def some(count: int, one: str, many: str) -> str:
        if not count:
            return ""
        return f"{format_count(count, locale)} {one if count == 1 else many}"

    said = []
    if event and registered:
        price, total = (
            format_money(n * event.buy_in, event.currency, locale) for n in (1, registered)
        )
        in_all = f" each, {total} in all" if registered > 1 else ""
        said.append(f"This sells {some(registered, 'entry', 'entries')} at {price}{in_all}.")
    elif event and any(match.skipped and match.verdict != Verdict.REPEAT for match in matches):
        said.append("This sells no entries.")
    elif event:
        said.append("Everyone on the list is already in the event, so nothing is sold.")
    said += [
        some(alternates, "waits as an alternate.", "wait as alternates."),
        some(created, "new player is added.", "new players are added."),
        some(updated, "player has details filled in.", "players have details filled in."),
        some(left_out, "row is left out.", "rows are left out."),
    ]
    summary = " ".join(filter(None, said)) or "Everyone on the list is already known."
    digest = hashlib.sha256(f"{event and event.pk}\t{summary}\t{sorted(joining)}".encode())
    for match in matches:
        digest.update(f"\n{match.row.row}\t{match.row.name}\t{match.choice}".encode())
    return Outcome(
        summary=summary,
        created=created,
        updated=updated,
        registered=registered,
        alternates=alternates,
        left_out=left_out,
        total=registered * event.buy_in if event else 0,
        fingerprint=digest.hexdigest()[:16],
    )


def _alternates(event: Tournament, joining: int, known_ids: set[int]) -> int:
    if event.capacity is None:
        return 0
    if keeps_places(event.current_flight):
        return would_wait(event.current_flight, joining, known_ids)
    if event.entries.waiting().exists():  # nobody goes ahead of them
        return joining
    return max(joining - max(event.capacity - event.entries.active().count(), 0), 0)
