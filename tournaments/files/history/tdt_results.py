"""The night that a .tdt file records. It stores neither places nor points, so they are derived."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import groupby

from tournaments.files.history.past_nights import PastNight, PastResult, Person
from tournaments.files.history.tdt import Node
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT, MAX_NAME, MAX_PLACES
from tournaments.rules.money import percent_of, share_evenly
from tournaments.rules.names import one_line
from tournaments.rules.seasons.points import POINT

_LATEST = 10**13  # Unix milliseconds, in the year 2286
_NEVER_OUT = _LATEST + 1
_COSTS = (
    "buyin_cost",
    "rebuy_cost",
    "addon_cost",
    "bounty_cost",
    "prize",
    "bounties",
    "own_bounty",
)


def night_of(event: Node, file: str) -> PastNight | None:
    """None if it was never played."""
    listed = event["Players"].by_id("Players")
    players = {key: player for key, player in listed.items() if player.each("Buyins")}
    started = event.whole("StartTime", _LATEST)
    if len(players) < 2 or started <= 0:
        return None
    if len(players) > MAX_PLACES:
        raise invalid("file", f"It has more than {MAX_PLACES:,} players.")
    results = {key: _purchases(key, player) for key, player in players.items()}
    chops = [chop.by_id("Portions") for chop in event["Players"]["Chops"].each("Chops")]
    chops = [chop for chop in chops if chop and chop.keys() <= players.keys()]
    groups = _finishing_order(players, chops)
    _count_knockouts(event, players, results)
    undecided = 0 if _is_decided(groups[0], players, chops) else len(groups[0])
    by_place = _award(event, groups, chops, results, undecided)
    for result in results.values():
        if not all(0 <= getattr(result, cost) <= MAX_AMOUNT for cost in _COSTS):
            raise invalid("file", f"It is damaged: an amount of {result.person.name} cannot be.")

    tables = event["Tables"].each("Tables")
    names = dict.fromkeys(filter(None, [event.line("LeagueName"), event.line("SeasonName")]))
    return PastNight(
        key=f"{event.text('UUID')} {started}",
        file=file,
        name=event.line("Title") or one_line(file).removesuffix(".tdt")[:MAX_NAME],
        starts_at=datetime.fromtimestamp(started // 1000, UTC).isoformat(),
        results=[results[key] for group in groups for key in group],
        players=len(players),
        series=", ".join(names)[:MAX_NAME],
        formula=event["Financials"]["PointsForPlaying"].text("Text").replace("\r\n", "\n").strip(),
        pool=_pool(event, list(players.values())),
        paid_places=max((place for place, (cash, _) in by_place.items() if cash), default=0),
        final_table=max(tables[0].whole("NumberOfSeats") if tables else 9, 2),
        undecided=[list(by_place.get(place, (0, 0))) for place in range(1, undecided + 1)],
    )


def _purchases(key: str, player: Node) -> PastResult:
    name = player["Name"]
    full_name = f"{name.line('Firstname')} {name.line('Lastname')}".strip()[:MAX_NAME]
    called = name.line("Nickname") or full_name or "Unnamed player"
    person = Person(key, called, True, full_name * (full_name != called))
    person.email = player["Info"].line("Email1")
    buyins, addons = player.each("Buyins"), player.each("AddOns")
    reentries = sum(bool(buyin["BustOut"]) for buyin in buyins[:-1])
    points = sum(one.number("Points") for one in buyins + addons)
    return PastResult(
        person,
        knockouts=float(player.number("HitsAdjustment")),
        reentries=reentries,
        rebuys=len(buyins) - 1 - reentries,
        addons=len(addons),
        buyin_cost=buyins[0].money("Amount"),
        rebuy_cost=sum(one.money("Amount") for one in buyins[1:]),
        addon_cost=sum(one.money("Amount") for one in addons),
        bounty_cost=sum(one.money("PersonalBounty") for one in buyins),
        cash_adjustment=player.money("CashAdjustment"),
        extra_points=round((points + player.number("PointsAdjustment")) * POINT),
    )


def _out_at(player: Node) -> int:
    bust = player.each("Buyins")[-1]["BustOut"]
    return bust.whole("Time", _LATEST) if bust else _NEVER_OUT


def _finishing_order(players: dict[str, Node], chops: list[dict[str, Node]]) -> list[list[str]]:
    """The groups that tie, best first. A chop's relative ranks part those who went out together."""
    ranks = {key: portion.whole("RelativeRank") for chop in chops for key, portion in chop.items()}
    order = {key: (-_out_at(player), ranks.get(key, 0)) for key, player in players.items()}
    return [list(keys) for _, keys in groupby(sorted(order, key=order.__getitem__), order.get)]


