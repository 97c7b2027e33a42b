"""A season's rules, its final, and the buttons on its page."""

import re
from decimal import Decimal
from typing import Any

from django import forms

from tournaments.models import Night, Season, Tournament
from tournaments.rules import parsing
from tournaments.rules.limits import MAX_NAME, MAX_PLACES
from tournaments.rules.payouts.typed import split_by_place
from tournaments.rules.seasons import points
from tournaments.services.accounts.venue import current_venue
from tournaments.services.seasons.finals import MOST_FINALISTS, FinalTerms
from tournaments.web.core.forms import (
    ActionForm,
    AmountField,
    ChangesForm,
    ChipsField,
    IdField,
    MethodForm,
    NumberField,
    ShownField,
    TextField,
    as_field_error,
    set_currency,
)
from tournaments.web.events.forms.settings import read_in_currency

TABLE, FORMULA = "table", "formula"
_SCORING = {"scoring", "formula", "points"}


class ListField(forms.CharField):
    """Numbers by place, each read by `parse`."""

    def __init__(self, parse: Any, most: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.parse, self.most = parse, most

    def clean(self, value: Any) -> list[Any]:
        text, locale = super().clean(value), current_venue().locale
        with as_field_error():
            words = split_by_place(text, locale, "points", most=self.most)
            return [self.parse(word, locale) for word in words]


class SeasonForm(ChangesForm):
    name = forms.CharField(max_length=MAX_NAME)
    scoring = forms.ChoiceField(
        label="Points for a night",
        choices=[
            *((name, name) for name in points.PRESETS),
            (TABLE, "A table by place"),
            (FORMULA, "A formula of your own"),
        ],
    )
    points = ListField(
        parsing.parse_number,
        MAX_PLACES,
        label="Points by place",
        help_text="From first place down. Later places score 0.",
    )
    formula = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5, "spellcheck": "false", "autocapitalize": "off"}),
        help_text="Paste it from The Tournament Director. n is the players, and r the place.",
    )
    best = forms.IntegerField(
        label="Best nights that count",
        required=False,
        widget=forms.NumberInput({"placeholder": "All"}),
    )
    min_played = forms.IntegerField(label="Least nights to be ranked", required=False)
    dues = AmountField(
        label="Dues from each player",
        required=False,
        empty_value=0,
        help_text="Once a season, into its fund.",
    )
    currency = forms.CharField(max_length=3, help_text="Of the fund, and of imported nights.")
    average = forms.BooleanField(label="Score the average, not the sum", required=False)
    rescore_imported = forms.BooleanField(
        label="Score the imported nights this way too, and drop their files’ formulas",
        required=False,
    )

    def __init__(self, data: Any, season: Season) -> None:
        locale, self.season = current_venue().locale, season
        table = [points.as_decimal(one) for one in season.points] or map(
            Decimal, points.USUAL_TABLE
        )
        presets = {text: name for name, text in points.PRESETS.items()}
        initial = {name: getattr(season, name) for name in ("name", "currency", "best", "average")}
        initial |= {
            "scoring": TABLE if season.points else presets.get(season.formula, FORMULA),
            "points": "; ".join(parsing.typed_number(one, locale) for one in table),
            "formula": season.formula,
            "min_played": season.min_played or None,
            "dues": season.dues,
        }
        super().__init__(data, initial=initial)
        set_currency(self, season.currency)
        self.track(initial)
        read_in_currency(self, season.currency, self.data.get("currency"))

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("scoring") != TABLE:
            self.errors.pop("points", None)
        names = self.edited() if self.season.pk else set(self.stored)
        if "dues" in names:
            names.add("currency")  # The amount was read in the currency that the form showed.
        self.keep_changes(names | _SCORING if names & _SCORING else names)
        return self.cleaned_data

    def scoring_given(self) -> dict[str, Any]:
        chosen = self.cleaned_data.get("scoring", "")
        if chosen == TABLE:
            return {"points": self.cleaned_data.get("points", []), "formula": ""}
        return {"points": [], "formula": points.PRESETS.get(chosen) or self.typed("formula")}

    def settings(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in self.changes - _SCORING}
        given["rescore_imported"] = self.cleaned_data["rescore_imported"]
        return given | (self.scoring_given() if self.changes & _SCORING else {})


class FinalForm(forms.Form):
    top = forms.IntegerField(label="Players, from the top")
    base_stack = ChipsField(label="Base stack")
    chips_a_point = NumberField(label="Chips a point", required=False, empty_value=0)
    bonuses = ListField(
        parsing.parse_chips,
        MOST_FINALISTS,
        label="Bonus chips by rank",
        help_text="From first down.",
    )
    round_to = ChipsField(label="Round stacks to", required=False, empty_value=1)
    buy_in = AmountField(label="Buy-in", required=False, empty_value=0)
    from_fund = AmountField(label="Prize money from the fund", required=False, empty_value=0)
    seen = forms.CharField(required=False)

    def terms(self) -> FinalTerms:
        return FinalTerms(**{n: value for n, value in self.cleaned_data.items() if n != "seen"})


class AdjustmentForm(ActionForm):
    player = IdField()
    points = NumberField(error_messages={"required": "Give the points, such as 2 or -2."})
    reason = TextField()
    night = TextField()
    seen = forms.IntegerField(required=False)

    def clean_night(self) -> Night | Tournament | None:
        """A night that is played here is posted by its event, and an imported one by its own id."""
        if not (chosen := self.cleaned_data["night"]):
            return None
        if parts := re.fullmatch(r"(event|night)-([0-9]{1,18})", chosen):
            rows = Tournament.objects.all() if parts[1] == "event" else Night.objects.all()
            if night := rows.filter(pk=int(parts[2])).first():
                return night
        raise forms.ValidationError("That night is no longer in the season. Choose another.")


class DuesForm(MethodForm):
    """A button in the list posts `due`, the amount beside it. The other form posts `amount`."""

    player = IdField()
    amount = AmountField(required=False)
    due = ShownField(required=False)
    seen = ShownField()


class ReplacementForm(ActionForm):
    entry = IdField("finalist")
    player = IdField()
    seen = TextField()


class FundPaymentForm(ActionForm):
    player = IdField()
    amount = AmountField(error_messages={"required": "Give the amount."})
    seen = forms.IntegerField(required=False)


class NightScoringForm(ChangesForm):
    multiplier = NumberField(
        label="Points multiplier", help_text="2 for double points; 0 if it does not count."
    )
    formula = forms.CharField(
        label="Own points formula",
        required=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
        help_text="Empty for the season’s.",
    )

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.track(initial)

    def clean(self) -> dict[str, Any]:
        self.keep_changes(self.edited())
        return self.cleaned_data

    def settings(self) -> dict[str, Any]:
        return {
            n: (self.cleaned_data if n in self.changes else self.initial)[n] for n in self.stored
        }
