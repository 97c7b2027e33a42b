from typing import Any

from rest_framework import serializers

from tournaments.models import Donation, Method, Purchase
from tournaments.rules.limits import MAX_CHIPS, MAX_ENTRIES
from tournaments.services.cash.ledger import cashier_name
from tournaments.services.cash.payments import MONEY_METHODS, PAYOUT_METHODS
from tournaments.web.core.api.base import Id, Money, Serializer

Text = serializers.CharField
Number = serializers.IntegerField


def _one_of(values: list[str], **options: Any) -> serializers.CharField:
    """The service refuses any other, in the same words as in the console."""
    return Text(help_text=f"One of: {', '.join(values)}.", **options)


class Cashier(serializers.CharField):
    def get_attribute(self, instance: Any) -> str:
        return cashier_name(instance.cashier)


class PayingSerializer(Serializer):
    method = _one_of(PAYOUT_METHODS, default=Method.CASH.value)
    amount = Money(required=False, help_text="A part of it. By default, all.")
    shown = Money(required=False, help_text="What you took to be open: refused if it has changed.")


class NetPayingSerializer(PayingSerializer):
    net = serializers.BooleanField(
        default=False, help_text="Also collect what they owe here, so only the difference moves."
    )


class CollectingSerializer(Serializer):
    method = _one_of(MONEY_METHODS, default=Method.CASH.value)


class CorrectingSerializer(Serializer):
    method = _one_of(Method.values)


class SellingSerializer(Serializer):
    entries = serializers.ListField(child=Id(), max_length=MAX_ENTRIES)
    kind = _one_of(Purchase.Kind.values[2:], default=Purchase.Kind.ADDON.value)
    price = Money(required=False, help_text="Chooses among the sizes on sale.")
    chips = Number(required=False, help_text="Refused if that size gives other chips.")
    receipts = serializers.ListField(
        child=Number(),
        required=False,
        max_length=MAX_ENTRIES,
        help_text="For each of `entries`, how many it has, void or not. Refused if one differs.",
    )
    method = _one_of(Method.values, default=Method.CASH.value)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "receipts" in attrs:
            if len(attrs["receipts"]) != len(attrs["entries"]):
                raise serializers.ValidationError({"receipts": "Give one number for each entry."})
            attrs["receipts"] = dict(zip(attrs["entries"], attrs["receipts"], strict=True))
        return attrs


class DonationSerializer(Serializer):
    id = Number(read_only=True)
    amount = Money()
    kind = _one_of(Donation.Kind.values, default=Donation.Kind.DONATION.value)
    method = _one_of(MONEY_METHODS, default=Method.CASH.value)
    note = Text(write_only=True, required=False, allow_blank=True, help_text="For the history.")
    undoes = Number(source="reverses_id", read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)


class CountSerializer(Serializer):
    """A figure that is left out stays as it is. Null withdraws a count."""

    opening_float = Money(required=False)
    cash = Money(allow_null=True, required=False)
    chips = Number(allow_null=True, required=False, min_value=0, max_value=MAX_CHIPS)


class OfEntrySerializer(Serializer):
    entry = Number(source="entry.pk")
    player = Number(source="entry.player_id")
    name = Text(source="entry.player.name")


class PaymentSerializer(OfEntrySerializer):
    slip = Number(source="number")
    kind = Text(help_text="prize, bounty, debt, part (of a debt) or method (a correction).")
    amount = Money()
    incoming = serializers.BooleanField()
    method = Text()
    purchase = Number(source="purchase_id", allow_null=True)
    undoes_slip = Number(source="reverses.number", allow_null=True)
    cashier = Cashier()
    created_at = serializers.DateTimeField()


class SlipSerializer(Serializer):
    slip = Number()
    amount = Money()
    payments = PaymentSerializer(many=True)


class RefundSerializer(Serializer):
    reason = Text()
    method = Text()
    cashier = Cashier()
    created_at = serializers.DateTimeField()


class ReceiptSerializer(OfEntrySerializer):
    id = Number()
    number = Number()
    kind = Text()
    price = Money()
    fee = Money()
    bounty = Money()
    charity = Money()
    fund = Money()
    staff = Money()
    chips = Number()
    flight = Number(source="flight_id")
    ticket = Number(source="ticket_id", allow_null=True)
    tickets = serializers.ListField(child=Number(), source="ticket_ids", help_text="All of them.")
    by_ticket = Money(help_text="Of the price. `method` paid the rest.")
    method = Text(source="paid_by", help_text="After any collection or correction.")
    cashier = Cashier()
    created_at = serializers.DateTimeField()
    void = RefundSerializer(allow_null=True)


