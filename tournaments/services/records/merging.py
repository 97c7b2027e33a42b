"""Making one record of two that are the same person."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from tournaments.models import Entry, NightResult, Player, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import fold
from tournaments.services.coming.people import follow_merge
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.entries.registration import REGISTER
from tournaments.services.payouts import prize_table
from tournaments.services.play.eliminations import ELIMINATE
from tournaments.services.players import exclusions
from tournaments.services.players.player_records import changing_players, refuse_if_gone
from tournaments.services.seasons.standings import keep_standings

MERGE_PLAYERS = Action("merge_players", Duty.DIRECT)


_FILLED_IN = ("nickname", "email", "phone", "note", "country", "payment_handle")


@dataclass
class Merge:
    """What becomes of the duplicate's events."""

    moved: list[Tournament] = field(default_factory=list)
    # Unfinished events that both records played. The later entry becomes a re-entry.
    joined: list[Tournament] = field(default_factory=list)
    # Finished events that both played. Each record keeps its place and money there.
    kept_apart: list[Tournament] = field(default_factory=list)


def plan_merge(kept: Player, duplicate: Player) -> Merge:
    """Works out a merge without writing anything, and raises whatever the merge would."""
    if kept.pk == duplicate.pk:
        raise invalid("duplicate", "Choose two different records.")
    refuse_if_gone(kept)
    refuse_if_gone(duplicate)
    entries = _live_entries(kept, duplicate)
    plan = Merge()
    for event in Tournament.objects.filter(pk__in=duplicate.entries.values("tournament")):
        if len({entry.player_id for entry in entries[event.pk]}) < 2:
            plan.moved.append(event)
        elif event.is_over:
            plan.kept_apart.append(event)
        elif event.has_flights:
            _check_different_flights(event, entries[event.pk])
            plan.joined.append(event)
        else:
            _check_one_after_another(event, entries[event.pk])
            plan.joined.append(event)
    return plan


def merge_players(actor: Actor, kept: Player, duplicate: Player) -> Merge:
    """Merges two records. The duplicate's row stays, and a search for it finds the kept one."""
    MERGE_PLAYERS.check(actor)
    with changing_players(kept, duplicate):
        plan = plan_merge(kept, duplicate)
        entries = _live_entries(kept, duplicate)
        duplicate.entries.exclude(tournament__in=plan.kept_apart).update(player=kept)
        summary = f"Merged a second record, {mention(duplicate.pk)}, into {mention(kept.pk)}"
        for event in plan.joined:
            with changing(actor, event, MERGE_PLAYERS) as change:
                became = ""
                if not event.has_flights:
                    became = ": the later entry is now a re-entry"
                    for earlier, later in pairwise(entries[event.pk]):
                        Entry.objects.filter(pk=later.pk).update(previous=earlier)
                prize_table.pool_changed(change, "Two records of one player were merged")
                change.log(MERGE_PLAYERS, summary + became)
        for event in plan.moved:
            history.record(actor, event, MERGE_PLAYERS, summary)
        _merge_details(kept, duplicate)
        duplicate.exclusions.update(player=kept)
        duplicate.tickets.update(player=kept)
        follow_merge(kept, duplicate)
        moved = NightResult.objects.filter(player=duplicate, night__tournament__in=plan.moved)
        moved.update(player=kept)
        keep_standings(duplicate.standings.values_list("season", flat=True))
        history.record(actor, None, MERGE_PLAYERS, summary)
        if exclusion := exclusions.in_force().filter(player=kept).first():
            conversation.warn(*exclusions.exclusion_warnings(exclusion))
    duplicate.refresh_from_db()
    return plan


def _live_entries(*players: Player) -> dict[int, list[Entry]]:
    entries = Entry.objects.filter(player__in=players).exclude(status=Entry.Status.VOID)
    by_event = defaultdict(list)
    for entry in entries.select_related("elimination"):
        by_event[entry.tournament_id].append(entry)
    return by_event


def _check_different_flights(event: Tournament, entries: list[Entry]) -> None:
    """Refuses unless the records entered different flights and Day 2 is not yet drawn."""
    records = {(entry.flight_id, entry.player_id) for entry in entries}
    if not event.places_pending or len(records) > len({flight for flight, _ in records}):
        raise RuleError(
            "both_playing",
            f"Both records have entered one flight of {event}, or its flights have been brought "
            "together. Void the entry that is a mistake, or merge once it has finished.",
        )
    playing = [
        one for one in entries if one.status == Entry.Status.ACTIVE and one.playing_in.in_play
    ]
    if len({entry.player_id for entry in playing}) > 1:
        raise RuleError(
            "both_playing",
            f"Both records are playing in {event} now. Void the entry that is a mistake, or merge "
            "once one of them is out or has bagged.",
        )


def _check_one_after_another(event: Tournament, entries: list[Entry]) -> None:
    came, went = _lines(event, REGISTER, "entries"), _lines(event, ELIMINATE, "eliminations")
    for earlier, later in pairwise(entries):
        is_out = earlier.status == Entry.Status.OUT
        if not is_out or went.get(earlier.elimination.pk, inf) > came.get(later.pk, 0):
            raise RuleError(
                "both_playing",
                f"Both records have been in {event} at the same time. Void the entry that is a "
                "mistake, or merge once the event has finished.",
            )
    if event.agreements.in_force().exists():
        raise RuleError(
            "deal_accepted",
            f"Both records played {event}, where a deal stands. Merge once it has finished.",
        )


def _lines(event: Tournament, action: Action, rows: str) -> dict[int, int]:
    """The id of the history line that made each row. Ids keep their order if the clock is reset."""
    lines = event.history.filter(kind=action.kind, undo__isnull=False).order_by("pk")
    return {
        row: pk
        for pk, undo in lines.values_list("pk", "undo")
        for row in (undo or {}).get(rows, ())
    }


def _merge_details(kept: Player, duplicate: Player) -> None:
    for name in _FILLED_IN:
        setattr(kept, name, getattr(kept, name) or getattr(duplicate, name))
    if not kept.full_name:
        # They go together, as half of each record's pair could be nobody's name.
        kept.first_name, kept.last_name = duplicate.first_name, duplicate.last_name
    kept.nickname_only |= duplicate.nickname_only
    if fold(kept.name) == fold(duplicate.name):
        kept.namesake = min(kept.namesake, duplicate.namesake)
    known = {fold(name) for name in kept.names}
    others = [name for name in duplicate.names if fold(name) not in known]
    kept.other_names = "\n".join([*kept.other_names.splitlines(), *others])
    kept.save()
    duplicate.merged.update(merged_into=kept)
    Player.objects.filter(pk=duplicate.pk).update(merged_into=kept, folded="")
    if kept.nickname_only:
        # A record that keeps a place of its own must not give the name away.
        kept.merged.filter(nickname="").update(nickname=kept.nickname)
        kept.merged.update(nickname_only=True)
