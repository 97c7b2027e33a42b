"""The prices, levels and payouts of a .tdt file, for a new event."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from tournaments.files.capped import SMALL_BYTES, capped, needs_the_cap
from tournaments.files.history.tdt import Node, open_tdt
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import invalid
from tournaments.rules.games import MAX_GAME, NO_LIMIT, USUAL_GAME, games_in, with_betting
from tournaments.rules.limits import MAX_LISTED
from tournaments.rules.pool import Split

_NO_LIMIT = 999  # The file writes no limit as 0, or as this or more.
_BY_PERCENT = 0
_NO_LIMIT_GAME = 2  # This is the only GameType that has been seen in a real file.


@dataclass
class Setup:
    settings: dict[str, Any]
    levels: list[BlindLevel]
    game: str = USUAL_GAME  # what is played unless the levels say otherwise
    plan: dict[str, Any] = field(default_factory=dict)  # fields of a PayoutPlan
    notes: list[str] = field(default_factory=list)  # what could not be carried over as it was


@capped
def read_setup(content: bytes, currency: str) -> Setup:
    if len(content) > SMALL_BYTES:
        needs_the_cap()
    event = open_tdt(content, currency)
    money, tables = event["Financials"], event["Tables"].each("Tables")
    if not (profiles := _profiles(money["Buyins"])):
        raise invalid("file", "It has no buy-in.")
    entry, fixed = profiles[0], money["FixedRake"]
    buy_in = _split(entry, money.flag("UseBounties"))
    settings = {
        "name": event.line("Title") or "New event",
        "buy_in": buy_in.price,
        "fixed_fee": buy_in.fee,
        "bounty": buy_in.bounty,
        "bounty_optional": bool(buy_in.bounty) and money.flag("RestrictedBounty"),
        "starting_stack": entry.whole("Chips"),
        "late_registration_level": _limit(money["Buyins"], "LastRound"),
        "guarantee": money.money("GuaranteedPot"),
        "added_money": money.money("HouseContribution"),
    }
    setup = Setup(settings, [_level(row) for row in event["Levels"].each("Levels")])
    _note_unclear_games(setup, event["Levels"].each("Levels"))
    if profiles[1:]:
        setup.notes.append(f"Of its {len(profiles)} kinds of buy-in, the usual one is taken.")
    if tables and 2 <= (seats := tables[0].whole("NumberOfSeats")) <= 12:
        settings["seats_per_table"] = seats
    if fixed.whole("Type"):
        settings["rake_percent"] = round(fixed.total("Percent"), 4)
    elif fixed.money("Real"):
        settings["expenses"] = [{"name": "Fixed rake", "amount": fixed.money("Real")}]
    _extra(setup, money["Rebuys"], "rebuy", "rebuy", money.flag("UseBounties"))
    _extra(setup, money["AddOns"], "addon", "add-on", money.flag("UseBounties"))
    _prizes(setup, event["Prizes"].each("Prizes"))
    return setup


def _profiles(sale: Node) -> list[Node]:
    """The prices at which this is sold, with the usual one first."""
    profiles = sale.each("Profiles")
    usual = [one for index, one in enumerate(profiles) if index == sale.whole("DefIndex")]
    return usual + [one for one in profiles if one not in usual and one.flag("Enabled")]


def _limit(sale: Node, name: str) -> int | None:
    return limit if 0 < (limit := sale.whole(name)) < _NO_LIMIT else None


def _level(row: Node) -> BlindLevel:
    minutes = max(round(row.number("Minutes")), 1)
    if row.kind == "GameBreak":
        return BlindLevel(minutes=minutes, is_break=True, note="Colour up" * row.flag("ChipUp"))
    level = BlindLevel(row.whole("SmallBlind"), row.whole("BigBlind"), row.whole("Ante"), minutes)
    game, *others = games_in(name := row.line("GameName")[: MAX_GAME // 2])
    if name and not (others or game.betting) and row.whole("GameType") == _NO_LIMIT_GAME:
        name = with_betting(game, NO_LIMIT).name
    # The file has no bring-in, so a round of stud is kept as its blinds alone.
    return level if game.is_stud else replace(level, game=name)


def _note_unclear_games(setup: Setup, rows: list[Node]) -> None:
    rounds = [row for row in rows if row.kind != "GameBreak" and row.line("GameName")]
    games = [games_in(row.line("GameName")[:MAX_GAME])[0] for row in rounds]
    if any(game.is_stud for game in games):
        setup.game = ""
        setup.notes.append(
            "Its rounds of stud are kept as blinds, since the file has no bring-in. "
            "Give them their game and limits in the level editor."
        )
    for row, game in zip(rounds, games, strict=True):
        if not game.betting and row.whole("GameType") != _NO_LIMIT_GAME:
            setup.game = ""
            setup.notes.append(
                "Some rounds are not marked as no-limit. Say in the game’s name whether it is "
                "limit or pot-limit."
            )
            break


def _extra(setup: Setup, sale: Node, kind: str, name: str, uses_bounties: bool) -> None:
    profiles = [one for one in _profiles(sale) if one.whole("Chips")]
    if not (sale.flag("Allow") and profiles):
        return
    if uses_bounties and not setup.settings["bounty"]:
        uses_bounties = False
        if any(one.money("BountyChipCost") for one in profiles):
            setup.notes.append(f"The bounty on each {name} is left out, as the buy-in has none.")
    usual, *others = (_split(one, uses_bounties) for one in profiles[: MAX_LISTED + 1])
    sizes = {
        size.price: one.whole("Chips") for size, one in zip(others, profiles[1:], strict=False)
    }
    setup.settings |= {
        f"{kind}_price": usual.price,
        f"{kind}_fee": usual.fee,
        f"{kind}_bounty": usual.bounty,
        f"{kind}_chips": profiles[0].whole("Chips"),
        f"{kind}_sizes": [
            {"price": p, "chips": c} for p, c in sizes.items() if p not in (0, usual.price)
        ],
        f"{kind}_level": _limit(sale, "LastRound"),
        f"max_{kind}s": _limit(sale, "MaxPerPlayer"),
    }
    if any(size != usual.at_price(size.price) for size in others):
        setup.notes.append(
            f"Other sizes of {name} hold the fee and bounty of the usual one, in proportion to "
            "their price. In the file they differ."
        )


def _split(profile: Node, uses_bounties: bool) -> Split:
    """The file's fee is the price without the bounty, and its rake is our fee."""
    bounty = profile.money("BountyChipCost") if uses_bounties else 0
    return Split(profile.money("Fee") + bounty, profile.money("Rake"), bounty)


def _prizes(setup: Setup, prizes: list[Node]) -> None:
    placed = [prize for prize in prizes if prize.whole("Type") == 0 and prize.number("Amount") > 0]
    placed.sort(key=lambda prize: prize.whole("Recipient"))
    if len(placed) < len(prizes):
        setup.notes.append("Prizes that are not cash for a place are left out.")
    shares = tuple(round(prize.number("Amount"), 4) for prize in placed)
    by_percent = {prize.whole("AmountType") == _BY_PERCENT for prize in placed}
    if by_percent == {True} and sum(shares) == 100:
        setup.plan = {"mode": "percentages", "percentages": shares}
        return
    if by_percent == {True, False}:
        shares = tuple(Decimal(prize.money("CalculatedAmount")) for prize in placed)
    if shares:
        setup.plan = {"mode": "weights", "weights": shares}
        setup.notes.append(
            "Its prizes are not percentages that make 100, so the pool is shared in their "
            "proportions."
        )
