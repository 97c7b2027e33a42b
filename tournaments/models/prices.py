"""The price list: what an event sells to a player who is already in."""

from typing import Any

from django.db import models
from django.utils.functional import cached_property  # Prefetch can fill only Django's own.

from tournaments.models.fields import ChipsField, MoneyField
from tournaments.models.prepared import prepared
from tournaments.rules.pool import Split

# The parts of a price that a director sets. The season's fund is a share of every price.
PARTS = ("fee", "bounty", "charity", "staff")
EXTRA_NAMES = {"rebuy": "rebuy", "addon": "add-on", "dealer_addon": "dealer add-on"}


class Price(models.Model):
    """One size of a rebuy or an add-on. The first row of a kind is its usual size."""

    tournament = models.ForeignKey("tournaments.Tournament", models.CASCADE, related_name="prices")
    kind = models.CharField(max_length=12, choices=EXTRA_NAMES)
    # From this purchase of its kind on, the row replaces the rows with a lower number.
    from_purchase = models.PositiveIntegerField(default=1)
    price = MoneyField()
    chips = ChipsField()
    fee = MoneyField(default=0)
    bounty = MoneyField(default=0)
    charity = MoneyField(default=0)
    staff = MoneyField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Price of a {self.kind}"

    @property
    def split(self) -> Split:
        return Split(self.price, self.fee, self.bounty, self.charity, self.staff)

    @property
    def as_size(self) -> dict[str, int]:
        """The row as a line of `rebuy_sizes` or `addon_sizes`."""
        later = {"from_purchase": self.from_purchase} if self.from_purchase > 1 else {}
        return {"price": self.price, "chips": self.chips, **later}


# The flat settings by name. Each has a model field that is not a database column, from which the
# forms, the API and the checks are built.
PRICE_SETTINGS: dict[str, "models.Field[Any, Any]"] = {}


class _Setting:
    """Reads one flat setting, such as `event.rebuy_price`, from the price list."""

    def __init__(self, field: "models.Field[Any, Any]") -> None:
        self.field = field

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.field.name = name
        self.field.model = Price  # The API's framework asks every field for its model.
        PRICE_SETTINGS[name] = self.field

    def __get__(self, event: "HasPriceList | None", owner: type) -> Any:
        return self if event is None else event.price_settings[self.name]

    def __set__(self, event: "HasPriceList", value: Any) -> None:
        raise AttributeError(f"{self.name} is in the price list. Change it with update_event().")


class HasPriceList:
    """An event's price list, and the flat settings by which people and programs know it."""

    pk: Any
    has_prices: Any

    rebuy_price = _Setting(MoneyField("rebuy price", default=0))
    rebuy_chips = _Setting(ChipsField("rebuy chips", default=0))
    rebuy_fee = _Setting(MoneyField("fee in each rebuy", default=0))
    rebuy_bounty = _Setting(MoneyField("bounty in each rebuy", default=0))
    rebuy_charity = _Setting(MoneyField("to charity from each rebuy", default=0))
    rebuy_staff = _Setting(MoneyField("to staff from each rebuy", default=0))
    rebuy_sizes = _Setting(models.JSONField("other sizes of rebuy", default=list, blank=True))

    addon_price = _Setting(MoneyField("add-on price", default=0))
    addon_chips = _Setting(ChipsField("add-on chips", default=0))
    addon_fee = _Setting(MoneyField("fee in each add-on", default=0))
    addon_bounty = _Setting(MoneyField("bounty in each add-on", default=0))
    addon_charity = _Setting(MoneyField("to charity from each add-on", default=0))
    addon_staff = _Setting(MoneyField("to staff from each add-on", default=0))
    addon_sizes = _Setting(models.JSONField("other sizes of add-on", default=list, blank=True))

    dealer_addon_price = _Setting(MoneyField("dealer add-on price", default=0))
    dealer_addon_chips = _Setting(ChipsField("dealer add-on chips", default=0))

    @cached_property
    def price_list(self) -> list[Price]:
        return _prices_of(self.pk) if self.has_prices else []

    @cached_property
    def price_settings(self) -> dict[str, Any]:
        settings = {name: field.get_default() for name, field in PRICE_SETTINGS.items()}
        for kind in EXTRA_NAMES:
            if rows := [row for row in self.price_list if row.kind == kind]:
                for column in ("price", "chips", *PARTS):
                    settings[f"{kind}_{column}"] = getattr(rows[0], column)
                settings[f"{kind}_sizes"] = [row.as_size for row in rows[1:]]
        return {name: settings[name] for name in PRICE_SETTINGS}

    def forget_prices(self) -> None:
        vars(self).pop("price_list", None)
        vars(self).pop("price_settings", None)


def price_list_from(settings: dict[str, Any]) -> list[Price]:
    """The unsaved rows that flat settings stand for. Other sizes carry each part in proportion."""
    settings = settings | {"dealer_addon_staff": settings["dealer_addon_price"]}
    rows = []
    for kind in EXTRA_NAMES:
        usual = Split(**{name: settings.get(f"{kind}_{name}", 0) for name in ("price", *PARTS)})
        chips = settings[f"{kind}_chips"]
        if usual == Split() and not chips:
            continue
        for size in [{"price": usual.price, "chips": chips}, *settings.get(f"{kind}_sizes", [])]:
            # The usual size is kept as it was given, so that parts above its price are refused.
            split = usual if size["price"] == usual.price else usual.at_price(size["price"])
            rows.append(Price(kind=kind, **size, **{part: getattr(split, part) for part in PARTS}))
    return rows


def with_prices(lookup: str = "prices") -> "models.Prefetch[Any]":
    """For `prefetch_related`, so that a list of events reads all their prices in one query."""
    return models.Prefetch(lookup, to_attr="price_list")


@prepared
def _prices_of(event_id: int) -> models.QuerySet[Price]:
    return Price.objects.filter(tournament=event_id)
