"""What an event sells to a player who is in, and until when."""

from dataclasses import dataclass, replace

from tournaments.models import Purchase, Sitting, Tournament, flight_of
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.pool import Split
from tournaments.services.floor.clock import has_passed
from tournaments.services.payouts.figures import Figures

Kind = Purchase.Kind


@dataclass(frozen=True)
class Offer:
    kind: str
    split: Split
    chips: int
    limit: int | None
    last_level: int | None

    @property
    def name(self) -> str:
        return Kind(self.kind).label.lower()

    @property
    def key(self) -> str:
        """Names this size in an address."""
        return f"{self.kind}:{self.split.price}"

    @property
    def as_shown(self) -> str:
        """What its button posts."""
        return f"{self.key}:{self.chips}"


def offers_of(event: Tournament) -> dict[str, Offer]:
    """What the event sells to a player who is in."""
    offers = [
        Offer(
            Kind.REBUY, event.rebuy_split, event.rebuy_chips, event.max_rebuys, event.rebuy_level
        ),
        Offer(
            Kind.ADDON, event.addon_split, event.addon_chips, event.max_addons, event.addon_level
        ),
        Offer(
            Kind.DEALER_ADDON,
            event.dealer_addon_split,
            event.dealer_addon_chips,
            1,
            event.addon_level,
        ),
    ]
    return {o.kind: o for o in offers if (o.chips or o.split.price) and o.limit != 0}


def sizes_of(event: Tournament) -> list[Offer]:
    """Each offer, followed by its other sizes. They share its limit and its last level."""
    others = {Kind.REBUY.value: event.rebuy_sizes, Kind.ADDON.value: event.addon_sizes}
    found = []
    for offer in offers_of(event).values():
        found.append(offer)
        found += [
            replace(offer, split=offer.split.at_price(size["price"]), chips=size["chips"])
            for size in others.get(offer.kind, [])
        ]
    return found


def offer_at(
    event: Tournament, kind: str, price: int | None = None, chips: int | None = None
) -> Offer:
    """A size is named by its price. A page that showed an old price or old chips sells nothing."""
    if kind not in Kind.values:
        raise invalid("kind", "Choose a rebuy, an add-on or a dealer add-on.")
    sizes = [offer for offer in sizes_of(event) if offer.kind == kind]
    if not sizes:
        raise RuleError("not_offered", f"This event has no {Kind(kind).label.lower()}s.")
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
    raise RuleError(
        "stale",
        f"The price is now {' or '.join(money(offer.split.price) for offer in sizes)}, not "
        f"{money(price or 0)}, so nothing was sold. Check it and sell again.",
    )


def offer_refusal(tournament: Sitting, offer: Offer) -> RuleError | None:
    """Why nobody can buy this now."""
    code, name = f"{offer.kind}_closed", f"{offer.name.capitalize()}s"
    flight = flight_of(tournament)
    if flight.tournament.is_over:
        return RuleError("finished", "The event has finished.")
    if flight.ended_at:
        return RuleError(code, f"{flight} has bagged.")
    if has_passed(flight, offer.last_level, flight.tournament.close_after_break):
        return RuleError(code, f"{name} ended with level {offer.last_level}.")
    if offer.kind == Kind.REBUY and offer.last_level is None and not flight.registration_open:
        return RuleError(code, f"{name} ended when registration closed.")
    return None
