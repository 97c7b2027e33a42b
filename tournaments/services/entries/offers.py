"""What an event sells to a player who is in, and until when."""

from dataclasses import dataclass

from tournaments.models import Entry, Flight, Purchase, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.pool import Split
from tournaments.services.floor.clock import has_passed
from tournaments.services.payouts.figures import Figures

Kind = Purchase.Kind
# A dealer add-on goes wholly to the staff, so neither `max_extras` nor the fund applies to it.
SHARE_A_LIMIT = (Kind.REBUY, Kind.ADDON)
_PLURALS: dict[str, str] = {
    Kind.ENTRY: "entries",
    Kind.REENTRY: "re-entries",
    Kind.LATE_BOUNTY: "bounties",
}


@dataclass(frozen=True)
class Offer:
    kind: str
    split: Split
    chips: int
    limit: int | None
    last_level: int | None
    from_purchase: int = 1

    @property
    def name(self) -> str:
        return Kind(self.kind).label.lower()

    @property
    def ends_with_registration(self) -> bool:
        return self.kind in {Kind.REBUY, Kind.LATE_BOUNTY} and self.last_level is None

    @property
    def key(self) -> str:
        """Identifies this size in a URL."""
        later = f"-{self.from_purchase}" if self.from_purchase > 1 else ""
        return f"{self.kind}:{self.split.price}{later}"

    @property
    def as_shown(self) -> str:
        """The value that this offer's button posts, so that a changed price is noticed."""
        return f"{self.kind}:{self.split.price}:{self.chips}"


def plural_of(kind: str) -> str:
    """What several purchases of this kind are called."""
    return _PLURALS.get(kind, f"{Kind(kind).label.lower()}s")


def sizes_of(event: Tournament) -> list[Offer]:
    """Every row of the price list that is on sale. The sizes of a kind share its limits."""
    limits = {
        Kind.REBUY.value: (event.max_rebuys, event.rebuy_level),
        Kind.ADDON.value: (event.max_addons, event.addon_level),
        Kind.DEALER_ADDON.value: (1, event.addon_level),
    }
    offers = []
    for row in event.price_list:
        limit, last_level = limits[row.kind]
        split = row.split
        if row.kind in SHARE_A_LIMIT:
            split = event.with_fund(split)
            if event.max_extras is not None and (limit is None or event.max_extras < limit):
                limit = event.max_extras
        if limit is None or row.from_purchase <= limit:
            offers.append(Offer(row.kind, split, row.chips, limit, last_level, row.from_purchase))
    if event.bounty_optional:
        # With this, the entry has the very parts that it would have had with a bounty at once.
        fund = event.entry_split.fund - event.entry_split_with(0).fund
        split = Split(event.bounty, bounty=event.bounty, fund=fund)
        offers.append(Offer(Kind.LATE_BOUNTY, split, 0, 1, None))
    return offers


def offers_of(event: Tournament) -> dict[str, Offer]:
    """The usual size of each kind that is on sale."""
    offers: dict[str, Offer] = {}
    for offer in sizes_of(event):
        offers.setdefault(offer.kind, offer)
    return offers


def sizes_for(sizes: list[Offer], kind: str, bought: int) -> list[Offer]:
    """The sizes on sale to a player who has already bought this many of that kind."""
    reached = [one for one in sizes if one.kind == kind and one.from_purchase <= bought + 1]
    latest = max((one.from_purchase for one in reached), default=1)
    return [one for one in reached if one.from_purchase == latest]


def sizes_on_sale(event: Tournament, kind: str) -> list[Offer]:
    if kind not in Kind.values:
        raise invalid("kind", "Choose a rebuy, an add-on, a dealer add-on or a bounty.")
    if sizes := [offer for offer in sizes_of(event) if offer.kind == kind]:
        return sizes
    if kind == Kind.LATE_BOUNTY:
        raise RuleError("not_offered", "This event has no optional bounty.")
    raise RuleError("not_offered", f"This event has no {Kind(kind).label.lower()}s.")


def offer_at(
    event: Tournament, buyer: Entry, sizes: list[Offer], price: int | None, chips: int | None
) -> Offer:
    """The size with this price. Refuses if the page showed a price or chips that have changed."""
    for offer in sizes:
        if price not in {None, offer.split.price}:
            continue
        if chips not in {None, offer.chips}:
            count = Figures(event).count
            raise RuleError(
                "stale",
                f"The {offer.name} now gives {count(offer.chips)} chips, not {count(chips or 0)}, "
                "so nothing was sold. Check it and sell again.",
            )
        return offer
    money = Figures(event).money
    prices = " or ".join(money(offer.split.price) for offer in sizes)
    varies = any(row.from_purchase > 1 for row in event.price_list)
    whose = f" for {buyer.player}" if varies else ""
    raise RuleError(
        "stale",
        f"The price{whose} is now {prices}, not {money(price or 0)}, so nothing was sold. "
        "Check it and sell again.",
    )


def offer_refusal(flight: Flight, offer: Offer) -> RuleError | None:
    """Why nobody can buy this now."""
    code, name = f"{offer.kind}_closed", plural_of(offer.kind).capitalize()
    if flight.tournament.is_over:
        return RuleError("finished", "The event has finished.")
    if flight.ended_at:
        return RuleError(code, f"{flight} has bagged.")
    if offer.split.bounty and flight.tournament.envelopes_sealed:
        return RuleError(code, f"{name} hold a bounty, so they ended when the mystery draws began.")
    if has_passed(flight, offer.last_level, flight.tournament.close_after_break):
        return RuleError(code, f"{name} ended with level {offer.last_level}.")
    if offer.ends_with_registration and not flight.registration_open:
        if offer.kind == Kind.LATE_BOUNTY:
            return RuleError(code, "A bounty can be bought only while registration is open.")
        return RuleError(code, f"{name} ended when registration closed.")
    return None
