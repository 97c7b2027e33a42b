"""Importing a player list, and registering it into an event."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

from django.db import transaction

from tournaments.files.history.reading import Progress
from tournaments.files.matching import (
    SKIP,
    Known,
    Match,
    Verdict,
    apply_choices,
    match_players,
    misfits,
)
from tournaments.files.read_players import PlayerRow
from tournaments.models import Entry, Flight, Method, Player, PlayerImport, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted, fold
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.row_locks import lock_rows, locked
from tournaments.services.entries import registration
from tournaments.services.entries.flight_rules import flight_to_enter
from tournaments.services.entries.registration import REGISTER
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.imports.import_outcome import FILLED_IN, missing_details, outcome_of
from tournaments.services.players import exclusions, profiles

IMPORT_PLAYERS = Action("import_players", Duty.DESK, keeps_winnings=True)

_BATCH = 500


@dataclass
class PlayerPlan:
    matches: list[Match]
    entered: set[int] = field(default_factory=set)  # the players whom the event already has

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(match.verdict for match in self.matches)
        return {verdict.value: found[verdict] for verdict in Verdict}

    def cautions(self) -> list[str]:
        """What the desk would be told of exclusions if it registered these people one by one."""
        joining = [
            match
            for match in self.matches
            if not (match.skipped or (match.player and match.player.id in self.entered))
        ]
        noted = (
            Player(name=match.row.name, note=" ".join(notes))
            for match in joining
            if (notes := [one.note for one in (match.player, match.row) if one and one.note])
        )
        new_names = (match.row.name for match in joining if not match.player)
        return [*exclusions.lookalike_warnings(*new_names), *exclusions.note_warnings(noted)]


@dataclass(frozen=True)
class Imported:
    changed: bool
    summary: str
    created: int = 0
    updated: int = 0
    registered: int = 0
    cautions: tuple[str, ...] = ()


def plan_players(
    actor: Actor,
    rows: Sequence[PlayerRow],
    tournament: Tournament | None = None,
    *,
    flight: Flight | None = None,
) -> PlayerPlan:
    IMPORT_PLAYERS.check(actor)
    entered: set[int] = set()
    if tournament:
        entries = flight_to_enter(tournament, flight).participants.exclude(status=Entry.Status.VOID)
        entered = set(entries.order_by().values_list("player", flat=True))
    stored = Player.objects.filter(erased_at=None).order_by("pk")
    records, merged_into = {}, {}
    for into, *details in stored.values_list("merged_into", *Known._fields):
        record = Known._make(details)
        records[record.id] = record
        if into:
            merged_into[record.id] = into
    kept = {pk: records[into] for pk, into in merged_into.items()}
    # Of two namesakes, a bare name means the one who is already in the event.
    ids = sorted(records, key=lambda pk: (merged_into.get(pk, pk) not in entered, pk in kept))
    known = [records[pk] for pk in ids]
    matches = match_players(rows, known, kept)
    if earlier := PlayerImport.objects.filter(digest=_digest(rows)).first():
        _decide_as_before(matches, earlier.choices, records | kept)
        _leave_out_as_before(matches, earlier.choices, entered, tournament)
    return PlayerPlan(matches, entered)


def import_players(
    actor: Actor,
    rows: Sequence[PlayerRow],
    tournament: Tournament | None = None,
    *,
    method: str = Method.CASH,
    choices: Mapping[int, str] | None = None,
    progress: Progress = lambda *_: None,
    fingerprint: str = "",
    flight: Flight | None = None,
) -> Imported:
    """With an event, everyone on the list who has no entry is sold one. Never a re-entry.

    With the `fingerprint` of a previewed outcome, it does exactly that or nothing.
    """
    IMPORT_PLAYERS.check(actor)
    if method not in Method.values:
        raise invalid("method", f"The way of paying must be one of: {', '.join(Method.values)}.")
    with conversation.one_step():
        # On PostgreSQL, this row makes two desks with one list take turns.
        record, _ = locked(PlayerImport.objects.all()).get_or_create(digest=_digest(rows))
        with (
            changing(actor, tournament, IMPORT_PLAYERS, flight=flight)
            if tournament
            else nullcontext() as change
        ):
            progress("Matching players", 0, len(rows))
            if change:
                catch_up(change)
            plan = plan_players(actor, rows, tournament, flight=flight)
            decided = _decide(plan, choices or {}, tournament, fingerprint)
            cautions = tuple(plan.cautions() if change else ())
            # All at once, so that they are locked in order of id and not in the order of the list.
            lock_rows(Player.objects.filter(pk__in=[m.player.id for m in plan.matches if m.player]))
            exclusions.ask_about(_new_details(plan.matches))
            updated = _fill_in(plan.matches, progress)
            created = _create(plan.matches, progress)
            if created or updated:
                summary = f"Imported a player list: {created:,} added, {updated:,} filled in"
                history.record(actor, None, IMPORT_PLAYERS, summary)
            registered = _register(change, plan, method, progress) if change else 0
        _remember(record.choices, decided, tournament)
        record.save()
        if not (created or updated or registered or decided):
            transaction.set_rollback(True)
    if tournament:
        tournament.refresh_from_db()
    said = [
        f"{verb} {counted(count, 'player')}."
        for verb, count in (("Added", created), ("Filled in", updated), ("Registered", registered))
        if count
    ]
    summary = " ".join(said) or "Everyone on the list is already here, so nothing changed."
    return Imported(bool(said), summary, created, updated, registered, cautions)


def _decide(
    plan: PlayerPlan, choices: Mapping[int, str], tournament: Tournament | None, fingerprint: str
) -> list[Match]:
    if not fingerprint:
        return apply_choices(plan.matches, choices)
    # The preview passed over choices that did not fit, and the fingerprint vouches for the rest.
    unfit = misfits(plan.matches, choices)
    decided = apply_choices(plan.matches, {r: c for r, c in choices.items() if r not in unfit})
    outcome = outcome_of(plan.matches, plan.entered, tournament)
    if outcome.fingerprint != fingerprint:
        raise RuleError(
            "stale",
            "Nothing was imported, as the event, the players or the choices have changed since "
            "the preview. Check what it would do now, then import again.",
        )
    return decided


def _digest(rows: Sequence[PlayerRow]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(f"{row.row}\t{row.name}\t{row.email}\n".encode())
    return digest.hexdigest()


def _left_out_key(match: Match, tournament: Tournament | None) -> str:
    return f"{tournament.pk if tournament else ''}:{match.row.row}"


def _remember(choices: dict[str, str], decided: list[Match], tournament: Tournament | None) -> None:
    """Who a row is holds everywhere. That they are not coming holds for one event."""
    for match in decided:
        if match.skipped:
            choices[_left_out_key(match, tournament)] = SKIP
        else:
            choices.pop(_left_out_key(match, tournament), None)
            choices[str(match.row.row)] = match.choice


def _decide_as_before(
    matches: list[Match], choices: dict[str, str], by_id: Mapping[int, Known]
) -> None:
    for match in matches:
        choice = choices.get(str(match.row.row), "")
        if choice.isdecimal() and (player := by_id.get(int(choice))):
            match.player, match.skipped = player, False
            match.why = "As chosen when this list was last imported"
            if player not in match.candidates:
                match.candidates = (player, *match.candidates)


def _leave_out_as_before(
    matches: list[Match], choices: dict[str, str], entered: set[int], tournament: Tournament | None
) -> None:
    # Release 1.0.0 stored no event with a row that was left out. It counts where the rest of the
    # list already is.
    anywhere = {match.row.row for match in matches if choices.get(str(match.row.row)) == SKIP}
    rest = [
        match.player for match in matches if match.row.row not in anywhere and not match.skipped
    ]
    if tournament and not (rest and all(player and player.id in entered for player in rest)):
        anywhere = set()
    for match in matches:
        if match.row.row in anywhere or _left_out_key(match, tournament) in choices:
            match.player, match.skipped = None, True
            match.why = "Left out when this list was last imported here"


def _batches(matches: list[Match], step: str, progress: Progress) -> Iterator[list[Match]]:
    for start in range(0, len(matches), _BATCH):
        progress(step, start, len(matches))
        yield matches[start : start + _BATCH]


def _checked(player: Player, match: Match) -> Player:
    try:
        profiles.tidy_and_check(player)
    except RuleError as error:
        raise invalid("file", f"Row {match.row.row}: {error.detail}") from error
    return player


def _new_details(matches: list[Match]) -> Iterator[Player]:
    """Unsaved records that hold only what the list would add."""
    for match in matches:
        if match.player is None and not match.skipped:
            yield Player(name=match.row.name, email=match.row.email, phone=match.row.phone)
        elif match.player and (added := missing_details(match)):
            yield Player(pk=match.player.id, name=match.player.name, **added)


def _create(matches: list[Match], progress: Progress) -> int:
    new = [match for match in matches if not match.player and not match.skipped]
    namesakes = profiles.highest_namesakes(Player.objects.known())

    def player_of(match: Match) -> Player:
        details = {name: getattr(match.row, name) for name in profiles.DETAILS}
        player = _checked(Player(**details), match)
        name = fold(player.name)
        player.namesake = namesakes[name] = namesakes[name] + 1
        return player

    for batch in _batches(new, "Adding players", progress):
        made = Player.objects.bulk_create(map(player_of, batch))
        for match, player in zip(batch, made, strict=True):
            match.player = Known(player.pk, player.name)
    return len(new)


def _fill_in(matches: list[Match], progress: Progress) -> int:
    lacking = [match for match in matches if missing_details(match)]
    updated = set()
    for batch in _batches(lacking, "Filling in details", progress):
        ids = [int(match.choice) for match in batch]
        stored = Player.objects.known().in_bulk(ids)
        for match in batch:
            if player := stored.get(int(match.choice)):
                for name, value in missing_details(match).items():
                    setattr(player, name, getattr(player, name) or value)
                _checked(player, match).save(update_fields=[*FILLED_IN, "folded"])
                updated.add(player.pk)
    return len(updated)


def _register(change: Change, plan: PlayerPlan, method: str, progress: Progress) -> int:
    listed = {match.player.id: match.player for match in plan.matches if match.player}
    joining = [Player(one.id, one.name) for one in listed.values() if one.id not in plan.entered]
    if joining:
        progress("Registering", 0, len(joining))
        entries = registration.enter_many(change, joining, method, is_list=True)
        summary = f"Registered {counted(len(entries), 'player')} from a list"
        change.log(REGISTER, summary, undo={"entries": [entry.pk for entry in entries]})
    return len(joining)
