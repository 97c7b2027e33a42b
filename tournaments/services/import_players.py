"""Importing a player list, and registering it into an event."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

from django.db import transaction

from tournaments.files.matching import SKIP, Known, Match, Verdict, apply_choices, match_players
from tournaments.files.read_players import PlayerRow
from tournaments.models import Entry, Method, Player, PlayerImport, Purchase, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted, fold
from tournaments.services import history, players, registration
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.closing import catch_up
from tournaments.services.roles import require

Progress = Callable[[str, int, int], None]  # what is being done, how much is, and of how much
Row = TypeVar("Row", Entry, Purchase)

_BATCH = 500
_FILLED_IN = ("email", "nickname", "phone", "note")


@dataclass
class PlayerPlan:
    matches: list[Match]
    entered: set[int] = field(default_factory=set)  # the players whom the event already has

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(match.verdict for match in self.matches)
        return {verdict.value: found[verdict] for verdict in Verdict}


@dataclass(frozen=True)
class Imported:
    changed: bool
    summary: str
    created: int = 0
    updated: int = 0
    registered: int = 0


def plan_players(
    actor: Actor, rows: Sequence[PlayerRow], tournament: Tournament | None = None
) -> PlayerPlan:
    require(actor, Duty.DESK)
    entered: set[int] = set()
    if tournament:
        entries = tournament.entries.exclude(status=Entry.Status.VOID).order_by()
        entered = set(entries.values_list("player", flat=True))
    stored = Player.objects.known().order_by("pk").values_list(*Known._fields)
    # Of two namesakes, a bare name means the one who is already in the event.
    known = sorted(map(Known._make, stored), key=lambda player: player.id not in entered)
    matches = match_players(rows, known)
    if earlier := PlayerImport.objects.filter(digest=_digest(rows)).first():
        _decide_as_before(matches, earlier.choices, known)
    return PlayerPlan(matches, entered)


def import_players(
    actor: Actor,
    rows: Sequence[PlayerRow],
    tournament: Tournament | None = None,
    *,
    method: str = Method.CASH,
    choices: Mapping[int, str] | None = None,
    progress: Progress = lambda *_: None,
) -> Imported:
    """With an event, everyone on the list who has no entry is sold one. Never a re-entry."""
    require(actor, Duty.DESK)
    if method not in Method.values:
        raise invalid("method", f"The way of paying must be one of: {', '.join(Method.values)}.")
    with transaction.atomic():
        # On PostgreSQL, this row makes two desks with one list take turns.
        record, _ = PlayerImport.objects.select_for_update().get_or_create(digest=_digest(rows))
        with changing(actor, tournament, Duty.DESK) if tournament else nullcontext() as change:
            progress("Matching players", 0, len(rows))
            plan = plan_players(actor, rows, tournament)
            decided = apply_choices(plan.matches, choices or {})
            updated = _fill_in(plan.matches, progress)
            created = _create(plan.matches, progress)
            if created or updated:
                summary = f"Imported a player list: {created:,} added, {updated:,} filled in"
                history.record(actor, None, "import_players", summary)
            registered = _register(change, plan, method, progress) if change else 0
        record.choices |= {str(match.row.row): match.choice for match in decided}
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
    return Imported(bool(said), summary, created, updated, registered)


def missing_details(match: Match) -> dict[str, str]:
    """What the row can add to its known player. Nothing that is already there is overwritten."""
    return {
        name: getattr(match.row, name)
        for name in _FILLED_IN
        if match.player and getattr(match.row, name) and not getattr(match.player, name)
    }


def _digest(rows: Sequence[PlayerRow]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(f"{row.row}\t{row.name}\t{row.email}\n".encode())
    return digest.hexdigest()


def _decide_as_before(matches: list[Match], choices: dict[str, str], known: list[Known]) -> None:
    wanted = set(choices.values())
    chosen = {str(player.id): player for player in known if str(player.id) in wanted}
    for match in matches:
        choice = choices.get(str(match.row.row), "")
        if choice == SKIP or choice in chosen:
            match.player, match.skipped = chosen.get(choice), choice == SKIP
            match.why = "As chosen when this list was last imported"
            if match.player and match.player not in match.candidates:
                match.candidates = (match.player, *match.candidates)


def _batches(matches: list[Match], step: str, progress: Progress) -> Iterator[list[Match]]:
    for start in range(0, len(matches), _BATCH):
        progress(step, start, len(matches))
        yield matches[start : start + _BATCH]


def _checked(player: Player, match: Match) -> Player:
    try:
        players.tidy_and_check(player)
    except RuleError as error:
        raise invalid("file", f"Row {match.row.row}: {error.detail}") from error
    return player


def _create(matches: list[Match], progress: Progress) -> int:
    new = [match for match in matches if not match.player and not match.skipped]
    namesakes = players.highest_namesakes(Player.objects.known())

    def player_of(match: Match) -> Player:
        details = {name: getattr(match.row, name) for name in players.DETAILS}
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
        stored = Player.objects.known().select_for_update().in_bulk(ids)
        for match in batch:
            if player := stored.get(int(match.choice)):
                for name, value in missing_details(match).items():
                    setattr(player, name, getattr(player, name) or value)
                _checked(player, match).save(update_fields=[*_FILLED_IN, "folded"])
                updated.add(player.pk)
    return len(updated)


def _register(change: Change, plan: PlayerPlan, method: str, progress: Progress) -> int:
    catch_up(change)
    event = change.tournament
    listed = {match.player.id: match.player for match in plan.matches if match.player}
    joining = [player for player in listed.values() if player.id not in plan.entered]
    # With no seat to draw and no list of alternates, every new entry comes out alike.
    alike = event.started_at is None and event.capacity is None
    entries: list[int] = []
    while len(entries) < len(joining):
        progress("Registering", len(entries), len(joining))
        player = joining[len(entries)]
        entry = registration.enter(change, Player(player.id, player.name), method)
        entries.append(entry.pk)
        if alike:  # the last always goes through `enter`, which holds the limit on entries
            entries += _enter_like(entry, joining[len(entries) : -1][: _BATCH - 1])
    if entries:
        summary = f"Registered {counted(len(entries), 'player')} from a list"
        change.log("register", summary, undo={"entries": entries})
    return len(entries)


def _enter_like(entry: Entry, others: list[Known]) -> list[int]:
    """Copy an entry and its purchase in bulk, so that a long list keeps no desk waiting."""
    ids = [player.id for player in others]
    if len(Player.objects.known().select_for_update().filter(pk__in=ids).values("pk")) < len(ids):
        return []  # one was merged or erased just now, and `enter` will say so
    purchase = entry.purchases.get()
    entries = Entry.objects.bulk_create(
        _copy(entry, player_id=pk, number=entry.number + step) for step, pk in enumerate(ids, 1)
    )
    Purchase.objects.bulk_create(
        _copy(purchase, entry_id=new.pk, number=purchase.number + step)
        for step, new in enumerate(entries, 1)
    )
    return [new.pk for new in entries]


def _copy(row: Row, **changes: int) -> Row:
    fields = (column.attname for column in row._meta.concrete_fields if not column.primary_key)
    return type(row)(**{name: getattr(row, name) for name in fields} | changes)
