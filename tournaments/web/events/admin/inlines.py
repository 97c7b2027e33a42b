"""Levels and prizes, edited beside their event and stored through the services."""

from __future__ import annotations

import hashlib
import json
from dataclasses import fields as dataclass_fields
from dataclasses import replace
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.forms.models import BaseInlineFormSet
from django.http import HttpRequest

from tournaments.models import ExtraPrize, Level, PayoutLine, Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_PLACES
from tournaments.services.core.roles import Actor, Duty, duties_of
from tournaments.services.floor import levels
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.web.core.forms import AmountField, ChipsField, PercentField, box_text
from tournaments.web.events.forms.settings import read_in_currency


class UncheckedForm(forms.ModelForm):
    """Reads the input and leaves the row alone: a service checks and stores it."""

    def _post_clean(self) -> None:
        pass


class RowsFormSet(BaseInlineFormSet):
    """Rows that were not edited are not saved, whatever another device has done to them since."""

    def __init__(self, data: Any = None, files: Any = None, **options: Any) -> None:
        super().__init__(data, files, **options)
        shown = self.data.get(self.add_prefix("shown"))
        untouched = bool(shown) and shown == self.digest()
        if untouched:
            # Rebuild the formset from the stored rows, since the posted ones may be gone.
            vars(self).clear()
            super().__init__(**options)
        self.untouched = untouched
        self.stale = bool(shown) and not untouched and shown != type(self)(**options).digest()

    def digest(self) -> str:
        rows = [
            [box_text(box.field, box.value()) for box in form.visible_fields()]
            for form in self.forms
        ]
        return hashlib.sha256(json.dumps(rows).encode()).hexdigest()

    @cached_property
    def management_form(self) -> Any:
        form = super().management_form
        form.fields["shown"] = forms.CharField(
            widget=forms.HiddenInput, required=False, initial=None if self.is_bound else self.digest
        )
        return form

    def is_valid(self) -> bool:
        return self.untouched or super().is_valid()

    def has_changed(self) -> bool:
        return not self.untouched and super().has_changed()

    def clean(self) -> None:
        if self.stale:
            raise forms.ValidationError(
                "Someone changed these rows after you opened the page, so nothing was saved. "
                "Open the page again to see their change, then make yours."
            )

    def add_fields(self, form: forms.BaseForm, index: int | None) -> None:
        super().add_fields(form, index)
        read_in_currency(form, self.instance.currency, self.data.get("currency"))

    def validate_unique(self) -> None:
        """The rows are replaced as a whole, so they cannot clash."""

    @property
    def rows(self) -> list[dict[str, Any]]:
        kept = (form.cleaned_data for form in self.forms)
        return [row for row in kept if row and not row.get("DELETE")]


class RowsInline(admin.TabularInline):
    formset = RowsFormSet
    extra = 0
    classes = ["collapse"]

    @staticmethod
    def store(actor: Actor, event: Tournament, rows: list[dict[str, Any]]) -> None:
        raise NotImplementedError

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return Duty.VIEW in duties_of(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return Duty.DIRECT in duties_of(request.user)

    has_add_permission = has_delete_permission = has_change_permission


class LevelForm(UncheckedForm):
    position = forms.FloatField(
        label="Order", required=False, help_text="4.5 goes between 4 and 5; empty goes last."
    )
    small_blind = ChipsField(required=False, empty_value=0)
    big_blind = ChipsField(required=False, empty_value=0)
    ante = ChipsField(required=False, empty_value=0)
    colour_up = ChipsField(required=False, empty_value=0)
    bring_in = ChipsField(label="Bring-in", required=False, empty_value=0)
    small_bet = ChipsField(required=False, empty_value=0)
    big_bet = ChipsField(required=False, empty_value=0)
    no_limit_small_blind = ChipsField(label="No-limit small blind", required=False, empty_value=0)
    no_limit_big_blind = ChipsField(label="No-limit big blind", required=False, empty_value=0)
    no_limit_ante = ChipsField(label="No-limit ante", required=False, empty_value=0)


class LevelInline(RowsInline):
    model = Level
    form = LevelForm
    fields = ["position", *(field.name for field in dataclass_fields(BlindLevel))]
    verbose_name_plural = "Blind levels (a new event with none gets levels to suit it)"

    @staticmethod
    def store(actor: Actor, event: Tournament, rows: list[dict[str, Any]]) -> None:
        rows.sort(key=lambda row: float("inf") if row["position"] is None else row["position"])
        names = [field.name for field in dataclass_fields(BlindLevel)]
        levels.set_levels(actor, event, [BlindLevel(*(row[n] for n in names)) for row in rows])


class PayoutLineForm(UncheckedForm):
    place_to = forms.IntegerField(label="To place", required=False)
    percent = PercentField(label="Percent, each", required=False)
    amount = AmountField(label="Or amount, each", required=False)


class PayoutLineInline(RowsInline):
    model = PayoutLine
    form = PayoutLineForm
    fields = ["place_from", "place_to", "percent", "amount"]
    verbose_name_plural = "Typed payouts (with none, the curve is used)"

    @staticmethod
    def store(actor: Actor, event: Tournament, rows: list[dict[str, Any]]) -> None:
        if not rows:
            prize_table.set_plan(
                actor, event, replace(plan_of(event), mode=Tournament.PayoutMode.CURVE)
            )
            return
        column, other = (
            ("percent", "amount") if rows[0]["amount"] is None else ("amount", "percent")
        )
        values: list[Any] = []
        for row in sorted(rows, key=lambda row: row["place_from"]):
            first, last = row["place_from"], row["place_to"] or row["place_from"]
            if row[column] is None or row[other] is not None:
                raise invalid(
                    "payouts", "Give every payout line a percent, or every line an amount."
                )
            if first != len(values) + 1 or not first <= last <= MAX_PLACES:
                raise invalid(
                    "payouts", f"The payout lines must go on from place {len(values) + 1}."
                )
            values += [row[column]] * (last - first + 1)
        (prize_table.set_percentages if column == "percent" else prize_table.set_amounts)(
            actor, event, values
        )


class ExtraPrizeInline(RowsInline):
    model = ExtraPrize
    form = UncheckedForm
    fields = ["place", "description"]

    @staticmethod
    def store(actor: Actor, event: Tournament, rows: list[dict[str, Any]]) -> None:
        prize_table.set_extra_prizes(
            actor, event, [(row["place"], row["description"]) for row in rows]
        )
