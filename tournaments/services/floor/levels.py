"""An event's blind levels, and structures saved for other events."""

import dataclasses
from collections.abc import Sequence
from dataclasses import asdict, fields
from datetime import datetime
from functools import lru_cache
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tournaments.models import Clock, Flight, Level, SavedStructure, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.blinds import (
    BlindLevel,
    check_chip_set,
    check_levels,
    game_warnings,
    level_numbers,
    seat_warnings,
)
from tournaments.rules.clock import carry_over
from tournaments.rules.errors import RuleError
from tournaments.rules.flights import levels_up_to
from tournaments.rules.games import LIMIT, MAX_GAME, games_in, usual_seats
from tournaments.rules.limits import MAX_LEVELS
from tournaments.rules.names import clean_text
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.payouts import prize_table

SET_LEVELS = Action("levels", Duty.DIRECT, undo_duty=Duty.DIRECT)
SAVE_STRUCTURE = Action("structure_saved", Duty.DIRECT)
DELETE_STRUCTURE = Action("structure_deleted", Duty.DIRECT)


_COLUMNS = [field.name for field in fields(BlindLevel)]


def levels_of(tournament: Tournament) -> list[BlindLevel]:
    return [_level(*row) for row in _level_rows(tournament)]


# Every sale reads the levels, and a level is slow to build. It is frozen, so it can be shared.
_level = lru_cache(maxsize=2_048)(BlindLevel)


@prepared
def _level_rows(event_id: int) -> QuerySet[Level, Any]:
    return Level.objects.filter(tournament=event_id).values_list(*_COLUMNS)


def store_levels(tournament: Tournament, levels: Sequence[BlindLevel]) -> None:
    """Stores the levels, in an open change. A started clock keeps its level and time left."""
    check_levels(levels)
    old = levels_of(tournament)
    if old == list(levels):
        return
    for flight in (one for one in tournament.flight_list if one.started_at and old):
        keep_place(flight, *(levels_up_to(rows, flight.last_level) for rows in (old, levels)))
    Level.objects.filter(tournament=tournament).delete()
    Level.objects.bulk_create(
        Level(tournament=tournament, position=position, **asdict(level))
        for position, level in enumerate(levels)
    )


def flight_levels(flight: Flight) -> list[BlindLevel]:
    return levels_up_to(levels_of(flight.tournament), flight.last_level)


def stopped_at(flight: Flight) -> datetime | None:
    return flight.ended_at or flight.tournament.finished_at


def keep_place(flight: Flight, old: list[BlindLevel], new: list[BlindLevel]) -> None:
    """Keeps a started clock on its level when the levels change. Call it in an open change."""
    clock, now = Clock.objects.get(flight=flight), stopped_at(flight) or timezone.now()
    position = carry_over(old, new, clock.position_at(old, now))
    clock.stand_at(position, now if clock.running_since else None)
    clock.save()


def set_levels(
    actor: Actor,
    tournament: Tournament,
    levels: Sequence[BlindLevel] | None,
    *,
    seen: int | None = None,
    chip_set: Sequence[int] | None = None,
    reason: str = "",
    game: str | None = None,
) -> None:
    """Sets the levels, the chip set and the event's game. None keeps any of them.

    `seen` is the form's setup revision.
    """
    with changing(actor, tournament, SET_LEVELS) as change:
        before, chips_before = levels_of(tournament), tournament.chip_set
        after = before if levels is None else list(levels)
        chips = chips_before if chip_set is None else check_chip_set(chip_set)
        game = tournament.game if game is None else clean_text(game, "game", MAX_GAME)
        if (before, chips_before, tournament.game) == (after, chips, game):
            return
        change.setup_changed(seen)
        # A change of lengths alone must go through, even if the game was renamed after the levels.
        if game != tournament.game or _stakes_of(after) != _stakes_of(before):
            check_levels(after, game)
        store_levels(tournament, after)
        undo: dict[str, Any] = {"before": _as_json(before), "after": _as_json(after)}
        changed = []
        if game != tournament.game:
            seats = seats_for(tournament, game)
            undo["game"] = [[tournament.game, tournament.seats_per_table], [game, seats]]
            changed.append(f"the game to {game}" if game else "the game")
            if game:
                change.tell(f"The event’s game is now {game.rstrip('.')}.")
            if seats != tournament.seats_per_table:
                change.tell(f"Tables now seat {seats}, as is usual for that game.")
            _set_game(change, game, seats)
        if chips != chips_before:
            change.set(chip_set=chips)
            undo["chip_set"] = [chips_before, chips]
            changed.append("the chip set")
        if after != before:
            last = level_numbers(after)[-1]
            changed.append(f"the blind structure, which now ends at level {last}")
        change.log(SET_LEVELS, f"Changed {' and '.join(changed)}", reason=reason, undo=undo)
        conversation.warn(*seat_warnings(after, game, tournament.seats_per_table))


