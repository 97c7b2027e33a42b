"""The prices, levels and payouts of a .tdt file, for a new event."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from tournaments.files.capped import SMALL_BYTES, capped, needs_the_cap
from tournaments.files.history.tdt import Node, open_tdt
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_LISTED

_NO_LIMIT = 999  # and above, or 0
_BY_PERCENT = 0


@dataclass
class Setup:
    settings: dict[str, Any]
    levels: list[BlindLevel]
    plan: dict[str, Any] = field(default_factory=dict)  # fields of a PayoutPlan
    notes: list[str] = field(default_factory=list)  # what could not be carried over as it was


@capped
def read_setup(content: bytes, currency: str) -> Setup:
    if len(content) > SMALL_BYTES:
        needs_the_cap()
    return setup_of(open_tdt(content, currency))


def setup_of(event: Node) -> Setup:
    money, tables = event["Financials"], event["Tables"].each("Tables")
    if not (profiles := _profiles(money["Buyins"])):
        raise invalid("file", "It has no buy-in.")
    entry, fixed = profiles[0], money["FixedRake"]
    bounty = entry.money("BountyChipCost") if money.flag("UseBounties") else 0
    settings = {
        "name": event.line("Title") or "New event",
        "buy_in": entry.money("Fee") + bounty,
        "fixed_fee": entry.money("Rake"),
        "bounty": bounty,
        "bounty_optional": bool(bounty) and money.flag("RestrictedBounty"),
        "starting_stack": entry.whole("Chips"),
        "late_registration_level": _limit(money["Buyins"], "LastRound"),
        "guarantee": money.money("GuaranteedPot"),
        "added_money": money.money("HouseContribution"),
    }
    setup = Setup(settings, [_level(row) for row in event["Levels"].each("Levels")])
    if profiles[1:]:
        setup.notes.append(f"Of its {len(profiles)} kinds of buy-in, the usual one is taken.")
    if tables and 2 <= (seats := tables[0].whole("NumberOfSeats")) <= 12:
        settings["seats_per_table"] = seats
    if fixed.whole("Type"):
        settings["rake_percent"] = round(fixed.total("Percent"), 4)
    elif fixed.money("Real"):
        settings["expenses"] = [{"name": "Fixed rake", "amount": fixed.money("Real")}]
    _extra(setup, money["Rebuys"], "rebuy", "rebuy")
    _extra(setup, money["AddOns"], "addon", "add-on")
    _prizes(setup, event["Prizes"].each("Prizes"))
    return setup


def _profiles(sale: Node) -> list[Node]:
    """The usual one first."""
    profiles = sale.each("Profiles")
    usual = [one for index, one in enumerate(profiles) if index == sale.whole("DefIndex")]
    return usual + [one for one in profiles if one not in usual and one.flag("Enabled")]


def _limit(sale: Node, name: str) -> int | None:
    return limit if 0 < (limit := sale.whole(name)) < _NO_LIMIT else None


def _level(row: Node) -> BlindLevel:
    minutes = max(round(row.number("Minutes")), 1)
    if row.kind == "GameBreak":
        return BlindLevel(minutes=minutes, is_break=True, note="Colour up" * row.flag("ChipUp"))
    return BlindLevel(row.whole("SmallBlind"), row.whole("BigBlind"), row.whole("Ante"), minutes)


def _extra(setup: Setup, sale: Node, kind: str, name: str) -> None:
    profiles = [one for one in _profiles(sale) if one.whole("Chips")]
    if not (sale.flag("Allow") and profiles):
        return
    price = profiles[0].money("Fee")
    sizes = {one.money("Fee"): one.whole("Chips") for one in profiles[1:][:MAX_LISTED]}
    setup.settings |= {
        f"{kind}_price": price,
        f"{kind}_chips": profiles[0].whole("Chips"),
        f"{kind}_sizes": [
            {"price": p, "chips": c} for p, c in sizes.items() if p not in (0, price)
        ],
        f"{kind}_level": _limit(sale, "LastRound"),
        f"max_{kind}s": _limit(sale, "MaxPerPlayer"),
    }
    if any(one.money("Rake") or one.money("BountyChipCost") for one in profiles):
        setup.notes.append(f"Each {name} goes wholly to the prizes: it has no fee or bounty here.")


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
