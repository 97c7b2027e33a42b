"""The venue's data as tables. Players, levels and payouts use headers that import again."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Count, Sum
from django.utils.timezone import localdate, localtime

from tournaments.files.writing import Table, Value
from tournaments.models import Player, Purchase, Tournament
from tournaments.rules.blinds import GAME_FIELDS, level_numbers
from tournaments.rules.games import USUAL_GAME
from tournaments.rules.money import to_major
from tournaments.rules.payouts import tiers
from tournaments.services.cash.ledger import ledger_of
from tournaments.services.core.roles import Actor, Duty, require
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.play.results import results_of
from tournaments.web.imports.presenters.results_database import database_table

Mode = Tournament.PayoutMode


def players_table(actor: Actor) -> Table:
    require(actor, Duty.DESK)
    headers = ["Name", "Nickname", "Email", "Phone", "Note", "Nickname only", "Player number"]
    fields = ["name", "nickname", "email", "phone", "note", "nickname_only", "pk"]
    players = Player.objects.known()
    more = ["first_name", "last_name", "country", "payment_handle"]
    if players.exclude(**dict.fromkeys(more, "")).exists():
        headers += ["First name", "Last name", "Country", "Payment handle"]
        fields += more
    return Table("Players", headers, list(players.values_list(*fields)))


def _entries(event: Tournament) -> Table:
    bought: dict[int, dict[str, int]] = defaultdict(dict)
    paid: dict[int, int] = defaultdict(int)
    sums = event.purchases.not_voided().order_by().values_list("entry", "kind")
    for entry_id, kind, count, price in sums.annotate(Count("pk"), Sum("price")):
        bought[entry_id][kind] = count
        paid[entry_id] += price
    headers = ["Entry", "Name", "Player number", "Status", "Re-entry", "Table", "Seat", "Chips"]
    headers += ["Rebuys", "Add-ons", f"Bought ({event.currency})", "Registered"]
    headers += ["Flight"] * event.has_flights
    rows: list[list[Value]] = [
        [
            entry.number,
            entry.player.name,
            entry.player_id,
            entry.get_status_display(),
            entry.previous_id is not None,
            entry.table,
            entry.seat,
            entry.chips,
            bought[entry.pk].get(Purchase.Kind.REBUY, 0),
            bought[entry.pk].get(Purchase.Kind.ADDON, 0),
            to_major(paid[entry.pk], event.currency),
            localtime(entry.created_at),
            *[str(event.flight_by(entry.flight_id))] * event.has_flights,
        ]
        for entry in event.entries.select_related("player").iterator()
    ]
    return Table("Entries", headers, rows)


_GAME_HEADERS = {
    "game": "Game",
    "betting": "Betting",
    "ante_from": "Ante from",
    "bring_in": "Bring-in",
    "small_bet": "Small bet",
    "big_bet": "Big bet",
    "no_limit_small_blind": "No-limit small blind",
    "no_limit_big_blind": "No-limit big blind",
    "no_limit_ante": "No-limit ante",
}


def _levels(event: Tournament) -> Table:
    levels = levels_of(event)
    headers = ["Kind", "Level", "Small blind", "Big blind", "Ante", "Minutes", "Colour up", "Note"]
    # A structure of plain no-limit hold'em has none of these columns.
    of_game = event.game not in ("", USUAL_GAME) or any(
        getattr(level, name) for level in levels for name in GAME_FIELDS
    )
    more = _GAME_HEADERS if of_game else {}
    rows: list[list[Value]] = []
    for level, number in zip(levels, level_numbers(levels), strict=True):
        play: list[Value] = ["Level", number, level.small_blind, level.big_blind, level.ante]
        if level.is_break:
            play = ["Break", None, None, None, None]
        named = level if level.is_break else replace(level, game=level.game or event.game)
        games = [getattr(named, name) or None for name in more]
        rows.append([*play, level.minutes, level.colour_up or None, level.note, *games])
    return Table("Levels", [*headers, *more.values()], rows)


def _payouts(event: Tournament) -> Table:
    prizes = Figures(event).table.prizes
    if not any(prizes) and has_percentages(event):
        return _percentages(event)
    rows = [(t.place_from, t.place_to, to_major(t.amount, event.currency)) for t in tiers(prizes)]
    return Table("Payouts", ["Place from", "Place to", f"Amount ({event.currency})"], rows)


def has_percentages(event: Tournament) -> bool:
    return event.payout_mode in (Mode.PERCENTAGES, Mode.GRID)


def _percentages(event: Tournament) -> Table:
    headers = ["Place from", "Place to", "Percent"]
    if event.payout_mode == Mode.GRID:
        grid = [
            (row.entries_from, row.entries_to, row.place_from, row.place_to, row.percent)
            for row in plan_of(event).grid
        ]
        return Table("Payouts", ["Entries from", "Entries to", *headers], grid)
    lines = event.payout_lines.values_list("place_from", "place_to", "percent")
    rows = [(first, last, share.normalize()) for first, last, share in lines if share is not None]
    return Table("Payouts", headers, rows)


def _results(event: Tournament) -> Table:
    amounts = ["Scheduled prize", "Prize", "Bounties", "Total"]
    headers = ["Place", "Tied", "Name", "Player number"]
    headers += [*(f"{name} ({event.currency})" for name in amounts), "In a deal", "Other prizes"]
    headers += ["Event", "Date", f"Buy-in ({event.currency})", "Entries", "Players"]
    field = Figures(event).field
    day = localdate(event.starts_at or event.started_at or event.created_at)
    buy_in = to_major(event.buy_in, event.currency)
    about: list[Value] = [event.name, day, buy_in, field.entries, field.players]
    rows: list[list[Value]] = [
        [
            result.place,
            result.tied,
            _public_name(result.entry.player),
            result.entry.player_id,
            *(
                to_major(amount, event.currency)
                for amount in (result.scheduled, result.prize, result.bounties, result.total)
            ),
            result.in_deal,
            ", ".join(result.extras),
            *about,
        ]
        for result in results_of(event)
    ]
    return Table("Results", headers, rows)


def _public_name(player: Player) -> str:
    return player.public_name if player.nickname_only else player.name


def _ledger(event: Tournament) -> Table:
    amounts = ["Amount", "Of which fee", "Of which bounty", "Of which charity", "Of which staff"]
    amounts += ["Of which season’s fund"] if event.season_id else []
    headers = ["Time", "What", "Receipt", "Slip", "Name", "Paid by", "Cashier"]
    headers += [*(f"{name} ({event.currency})" for name in amounts), "Note"]
    rows: list[list[Value]] = []
    for line in ledger_of(event):
        split = line.split
        parts = (line.amount, split.fee, split.bounty, split.charity, split.staff, split.fund)
        money = [to_major(part, event.currency) for part in parts[: len(amounts)]]
        who = [line.player, line.method_name, line.cashier]
        when = localtime(line.at)
        rows.append([when, line.what, line.receipt, line.slip, *who, *money, line.note])
    return Table("Ledger", headers, rows)


class Export(NamedTuple):
    label: str
    holds: str
    duty: Duty
    make: Callable[[Tournament], Table]


EXPORTS = {
    "entries": Export("Entries", "Each entry, its seat and what it bought", Duty.DESK, _entries),
    "levels": Export("Levels", "Blinds, antes and breaks", Duty.VIEW, _levels),
    "payouts": Export("Payouts", "The prize for each place", Duty.VIEW, _payouts),
    "percentages": Export("Payout percentages", "As typed, or the grid", Duty.VIEW, _percentages),
    "results": Export(
        "Results",
        "Places and prizes under public names, with the event’s date, buy-in and field",
        Duty.VIEW,
        _results,
    ),
    "results-database": Export(
        "For a results database",
        "Each paid place with first and last name, country and prize, and the event’s terms",
        Duty.DESK,
        database_table,
    ),
    "ledger": Export("Ledger", "Every sale, refund and payment", Duty.DESK, _ledger),
}


def event_table(actor: Actor, event: Tournament, name: str) -> Table:
    require(actor, EXPORTS[name].duty)
    return EXPORTS[name].make(event)