def warnings_about_games(tournament: Tournament, levels: Sequence[BlindLevel]) -> list[str]:
    """What would stop these levels from being dealt in this event."""
    game, seats = tournament.game, tournament.seats_per_table
    return [*game_warnings(levels, game), *seat_warnings(levels, game, seats)]


def _stakes_of(levels: Sequence[BlindLevel]) -> list[BlindLevel]:
    return [dataclasses.replace(level, minutes=0) for level in levels]


def seats_for(tournament: Tournament, game: str) -> int:
    """Seats a table follow the game, unless the director chose them or players are seated."""
    chosen = tournament.seats_per_table != usual_seats(tournament.game)
    return tournament.seats_per_table if chosen or tournament.has_seats else usual_seats(game)


def _set_game(change: Change, game: str, seats: int) -> None:
    seats_differ = seats != change.tournament.seats_per_table
    change.set(game=game, seats_per_table=seats)
    if seats_differ:  # Tiers of prizes end where tables break.
        prize_table.plan_changed(change, "The game changed")


def levels_before(tournament: Tournament, reason: str) -> list[BlindLevel]:
    """The levels before the latest run of changes with this reason, or [] if there is none."""
    lines = tournament.history.filter(kind=SET_LEVELS.kind, undone_at=None)
    run = list(takewhile(lambda line: line.reason == reason, lines[:MAX_LEVELS]))
    return _from_json((run[-1].undo or {})["before"]) if run else []


@SET_LEVELS.undone_by
def _undo_levels(change: Change, undo: dict[str, Any]) -> None:
    tournament = change.tournament
    chips_before, chips_after = undo.get("chip_set", [tournament.chip_set] * 2)
    if (levels_of(tournament), tournament.chip_set) != (_from_json(undo["after"]), chips_after):
        raise RuleError(
            "changed_since", "The levels have changed again since. Undo the later change first."
        )
    change.setup_changed()
    if "game" in undo:
        (game, seats), (game_after, seats_after) = undo["game"]
        if tournament.game != game_after:
            raise RuleError("changed_since", "The game has changed again since. Undo that first.")
        keeps_seats = tournament.has_seats or tournament.seats_per_table != seats_after
        _set_game(change, game, tournament.seats_per_table if keeps_seats else seats)
    change.set(chip_set=chips_before)
    store_levels(tournament, _from_json(undo["before"]))


def save_structure(
    actor: Actor, name: str, levels: Sequence[BlindLevel], *, replace: bool = False, game: str = ""
) -> SavedStructure:
    """`game` is that of the event which the levels were made for."""
    SAVE_STRUCTURE.check(actor)
    name = clean_text(name, "name", required=True)
    check_levels(levels)
    with transaction.atomic():
        structure, created = SavedStructure.objects.update_or_create(
            name=name,
            defaults={"levels": _as_json(levels), "game": clean_text(game, "game", MAX_GAME)},
        )
        if not created and not replace:
            raise RuleError(
                "name_taken", f"A structure is already saved as “{name}”. Replace it or rename."
            )
        history.record(actor, None, SAVE_STRUCTURE, f"Saved the blind structure “{name}”")
    return structure


def delete_structure(actor: Actor, structure: SavedStructure) -> None:
    """Deletes a saved structure. Events that used it keep their own copy of the levels."""
    DELETE_STRUCTURE.check(actor)
    with transaction.atomic():
        structure.delete()
        summary = f"Deleted the saved blind structure “{structure.name}”"
        history.record(actor, None, DELETE_STRUCTURE, summary)


def saved_levels(structure: SavedStructure) -> list[BlindLevel]:
    return _from_json(structure.levels)


def game_for_saved(structure: SavedStructure, tournament: Tournament) -> str:
    """The event's game once it uses this structure. Plain blinds suit any no- or pot-limit game."""
    limit = any(game.betting == LIMIT for game in games_in(structure.game))
    limit_now = any(game.betting == LIMIT for game in games_in(tournament.game))
    return structure.game if limit or (limit_now and structure.game) else tournament.game


def _as_json(levels: Sequence[BlindLevel]) -> list[dict[str, Any]]:
    return [asdict(level) for level in levels]


def _from_json(rows: list[dict[str, Any]]) -> list[BlindLevel]:
    return [BlindLevel(**row) for row in rows]