class ReceiptsSerializer(Serializer):
    purchases = ReceiptSerializer(many=True)


class WinningsSerializer(OfEntrySerializer):
    place = Number(allow_null=True)
    prize = Money()
    bag_prize = Money(help_text="The part of `prize` that surrendered bags won.")
    prizes_fixed = serializers.BooleanField()
    bounties = Money()
    envelopes_to_draw = Number(help_text="Won and not yet drawn, so not in `bounties` or `due`.")
    paid = Money()
    due = Money()
    overpaid = Money()
    ticket_prize = Money(help_text="The part of `prize` that is a ticket, by `ticket_places`.")
    cash_due = Money(help_text="The part of `due` that is not a seat or a ticket.")
    seat_to_give = Money(help_text="What paying by `ticket` would hand over.")
    seat_to_return = Money(help_text="What taking back by `ticket` would take.")
    slips = serializers.ListField(child=Number())


class HunterSerializer(OfEntrySerializer):
    head = Money()
    pays = Money(help_text="Paid at once to one player who takes this head.")
    knockouts = Number()
    won = Money()


class ClaimSerializer(OfEntrySerializer):
    at = serializers.DateTimeField()
    head = Money()
    kept = serializers.BooleanField(help_text="By its owner, as nobody in `by` had paid for one.")
    by = serializers.SerializerMethodField(help_text="Entry ids; none after a forfeit.")

    def get_by(self, claim: Any) -> list[int]:
        return [entry.pk for entry in claim.by]


class LedgerLineSerializer(Serializer):
    at = serializers.DateTimeField()
    kind = Text(help_text="sale, refund, collection, correction, prize or bounty.")
    item = Text(help_text="The kind of purchase, if there is one.")
    receipt = Number(allow_null=True)
    slip = Number(allow_null=True)
    entry = Number(allow_null=True, help_text="Null for a donation or a raffle sale.")
    name = Text(source="player")
    method = Text()
    amount = Money(help_text="To the house; below zero, from it.")
    cashier = Text()
    note = Text()


class TakingsSerializer(Serializer):
    sold = Number()
    voided = Number()
    taken = Money()
    refunded = Money()
    paid_out = Money()
    net = Money()
    net_by_method = serializers.DictField(child=Money())


class ReportSerializer(Serializer):
    currency = Text(source="tournament.currency")
    by_kind = serializers.DictField(child=TakingsSerializer())
    by_method = serializers.DictField(child=TakingsSerializer())
    by_cashier = serializers.DictField(child=TakingsSerializer())
    by_flight = serializers.DictField(child=TakingsSerializer(), help_text="Sales, by flight id.")
    money_in = Money()
    tickets_in = Money()
    owed_by_players = Money()
    comps = Money()
    overlay = Money()
    added = Money()
    from_fund = Money()
    total_in = Money()
    prizes_paid = Money()
    bounties_paid = Money()
    owed_to_players = Money()
    overpaid = Money()
    prizes_to_come = Money()
    prizes_unassigned = Money()
    bounties_on_heads = Money()
    held_for_alternates = Money()
    fees = Money()
    staff = Money()
    expenses = Money()
    charity = Money()
    to_fund = Money()
    donated = Money(help_text="Donations and raffle sales, on top of `charity`.")
    total_out = Money()
    difference = Money(help_text="Zero when the books balance.")
    prize_pool = Money()
    bounties = Money()
    house_result = Money()
    opening_float = Money()
    cash_expected = Money()
    cash_counted = Money(allow_null=True)
    cash_difference = Money(allow_null=True)
    count_is_stale = serializers.BooleanField(help_text="Cash has moved since it was counted.")
    chips_issued = Number()
    chips_removed = Number()
    chips_surrendered = Number()
    chips_drift = Number(help_text="What the bags held, over what they should have.")
    chips_in_play = Number()
    chips_counted = Number(allow_null=True)
    chips_difference = Number(allow_null=True)
    chip_count_is_stale = serializers.BooleanField()
