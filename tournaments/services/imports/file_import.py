"""Previewing and importing what the reader made of a file. An import is all or nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from tournaments.files.blind_lengths import USUAL_MINUTES
from tournaments.files.history.reading import Progress
from tournaments.files.layout import Options
from tournaments.files.matching import apply_choices, misfits
from tournaments.files.read_blinds import with_lengths
from tournaments.files.read_payouts import PayoutRow
from tournaments.files.reading import KINDS, FileReading
from tournaments.models import Flight, Method, RememberedAnswer, Tournament, Venue
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.names import counted
from tournaments.rules.payouts import GridRow, PayoutPlan
from tournaments.rules.stakes import under_one_game
from tournaments.services.core import conversation
from tournaments.services.core.roles import Actor, Duty, require
from tournaments.services.entries.flight_rules import flight_to_enter
from tournaments.services.floor import levels
from tournaments.services.imports.import_outcome import Outcome, outcome_of
from tournaments.services.imports.import_players import (
    Imported,
    PlayerPlan,
    import_players,
    plan_players,
)
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.players import exclusions

Mode = Tournament.PayoutMode


@dataclass(frozen=True)
class Preview:
    players: PlayerPlan | None = None
    refusal: str = ""  # why the event could not take this now
    changes_nothing: bool = False
    outcome: Outcome | None = None  # of a player list
    misfits: dict[int, str] = field(default_factory=dict)  # by row, why its choice was passed over
    cautions: tuple[str, ...] = ()  # of people who may be excluded, or what the import will ask

    def checked(self) -> "Preview":
        """Refuses a choice that does not fit, as an import would."""
        for reason in self.misfits.values():
            raise invalid("choices", reason)
        return self


def duty_to_import(kind: str) -> Duty:
    return Duty.DESK if kind == "players" else Duty.DIRECT


def check_destination(kind: str, tournament: Tournament | None) -> None:
    if tournament is None and kind != "players":
        raise invalid("tournament", f"Choose the event to import {KINDS[kind]} into.")


def options_for(tournament: Tournament | None, **corrections: Any) -> Options:
    venue = Venue.objects.current()
    return Options(
        **corrections,
        locale=venue.locale,
        currency=(tournament or venue).currency,
        time_zone=venue.time_zone,
        remembered=tuple(RememberedAnswer.objects.order_by("key").values_list("key", "answer")),
    )


def remember_answers(learned: Mapping[str, str]) -> None:
    """Keeps them for the next file with the same header. A preview keeps none."""
    RememberedAnswer.objects.bulk_create(
        [RememberedAnswer(key, answer) for key, answer in sorted(learned.items())],
        update_conflicts=True,
        update_fields=["answer"],
        unique_fields=["key"],
    )


def preview(
    actor: Actor,
    reading: FileReading,
    tournament: Tournament | None,
    choices: Mapping[int, str] | None = None,
    *,
    flight: Flight | None = None,
) -> Preview:
    require(actor, duty_to_import(reading.kind))
    if reading.problems or (tournament is None and reading.kind != "players"):
        return Preview()
    if reading.kind == "players":
        plan = plan_players(actor, reading.rows, tournament, flight=flight)
        return _preview_players(plan, tournament, flight, choices or {})
    # Tried and taken back, so that the preview refuses exactly what the import would.
    with conversation.rehearsal() as said:
        try:
            trial = Tournament.objects.get(pk=tournament.pk) if tournament else None
            outcome = Preview(changes_nothing=not run_import(actor, reading, trial).changed)
        except RuleError as error:
            outcome = Preview(refusal=error.detail)
    return replace(outcome, cautions=tuple(said.questions))


@conversation.one_step()
def run_import(
    actor: Actor,
    reading: FileReading,
    tournament: Tournament | None,
    *,
    method: str = Method.CASH,
    minutes: int = USUAL_MINUTES,
    choices: Mapping[int, str] | None = None,
    seen: int | None = None,
    progress: Progress = lambda *_: None,
    fingerprint: str = "",
    flight: Flight | None = None,
) -> Imported:
    """`minutes` is for levels that the file gives no length.

    What was previewed is named by `seen`, the event's setup revision, for levels and payouts, and
    by the outcome's `fingerprint` for players.
    """
    require(actor, duty_to_import(reading.kind))
    rows = reading.checked().rows
    remember_answers(reading.learned)
    if reading.kind == "players":
        return import_players(
            actor,
            rows,
            tournament,
            method=method,
            choices=choices,
            progress=progress,
            fingerprint=fingerprint,
            flight=flight,
        )
    check_destination(reading.kind, tournament)
    assert tournament
    if reading.kind == "payouts":
        return _import_payouts(actor, tournament, rows, seen)
    structure, game = under_one_game(with_lengths(rows, minutes), tournament.game)
    if (structure, game) == (levels.levels_of(tournament), tournament.game):
        return Imported(False, "The event already has these levels, so nothing changed.")
    levels.set_levels(actor, tournament, structure, seen=seen, game=game)
    breaks = sum(level.is_break for level in structure)
    played = counted(len(structure) - breaks, "level")
    return Imported(True, f"Imported {played} and {counted(breaks, 'break')}.")


def _preview_players(
    plan: PlayerPlan,
    tournament: Tournament | None,
    flight: Flight | None,
    choices: Mapping[int, str],
) -> Preview:
    unfit = misfits(plan.matches, choices)
    fitting = {row: choice for row, choice in choices.items() if row not in unfit}
    apply_choices(plan.matches, fitting)
    outcome = outcome_of(plan.matches, plan.entered, tournament)
    if tournament is None:
        return Preview(plan, outcome=outcome, misfits=unfit)
    flight = flight_to_enter(tournament, flight)
    refusal = _why_not_sold(tournament, outcome.registered) or _who_is_excluded(plan, flight)
    return Preview(plan, refusal, outcome=outcome, misfits=unfit, cautions=tuple(plan.cautions()))


def _who_is_excluded(plan: PlayerPlan, flight: Flight) -> str:
    joining = {match.player.id for match in plan.matches if match.player} - plan.entered
    excluded = exclusions.exclusions_of(joining, flight).values()
    return " ".join(exclusions.refusal_for(one).detail for one in list(excluded)[:5])


def _why_not_sold(tournament: Tournament, entries: int) -> str:
    if tournament.status == Tournament.Status.CLOSED:
        return "The books of this event are closed. A director can reopen them with a reason."
    if entries and not tournament.registration_open:
        return "Registration is closed. A director can reopen it with a reason."
    if tournament.entries.count() + entries > MAX_ENTRIES:
        return f"An event can have at most {MAX_ENTRIES:,} entries."
    return ""


def _import_payouts(
    actor: Actor, tournament: Tournament, rows: list[PayoutRow], seen: int | None
) -> Imported:
    current = plan_of(tournament)
    plan = _plan(replace(current, percentages=(), amounts=()), rows)
    # The event's own table, exported and brought back, must not freeze the curve that made it.
    if plan == current or (plan.amounts and plan.amounts == Figures(tournament).table.prizes):
        return Imported(False, "The event already has these payouts, so nothing changed.")
    prize_table.set_plan(actor, tournament, plan, seen=seen)
    if plan.mode == Mode.GRID:
        sizes = counted(len({row.entries for row in rows}), "size")
        return Imported(True, f"Imported a payout grid for {sizes} of field.")
    return Imported(True, f"Imported payouts for {counted(rows[-1].place_to, 'place')}.")


def _plan(plan: PayoutPlan, rows: list[PayoutRow]) -> PayoutPlan:
    if rows[0].entries:
        grid = (
            GridRow(*row.entries, row.place_from, row.place_to, row.percent or Decimal(0))
            for row in rows
            if row.entries
        )
        return replace(plan, mode=Mode.GRID.value, grid=tuple(grid))
    places = [row for row in rows for _ in range(row.place_from, row.place_to + 1)]
    if rows[0].percent is None:
        amounts = tuple(row.amount or 0 for row in places)
        return replace(plan, mode=Mode.AMOUNTS.value, amounts=amounts)
    percentages = tuple(row.percent or Decimal(0) for row in places)
    return replace(plan, mode=Mode.PERCENTAGES.value, percentages=percentages)