def _is_decided(top: list[str], players: dict[str, Node], chops: list[dict[str, Node]]) -> bool:
    """Several may share first place by a deal, or only because the file stops."""
    dealt = _out_at(players[top[0]]) != _NEVER_OUT or any(set(top) <= c.keys() for c in chops)
    return dealt or len(top) == 1


def _count_knockouts(event: Node, players: dict[str, Node], results: dict[str, PastResult]) -> None:
    """A bounty that nobody could win stays with its owner."""
    whole_each = event["Players"]["Config"].flag("FullCreditHit")
    restricted = event["Financials"].flag("RestrictedBounty")
    for key, player in players.items():
        head = 0
        for buyin in player.each("Buyins"):
            head += buyin.money("PersonalBounty")
            if not buyin["BustOut"]:
                continue
            named = dict.fromkeys(map(str, buyin["BustOut"].items("HitmanUUID")))
            hitmen = [results[hitman] for hitman in named if hitman in results]
            for hitman in hitmen:
                hitman.knockouts += 1 if whole_each else 1 / len(hitmen)
            takers = [one for one in hitmen if one.bounty_cost or not restricted] or [results[key]]
            for taker, share in zip(takers, share_evenly(head, len(takers)), strict=True):
                taker.bounties += share
                if taker is results[key]:
                    taker.own_bounty += share
            head = 0
        results[key].bounties += head
        results[key].own_bounty += head
    for result in results.values():
        for_hits = event["Financials"].number("PointsForHit") * Decimal(result.knockouts)
        result.extra_points += round(max(min(for_hits, Decimal(10**9)), Decimal(-(10**9))) * POINT)


def _award(
    event: Node,
    groups: list[list[str]],
    chops: list[dict[str, Node]],
    results: dict[str, PastResult],
    undecided: int,
) -> dict[int, tuple[int, int]]:
    """Gives out places, prizes and prizes' points. Returns those of each place."""
    by_place: dict[int, tuple[int, int]] = {}
    cash: Counter[str] = Counter()
    points: Counter[str] = Counter()

    def share(keys: Sequence[str], prize: int, scored: int) -> None:
        cash.update(dict(zip(keys, share_evenly(prize, len(keys)), strict=True)))
        points.update(dict.fromkeys(keys, round(scored / len(keys))))

    others = []
    for prize in event["Prizes"].each("Prizes"):
        worth = prize.money("CalculatedAmount"), round(prize.number("CalculatedPoints") * POINT)
        place = prize.whole("Recipient")
        if worth[0] < 0:
            raise invalid("file", "It is damaged: a prize is below zero.")
        if prize.whole("Type") == 0 and 1 <= place <= len(results):
            before = by_place.get(place, (0, 0))
            by_place[place] = (before[0] + worth[0], before[1] + worth[1])
        elif keys := [key for key in map(str, prize.items("AwardedToPlayers")) if key in results]:
            others.append((list(dict.fromkeys(keys)), *worth))

    place = 1 + undecided
    for keys in groups[bool(undecided) :]:
        spanned = [by_place.get(place + step, (0, 0)) for step in range(len(keys))]
        share(keys, *map(sum, zip(*spanned, strict=True)))
        for key in keys:
            results[key].place = place
        place += len(keys)
    for chop in chops:
        _share_as_chopped(cash, chop, "Cash")
        _share_as_chopped(points, chop, "Points")
    for other in others:
        share(*other)
    for key, result in results.items():
        result.prize = cash[key]
        result.extra_points += points[key]
    return by_place


def _share_as_chopped(won: Counter[str], chop: dict[str, Node], what: str) -> None:
    """What its players won together, in the proportions that they agreed."""
    total = sum(won[key] for key in chop)
    for field in (f"{what}Real", f"{what}Percent"):
        weights = {key: max(portion.number(field), Decimal(0)) for key, portion in chop.items()}
        if (whole := sum(weights.values())) >= Decimal("0.001"):
            shares = {key: int(total * weight / whole) for key, weight in weights.items()}
            shares[max(weights, key=weights.__getitem__)] += total - sum(shares.values())
            for key, amount in shares.items():
                won[key] = amount
            return


def _pool(event: Node, players: list[Node]) -> int:
    money, fixed = event["Financials"], event["Financials"]["FixedRake"]
    sales = [
        one for player in players for kind in ("Buyins", "AddOns") for one in player.each(kind)
    ]
    net = sum(one.money("Amount") - one.money("Rake") for one in sales)
    net -= percent_of(net, fixed.total("Percent")) if fixed.whole("Type") else fixed.money("Real")
    pool = max(net + money.money("HouseContribution"), money.money("GuaranteedPot"), 0)
    return min(pool, MAX_AMOUNT)
